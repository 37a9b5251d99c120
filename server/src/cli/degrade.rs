//! `degrade`: a simulated recogniser of a chosen quality.

use super::{output, table::percent};
use model::{CollectionId, LayerName, SetName};
use service::{Service, Viewer, evaluation::DegradeRequest};
use std::{io::Write, path::Path};

#[derive(clap::Args)]
pub struct Args {
    /// The collection's id
    #[arg(long)]
    collection: CollectionId,
    /// The word error rate to reach: 38, 38% or 0.38
    #[arg(long, value_parser = rate)]
    wer: f64,
    /// The layer to put errors into [default: reference, or the only human layer]
    #[arg(long, alias = "from", value_name = "LAYER")]
    reference: Option<LayerName>,
    /// The layer to make, whose name must hold "simulated" [default: simulated-38, after the rate]
    #[arg(long)]
    layer: Option<LayerName>,
    /// Only this named set
    #[arg(long)]
    set: Option<SetName>,
    /// The same seed makes the same errors
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Simulate the layer again, if it exists
    #[arg(long)]
    replace: bool,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let number: f64 = text.trim_end_matches('%').trim().parse().map_err(|_| "give a rate such as 38, 38% or 0.38")?;
    match text.ends_with('%') || number > 1.0 {
        true => Ok(number / 100.0),
        false if number == 1.0 => Err("that could be 1% or 100%; add a per cent sign"),
        false => Ok(number),
    }
}

pub async fn run(data: &Path, args: Args) -> anyhow::Result<()> {
    let Args { collection, wer, reference, layer, set, seed, replace, json } = args;
    let layer = layer.map_or_else(|| format!("simulated-{}", (wer * 1000.0).round() / 10.0).parse(), Ok)?;
    let request = DegradeRequest { collection, reference, layer, wer, set, seed, replace };
    let made = Service::open(data).await?.degrade(&Viewer::command_line(), request).await?;
    if let Some(first) = made.left_out.first() {
        eprintln!(
            "warning: left out {}, such as {}: {}",
            output::counted(made.left_out.len(), "recording"),
            first.id,
            first.reason
        );
    }
    Ok(output::report(&made, json, |out, made| {
        let [substituted, deleted, inserted] = [made.tally.substitutions, made.tally.deletions, made.tally.insertions]
            .map(|count| percent(Some(count as f64 / made.tally.words as f64)));
        writeln!(
            out,
            "Made the simulated layer {} for {}: WER {}% ({substituted} substituted, {deleted} deleted, {inserted} inserted).",
            made.layer,
            output::counted(made.recordings, "recording"),
            percent(made.wer),
        )
    })?)
}
