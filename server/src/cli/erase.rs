//! `erase`.

use super::output::say;
use anyhow::{Result, ensure};
use model::{CollectionId, RecordingId};
use service::{Service, Viewer};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// The recording's id
    recording: RecordingId,
    /// The collection
    #[arg(long)]
    collection: CollectionId,
    /// Confirm it
    #[arg(long)]
    for_good: bool,
}

pub async fn run(data: &Path, Args { recording, collection, for_good }: Args) -> Result<()> {
    let (service, viewer) = (Service::open(data).await?, Viewer::command_line());
    let title = service.holding(&viewer, &collection, &recording).await?.title;
    ensure!(
        for_good,
        "erasing {title:?} cannot be undone; confirm with --for-good, or hide it with `access --take-down`"
    );
    service.erase(&viewer, &collection, &recording).await?;
    Ok(say(format_args!("{recording} is erased. Backups and exports made earlier still hold it."))?)
}
