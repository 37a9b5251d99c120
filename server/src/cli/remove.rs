use super::output;
use model::{CollectionId, LayerName, RecordingId};
use service::{Service, Viewer};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// The recording's id
    recording: RecordingId,
    /// The collection's id
    #[arg(long)]
    collection: CollectionId,
    /// The layer to take it out of
    #[arg(long)]
    layer: LayerName,
}

pub async fn run(data: &Path, Args { recording, collection, layer }: Args) -> anyhow::Result<()> {
    Service::open(data).await?.remove_transcript(&Viewer::command_line(), &collection, &recording, &layer).await?;
    Ok(output::say(format!("{recording} no longer has a transcript in layer {layer}."))?)
}
