//! `study simulate`, `study links`, `study block` and `study close`.

use crate::{
    cli::output::{report, say},
    simulate::{self, Crowd, Tally},
};
use anyhow::Result;
use model::StudyId;
use service::{Service, Viewer};
use std::io::Write;

#[derive(clap::Args)]
pub struct Simulate {
    /// The study's id
    id: StudyId,
    #[command(flatten)]
    crowd: Crowd,
    /// A server that is running on this data folder, such as http://127.0.0.1:8300 [default: start one]
    #[arg(long)]
    url: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn simulate((service, _): (Service, Viewer), Simulate { id, crowd, url, json }: Simulate) -> Result<()> {
    let tally = simulate::run(&service, &id, &crowd, url.as_deref()).await?;
    Ok(report(&tally, json, |out, Tally { started, abandoned, excluded }| {
        writeln!(out, "Simulated workers started {started} HITs; {abandoned} were abandoned and {excluded} excluded.")?;
        writeln!(out, "`study report {id} --pilot` shows the results.")
    })?)
}

#[derive(clap::Args)]
pub struct Links {
    /// The study's id
    id: StudyId,
    /// Make this many more first
    #[arg(long, default_value_t = 0, value_name = "N")]
    add: u32,
    /// The site's public address, to put before each
    #[arg(long, env = "EARWITNESS_PUBLIC_URL", default_value = "", hide_default_value = true)]
    url: String,
}

pub async fn links((service, viewer): (Service, Viewer), Links { id, add, url }: Links) -> Result<()> {
    let links = service.one_use_links(&viewer, &id, add).await?;
    Ok(links.iter().try_for_each(|link| say(format_args!("{}{link}", url.trim_end_matches('/'))))?)
}

#[derive(clap::Args)]
pub struct Block {
    /// The study's id
    id: StudyId,
    /// Worker ids
    workers: Vec<String>,
    /// Make these the whole list
    #[arg(long)]
    replace: bool,
}

pub async fn block((service, viewer): (Service, Viewer), Block { id, workers, replace }: Block) -> Result<()> {
    service.block_workers(&viewer, &id, &workers.join(" "), replace).await?;
    Ok(service.blocked_workers(&viewer, &id).await?.iter().try_for_each(say)?)
}

pub async fn close((service, viewer): (Service, Viewer), id: StudyId) -> Result<()> {
    service.close_study(&viewer, &id).await?;
    Ok(say(format_args!("Study \"{id}\" is closed. HITs under way can still be finished."))?)
}
