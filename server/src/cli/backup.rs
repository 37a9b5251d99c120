//! `backup` and `restore`.

use super::output::{counted, report};
use anyhow::{Result, ensure};
use indicatif::DecimalBytes;
use service::{
    Viewer,
    backup::{self, Summary},
};
use std::{
    io::Write,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder, best on another disk
    #[arg(value_name = "DIR")]
    to: PathBuf,
    /// An earlier backup on the same disk. Files that have not changed are shared with it, and take no time or room
    #[arg(long, value_name = "DIR")]
    reuse: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    /// A folder that `backup` made
    #[arg(value_name = "DIR")]
    from: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(data: &Path, Args { to, reuse, json }: Args) -> Result<()> {
    let summary = backup::create(&Viewer::command_line(), data, &to, reuse.as_deref()).await?;
    let reused = reuse.map(|earlier| format!(", sharing {} with {}", summary.reused, earlier.display()));
    tell(&summary, json, format!("Backed up {} in {}{}.", size(&summary), to.display(), reused.unwrap_or_default()))?;
    ensure!(summary.problems.is_empty(), "the backup was made, but the data folder is damaged");
    Ok(())
}

pub async fn restore(data: &Path, RestoreArgs { from, json }: RestoreArgs) -> Result<()> {
    let summary = backup::restore(&Viewer::command_line(), &from, data).await?;
    let done = format!(
        "Restored {} in {}, as they were at {}.\nBefore you serve it, repeat any seal, takedown, erasure or withdrawal made since then.",
        size(&summary),
        data.display(),
        summary.made_at
    );
    tell(&summary, json, done)?;
    ensure!(summary.problems.is_empty(), "the backup is damaged; all the rest of it was restored");
    Ok(())
}

fn size(summary: &Summary) -> String {
    format!("{} ({})", counted(summary.files, "file"), DecimalBytes(summary.bytes))
}

fn tell(summary: &Summary, json: bool, done: String) -> std::io::Result<()> {
    report(summary, json, |out, summary| {
        summary.problems.iter().try_for_each(|problem| writeln!(out, "problem: {problem}"))?;
        writeln!(out, "{done}")
    })
}
