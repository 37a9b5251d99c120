//! `study exclude`, `study refuse-pay` and `study pay`.

use crate::cli::output::{report, say};
use anyhow::{Context, Result};
use formats::{Encoding, ReadOptions};
use model::{StudyId, search::counted};
use service::{
    Service, Viewer,
    studies::{Decision, Matter},
};
use std::{fs, io::Write, path::PathBuf};

#[derive(clap::Args)]
pub struct Decide {
    /// The study's id
    id: StudyId,
    /// Each by its id or its completion code
    #[arg(required = true)]
    hits: Vec<String>,
    /// Why, for the record
    #[arg(long, default_value = "", hide_default_value = true)]
    reason: String,
    /// Decide the other way
    #[arg(long)]
    undo: bool,
}

pub async fn decide(
    (service, viewer): (Service, Viewer),
    matter: Matter,
    Decide { id, hits, reason, undo }: Decide,
) -> Result<()> {
    service.decide(&viewer, &id, &hits, &Decision { matter, verdict: undo, reason }).await?;
    Ok(say(format_args!("{}: {}.", matter.verdict(undo), counted(hits.len() as u64, "HIT")))?)
}

#[derive(clap::Args)]
pub struct Pay {
    /// The study's id
    id: StudyId,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The platform's export of submissions, to hold against the data
    #[arg(long, value_name = "SHEET")]
    reconcile: Option<PathBuf>,
    /// The encoding of that export, if it has no byte-order mark [default: utf-8]
    #[arg(long)]
    encoding: Option<Encoding>,
    /// Pilot HITs, in place of real ones
    #[arg(long)]
    pilot: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn pay(
    (service, viewer): (Service, Viewer),
    Pay { id, out, reconcile, encoding, pilot, json }: Pay,
) -> Result<()> {
    let options = ReadOptions { encoding: encoding.unwrap_or_default(), ..ReadOptions::default() };
    let settlement = service.settle(&viewer, &id, pilot, reconcile.as_deref().map(|export| (export, &options))).await?;
    let write = |(name, text): &(&str, String)| fs::write(out.join(name), text);
    fs::create_dir_all(&out)
        .and_then(|()| settlement.files.iter().try_for_each(write))
        .with_context(|| out.display().to_string())?;
    Ok(report(&settlement, json, |to, settlement| {
        settlement.files.iter().try_for_each(|(name, _)| writeln!(to, "{}", out.join(name).display()))?;
        settlement.mismatches.iter().try_for_each(|mismatch| writeln!(to, "mismatch: {mismatch}"))?;
        writeln!(to, "{settlement}")
    })?)
}
