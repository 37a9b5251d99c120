//! `access`.

use super::output;
use anyhow::{Result, ensure};
use model::{CollectionId, RecordingId};
use service::{
    Service, Viewer,
    access::{AccessChange, Downloads, Holding, Opens, Shelf, Showing},
};
use std::{io::Write, path::Path};

#[derive(clap::Args)]
pub struct Args {
    /// The recordings' ids
    recordings: Vec<RecordingId>,
    /// The collection
    #[arg(long)]
    collection: CollectionId,
    /// Change every recording of the collection
    #[arg(long, conflicts_with = "recordings")]
    all: bool,
    /// For the record, transcript and media alike: private, public, or a release date like 2040-01-31
    #[arg(long, value_name = "WHEN")]
    set: Option<Opens>,
    /// The same, for the record alone; while it is private, so is all else
    #[arg(long, value_name = "WHEN")]
    record: Option<Opens>,
    /// The same, for the transcript and index
    #[arg(long, value_name = "WHEN")]
    transcript: Option<Opens>,
    /// The same, for the audio and video
    #[arg(long, value_name = "WHEN")]
    media: Option<Opens>,
    /// What visitors may download: none, transcript or all
    #[arg(long, value_name = "WHAT")]
    downloads: Option<Downloads>,
    /// Let studies show them to workers; --clear=false withdraws that
    #[arg(long, num_args = 0..=1, default_missing_value = "true", require_equals = true, value_name = "BOOL")]
    clear: Option<bool>,
    /// Hide them at once from all but librarians; --take-down=false lifts that
    #[arg(long, num_args = 0..=1, default_missing_value = "true", require_equals = true, value_name = "BOOL")]
    take_down: Option<bool>,
    /// The collection's fields that workers may see
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',', num_args = 0..=1)]
    worker_fields: Option<Vec<String>>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

pub async fn run(data: &Path, args: Args) -> Result<()> {
    let (service, viewer, collection) = (Service::open(data).await?, Viewer::command_line(), &args.collection);
    let [record, transcript, media] = [args.record, args.transcript, args.media].map(|own| own.or(args.set));
    let change = AccessChange {
        record,
        transcript,
        media,
        downloads: args.downloads,
        cleared: args.clear,
        taken_down: args.take_down,
    };
    let named = Some(&args.recordings[..]).filter(|ids| !ids.is_empty());
    ensure!(
        change == AccessChange::default() || named.is_some() || args.all,
        "name the recordings to change, or give --all"
    );
    service.show(&viewer, collection, &Showing { worker_fields: args.worker_fields, ..Showing::default() }).await?;
    service.change_access(&viewer, collection, named, change).await?;

    let mut holdings = service.holdings(&viewer, collection, &Shelf::default()).await?.recordings;
    holdings.retain(|holding| named.is_none_or(|ids| ids.contains(&holding.id)));
    let all = serde_json::json!({ "recordings": holdings });
    Ok(output::report(&all, args.json, |out, _| holdings.iter().try_for_each(|it| writeln!(out, "{}", described(it))))?)
}

fn described(Holding { id, access, seals, unconfirmed, .. }: &Holding) -> String {
    let release = access.release.map_or("private until published".into(), |release| release.to_string());
    let flags = [
        (access.taken_down, "; taken down"),
        (access.cleared, "; cleared for workers"),
        (*seals > 0, "; sealed in part"),
        (*unconfirmed, "; withheld until its seals are confirmed"),
    ];
    format!("{id}: {release}{}", flags.map(|(holds, text)| if holds { text } else { "" }).concat())
}
