//! `publish`.

use super::output::say;
use anyhow::Result;
use model::{CollectionId, LayerName, links, search::counted};
use service::{Service, Viewer, access::Showing};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// The collection
    collection: CollectionId,
    /// The title that visitors see
    #[arg(long)]
    title: Option<String>,
    /// A few sentences for the collection's page
    #[arg(long)]
    description: Option<String>,
    /// Show only these fields; otherwise all that have not been made private
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',', num_args = 0..=1)]
    fields: Option<Vec<String>>,
    /// Show only these layers, and search the first; otherwise all but those simulated or made private
    #[arg(long, value_name = "LAYER,...", value_delimiter = ',')]
    layers: Option<Vec<LayerName>>,
    /// Make it private again
    #[arg(long, conflicts_with_all = ["fields", "layers"])]
    undo: bool,
}

pub async fn run(data: &Path, Args { collection, title, description, fields, layers, undo }: Args) -> Result<()> {
    let (service, viewer) = (Service::open(data).await?, Viewer::command_line());
    let primary_layer = layers.as_ref().and_then(|layers| layers.first().cloned());
    let showing = Showing { public_fields: fields, public_layers: layers, primary_layer, worker_fields: None };
    let opened = match undo {
        true => service.unpublish(&viewer, &collection).await.map(|()| None)?,
        false => Some(service.publish(&viewer, &collection, &showing).await?),
    };
    service.describe_collection(&viewer, &collection, title.as_deref(), description.as_deref()).await?;
    if opened.is_none() {
        return Ok(say(format_args!("\"{collection}\" is private."))?);
    }
    let (seen, all) =
        (service.collection(&Viewer::Visitor, &collection).await?, service.collection(&viewer, &collection).await?);
    let list = |names: Vec<&str>| if names.is_empty() { "none".into() } else { names.join(", ") };
    Ok(say(format_args!(
        "\"{collection}\" is public, at {}\nVisitors see {} of {}.\nLayers shown: {}.\nFields shown: {}.",
        links::collection(&collection),
        seen.recordings,
        counted(all.recordings.into(), "recording"),
        list(seen.layers.iter().map(|layer| layer.name.as_str()).collect()),
        list(seen.fields.iter().map(|field| field.name.as_str()).collect()),
    ))?)
}
