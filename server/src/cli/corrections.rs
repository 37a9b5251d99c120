//! `corrections`: the utterances that people have transcribed, here or outside.

use super::{
    output::{self, counted},
    table,
};
use anyhow::{Result, ensure};
use formats::{Encoding, ReadOptions};
use model::{CollectionId, RecordingId, Span};
use service::{
    Service, Viewer,
    training::{Batch, Returned, State},
};
use std::{
    io::Write,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub struct Args {
    /// The collection that they are of
    #[arg(long)]
    collection: CollectionId,
    /// Take in a batch's sheet, with its transcript column filled
    #[arg(long, value_name = "SHEET")]
    import: Option<PathBuf>,
    /// Its encoding, if it has no byte-order mark [default: utf-8]
    #[arg(long, requires = "import")]
    encoding: Option<Encoding>,
    /// Stop waiting for a batch, so that its utterances can be picked again
    #[arg(long, value_name = "BATCH", conflicts_with = "import")]
    recall: Option<i64>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Listing {
    corrections: Vec<Correction>,
    waiting: Vec<Batch>,
}

#[derive(serde::Serialize)]
struct Correction {
    recording: RecordingId,
    #[serde(flatten)]
    span: Span,
    by: String,
    text: String,
}

pub async fn run(data: &Path, Args { collection, import, encoding, recall, json }: Args) -> Result<()> {
    let (service, viewer) = (Service::open(data).await?, Viewer::command_line());
    if let Some(sheet) = import {
        let options = ReadOptions { encoding: encoding.unwrap_or_default(), ..ReadOptions::default() };
        let returned = service.import_corrections(&viewer, &collection, &sheet, &options).await?;
        returned.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        return Ok(output::report(&returned, json, |out, Returned { imported, blank, .. }| {
            writeln!(out, "Imported {}; {blank} left blank.", counted(*imported, "correction"))
        })?);
    }
    if let Some(batch) = recall {
        let recalled = service.recall_batch(&viewer, &collection, batch).await?;
        ensure!(recalled > 0, "nothing of batch {batch} is waited for");
        return Ok(output::report(&serde_json::json!({ "recalled": recalled }), json, |out, _| {
            writeln!(out, "Put {} back.", counted(recalled as usize, "utterance"))
        })?);
    }
    let desk = service.desk(&viewer, &collection, None).await?;
    let done = service.utterances(&viewer, &desk.collection).await?.into_iter().filter(|it| it.state == State::Done);
    let done = done.map(|it| Correction { span: it.span(), recording: it.recording, by: it.person, text: it.text });
    Ok(output::report(&Listing { corrections: done.collect(), waiting: desk.batches }, json, |out, listing| {
        let row =
            |it: &Correction| vec![it.recording.to_string(), it.span.start.to_string(), it.by.clone(), it.text.clone()];
        if !listing.corrections.is_empty() {
            table::write(out, 4, &["Recording", "At", "By", "Text"], listing.corrections.iter().map(row))?;
        }
        writeln!(out, "{}, {:.3} hours.", counted(desk.corrections, "correction"), desk.hours_done)?;
        listing.waiting.iter().try_for_each(|Batch { number, clips, .. }| {
            writeln!(out, "Waiting for {} of batch {number}.", counted(*clips, "clip"))
        })
    })?)
}
