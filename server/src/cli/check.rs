//! `check`.

use super::output::report;
use anyhow::{Result, ensure};
use service::{Service, Viewer};
use std::{io::Write, path::Path};

#[derive(clap::Args)]
pub struct Args {
    /// See only that each media file is there, and do not read it
    #[arg(long)]
    quick: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(data: &Path, args: Args) -> Result<()> {
    let findings = Service::check(data, &Viewer::command_line(), args.quick).await?;
    report(&findings, args.json, |out, findings| {
        findings.repaired.iter().try_for_each(|damage| writeln!(out, "rebuilt: {damage}"))?;
        findings.problems.iter().try_for_each(|problem| writeln!(out, "problem: {problem}"))?;
        if findings.problems.is_empty() {
            writeln!(out, "The database, the index and the media are sound.")
        } else {
            Ok(())
        }
    })?;
    ensure!(findings.problems.is_empty(), "the data folder is damaged");
    Ok(())
}
