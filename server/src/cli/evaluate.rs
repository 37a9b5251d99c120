//! `evaluate`: layers against a reference, overall and by metadata.

use super::{
    keywords::TermArgs,
    output,
    table::{self, fixed},
};
use model::{CollectionId, LayerName, SetName};
use serde::Serialize;
use service::{
    Service, Viewer,
    collections::Layer,
    evaluation::{EvaluationRequest, Grouping, LayerEvaluation, LeftOut},
};
use std::{
    io::{self, Write},
    path::Path,
};

/// The page and the JSON list more.
const MISTAKES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The collection's id
    #[arg(long)]
    collection: CollectionId,
    /// A layer to judge; repeat it for several [default: all but the reference]
    #[arg(long = "layer", value_name = "LAYER")]
    layers: Vec<LayerName>,
    /// The layer that is taken as true [default: reference, or the only human layer]
    #[arg(long, value_name = "LAYER")]
    reference: Option<LayerName>,
    /// Also give results by a field: gender, birth_year:10 for bands of ten, or age:30,50 for bands with those edges
    #[arg(long, value_name = "FIELD")]
    by: Vec<Grouping>,
    /// Only this named set
    #[arg(long)]
    set: Option<SetName>,
    /// Decide by the threshold that is best on this named set, and not by 0.5
    #[arg(long, value_name = "SET")]
    tune_on: Option<SetName>,
    /// The field that names the speaker [default: speaker, narrator, interviewee or the like]
    #[arg(long, value_name = "FIELD")]
    speaker: Option<String>,
    /// Also score the pairs that `align` flagged
    #[arg(long)]
    include_flagged: bool,
    #[command(flatten)]
    terms: TermArgs,
    /// Print one JSON value, with the curves and each recording's results
    #[arg(long)]
    json: bool,
}

/// The first layer stands at the top level, so that the shape is the same for one layer or many.
#[derive(Serialize)]
struct Report<'a> {
    reference: &'a Layer,
    #[serde(flatten)]
    first: &'a LayerEvaluation,
    other_layers: &'a [LayerEvaluation],
    left_out: &'a [LeftOut],
    notes: &'a [String],
}

pub async fn run(data: &Path, args: Args) -> anyhow::Result<()> {
    let Args { collection, layers, reference, by, set, tune_on, speaker, include_flagged, terms, json } = args;
    let (terms, speaker_field) = (terms.terms()?, speaker);
    let request = EvaluationRequest {
        collection,
        reference,
        layers,
        set,
        by,
        speaker_field,
        terms,
        tune_on,
        include_flagged,
        pinned_by: None,
    };
    let done = Service::open(data).await?.evaluate(&Viewer::command_line(), &request).await?;
    let (first, other_layers) = (&done.layers[0], &done.layers[1..]);
    let report =
        Report { reference: &done.reference, first, other_layers, left_out: &done.left_out, notes: &done.notes };
    Ok(output::report(&report, json, |out, _| {
        done.layers.iter().try_for_each(|layer| print(out, layer, &done.reference))?;
        done.notes.iter().try_for_each(|note| writeln!(out, "- {note}"))
    })?)
}

fn print(
    out: &mut impl Write,
    LayerEvaluation { layer, assessment, .. }: &LayerEvaluation,
    reference: &Layer,
) -> io::Result<()> {
    writeln!(out, "{} against {}\n", layer.label(), reference.label())?;
    let groups = assessment.groups.iter().map(|it| (format!("{}: {}", it.field, it.name), &it.scores));
    let rows = [("All".to_owned(), &assessment.overall)].into_iter().chain(groups).map(|(name, it)| {
        let sizes = [it.recordings as u64, it.speakers as u64, it.word_counts.words].map(|count| count.to_string());
        let figures = [it.wer_text(), it.keywords.terms.to_string(), it.atwv_text()];
        [&[name][..], &sizes, &figures, &[fixed(it.keywords.mtwv, 3), fixed(it.keywords.map, 3)]].concat()
    });
    table::write(out, 1, &["", "Recordings", "Speakers", "Words", "WER %", "Terms", "ATWV", "MTWV", "MAP"], rows)?;
    if let Some(verdict) = assessment.verdict {
        writeln!(out, "\n{verdict}")?;
    }
    let confusions = assessment.confusions.iter().map(|it| format!("{} → {} ({})", it.said, it.heard, it.count));
    let names = assessment.missed_names.iter().map(|it| format!("{} ({} of {})", it.name, it.missed, it.said));
    let lists: [Vec<String>; 2] = [confusions.take(MISTAKES_SHOWN).collect(), names.take(MISTAKES_SHOWN).collect()];
    for (heading, list) in
        ["Commonest confusions", "Most-missed names"].iter().zip(lists).filter(|(_, it)| !it.is_empty())
    {
        writeln!(out, "{heading}: {}", list.join(", "))?;
    }
    writeln!(out)
}
