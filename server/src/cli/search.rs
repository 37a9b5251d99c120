//! `search`: the site's search for a terminal or a script, and batch search in NIST's formats.

use super::{output, score};
use anyhow::Context;
use model::{
    CollectionId, LayerName, Probability, RecordingId,
    search::{Filter, PAGE_SIZE, Results, Search, counted},
};
use scoring::nist::{Detected, Detection, KwList, KwsList};
use service::{Service, Viewer, search::Target};
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub struct Args {
    /// Words that must all be said in a recording. Also "a phrase", a OR b, NOT a, prefix*, a NEAR/20 b,
    /// speaker:name and ~name for sound-alikes
    query: Vec<String>,
    /// Search only this collection
    #[arg(long)]
    collection: Option<CollectionId>,
    /// Search this layer, in place of each collection's primary one
    #[arg(long)]
    layer: Option<LayerName>,
    /// Keep recordings whose metadata has this value, or one in the range FROM..TO
    #[arg(long = "where", value_name = "FIELD=VALUE")]
    filters: Vec<Filter>,
    /// Keep recordings whose metadata has these words
    #[arg(long, value_name = "WORDS")]
    metadata: Option<String>,
    /// How sure a hit that only the lattice has must be; 1 for none of them [default: 0.1]
    #[arg(long, value_name = "POSTERIOR")]
    confidence: Option<Probability>,
    /// Search only this recording, and show its hits in order of time
    #[arg(long, value_name = "ID")]
    recording: Option<RecordingId>,
    /// How many hits to show for each recording [default: 3, or 500 with --recording]
    #[arg(long, value_name = "N")]
    hits: Option<usize>,
    /// title, narrator, oldest, newest or longest; otherwise the best match comes first
    #[arg(long, value_name = "ORDER", conflicts_with = "kwlist")]
    sort: Option<model::search::Sort>,
    /// How many recordings to show
    #[arg(long, value_name = "N", default_value_t = PAGE_SIZE)]
    limit: usize,
    /// How many recordings to skip
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: usize,
    /// In place of a query, search for each term of a NIST KWList, under the paper's rule
    #[arg(long, value_name = "FILE", requires_all = ["kwslist", "collection"])]
    #[arg(conflicts_with_all = ["query", "filters", "metadata", "confidence", "recording", "hits", "limit", "offset"])]
    kwlist: Option<PathBuf>,
    /// Where to write their hits, YES and NO, as a NIST KWSList
    #[arg(long, value_name = "OUT", requires = "kwlist")]
    kwslist: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

pub async fn run(data: &Path, args: Args) -> anyhow::Result<()> {
    let Args { collection, layer, filters, confidence, recording, hits, sort, offset, json, .. } = args;
    let service = Service::open(data).await?;
    if let (Some(kwlist), Some(kwslist), Some(collection)) = (&args.kwlist, &args.kwslist, &collection) {
        let summary = batch(&service, collection, layer.as_ref(), kwlist, kwslist).await?;
        return Ok(output::report(&summary, json, |out, Summary { terms, hits, yes }| {
            let (terms, hits) = (output::counted(*terms, "term"), output::counted(*hits, "hit"));
            writeln!(out, "{terms} had {hits}, of which {yes} are YES; wrote {}", kwslist.display())
        })?);
    }
    let (q, metadata, limit) = (args.query.join(" "), args.metadata.unwrap_or_default(), Some(args.limit));
    let search = Search { q, metadata, filters, confidence, recording, hits, sort, offset, limit };
    let results = service.search(&Viewer::command_line(), &Target { collection, layer }, &search).await?;
    Ok(output::report(&results, json, print)?)
}

fn print(out: &mut impl Write, results: &Results) -> io::Result<()> {
    writeln!(out, "{}", results.headline())?;
    for offer in &results.offers {
        let suggestions: Vec<_> =
            offer.suggestions.iter().map(|it| format!("{} ({})", it.text, it.hit_count)).collect();
        write!(out, "Like \"{}\": {}", offer.term, suggestions.join(", "))?;
        writeln!(out, "{}", offer.q.as_ref().map_or_else(String::new, |q| format!("; '{q}' adds the likely ones")))?;
    }
    for found in &results.recordings {
        write!(out, "\n{}", found.title)?;
        if found.title != found.id.as_str() {
            write!(out, " ({})", found.id)?;
        }
        match found.hit_count {
            0 => writeln!(out)?,
            count => writeln!(out, ": {}", counted(count.into(), "hit"))?,
        }
        for hit in &found.hits {
            let [before, matched, after] = hit.pieces();
            let time = hit.start.map_or_else(String::new, |start| start.to_string());
            let caveat = hit.caveat().map_or_else(String::new, |caveat| format!("  ({caveat})"));
            writeln!(out, "{time:>9}  {before}[{matched}]{after}{caveat}")?;
        }
    }
    Ok(())
}

#[derive(serde::Serialize)]
struct Summary {
    terms: usize,
    hits: usize,
    yes: usize,
}

async fn batch(
    service: &Service,
    collection: &CollectionId,
    layer: Option<&LayerName>,
    kwlist: &Path,
    kwslist: &Path,
) -> anyhow::Result<Summary> {
    let list = KwList::parse(&formats::read_text(kwlist, Default::default())?).map_err(score::within(kwlist))?;
    let terms = list.terms.iter().map(|term| term.text.clone()).collect();
    let found = service.detect(&Viewer::command_line(), collection, layer, terms).await?;
    let mut terms = Vec::new();
    for (term, hits) in list.terms.into_iter().zip(found.terms) {
        let hits = hits.into_iter().map(|hit| {
            let file = found.recordings[hit.slot].to_string();
            let span = hit.span.with_context(|| {
                format!("\"{file}\" has no times in this layer, and a KWSList needs them; `align` can add them")
            })?;
            Ok(Detection { file, channel: u32::from(hit.channel) + 1, span, score: hit.score, yes: hit.yes })
        });
        terms.push(Detected { term_id: term.id, hits: hits.collect::<anyhow::Result<_>>()?, line: 0 });
    }
    let hits = terms.iter().flat_map(|term| &term.hits);
    let summary = Summary { terms: terms.len(), hits: hits.clone().count(), yes: hits.filter(|hit| hit.yes).count() };
    let kwlist_filename = kwlist.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let label = service.collection(&Viewer::command_line(), collection).await?.layer(layer)?.map(|it| it.label());
    let system = format!("earwitness, {}", label.unwrap_or_default());
    let written = KwsList { kwlist_filename, language: list.language, system, terms };
    std::fs::write(kwslist, written.to_string()).with_context(|| kwslist.display().to_string())?;
    Ok(summary)
}
