//! `publish`.

use super::output::say;
use anyhow::Result;
use model::{CollectionId, links};
use service::{Service, Viewer};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// The collection's id
    collection: CollectionId,
    /// The title that visitors see
    #[arg(long)]
    title: Option<String>,
    /// A few sentences for the collection's page
    #[arg(long)]
    description: Option<String>,
    /// Make it private again
    #[arg(long)]
    undo: bool,
}

pub async fn run(data: &Path, Args { collection, title, description, undo }: Args) -> Result<()> {
    let (service, viewer) = (Service::open(data).await?, Viewer::command_line());
    service.set_published(&viewer, &collection, !undo).await?;
    service.describe_collection(&viewer, &collection, title.as_deref(), description.as_deref()).await?;
    Ok(match undo {
        true => say(format_args!("\"{collection}\" is private.")),
        false => say(format_args!("\"{collection}\" is public, at {}", links::collection(&collection))),
    }?)
}
