//! `study` and its commands.

mod designing;
mod results;
mod reviewing;
mod running;

use anyhow::Result;
use model::StudyId;
use service::{Service, Viewer, studies::Matter};
use std::path::Path;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write the paper's design for some layers, as TOML
    Design(designing::Paper),
    /// Find what would spoil a design, and print its size and cost
    Check(designing::Check),
    /// Pin a design and let workers in
    Open(designing::Open),
    /// Let no more workers in
    Close {
        /// The study's id
        id: StudyId,
    },
    /// Rehearse a study with scripted workers
    Simulate(running::Simulate),
    /// Print the one-use links that are still unused
    Links(running::Links),
    /// Keep workers out of a study, or list those who are
    Block(running::Block),
    /// Leave HITs out of the analysis, so that their slots are filled again
    Exclude(reviewing::Decide),
    /// Decide not to pay HITs
    RefusePay(reviewing::Decide),
    /// Write the platform's payment files, and reconcile its export
    Pay(reviewing::Pay),
    /// Print the results
    Report(results::Report),
    /// Write the session logs
    Export(results::Export),
}

async fn open(data: &Path) -> Result<(Service, Viewer)> {
    let service = Service::open(data).await?;
    // No server may have run since a retention date passed.
    service.purge_worker_ids().await?;
    Ok((service, Viewer::command_line()))
}

pub async fn run(data: &Path, command: Command) -> Result<()> {
    match command {
        Command::Design(args) => designing::paper(args),
        Command::Check(args) => designing::check(open(data).await?, args).await,
        Command::Open(args) => designing::open(open(data).await?, args).await,
        Command::Close { id } => running::close(open(data).await?, id).await,
        Command::Simulate(args) => running::simulate(open(data).await?, args).await,
        Command::Links(args) => running::links(open(data).await?, args).await,
        Command::Block(args) => running::block(open(data).await?, args).await,
        Command::Exclude(args) => reviewing::decide(open(data).await?, Matter::Include, args).await,
        Command::RefusePay(args) => reviewing::decide(open(data).await?, Matter::Pay, args).await,
        Command::Pay(args) => reviewing::pay(open(data).await?, args).await,
        Command::Report(args) => results::report(open(data).await?, args).await,
        Command::Export(args) => results::export(open(data).await?, args).await,
    }
}
