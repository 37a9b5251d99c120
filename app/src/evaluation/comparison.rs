//! A reference and a layer side by side. A click on a word of either plays it.

use crate::{
    Visit,
    page::{Answer, Page},
};
use axum::extract::{Path, Query};
use leptos::prelude::*;
use model::{CollectionId, LayerName, RecordingId, links, reading::Reading};
use serde::Deserialize;
use service::evaluation::{Comparison, Passage};
use ui::{ReadingRoom, Transcript};

#[derive(Deserialize)]
pub struct Sides {
    reference: Option<LayerName>,
    layer: LayerName,
}

fn with_sides(path: String, reference: &LayerName, layer: &LayerName) -> String {
    links::with(path, [("reference", reference.as_str()), ("layer", layer.as_str())])
}

pub fn address(collection: &CollectionId, id: &RecordingId, reference: &LayerName, layer: &LayerName) -> String {
    with_sides(format!("{}/{}", super::address(collection), links::escape(id.as_str())), reference, layer)
}

pub async fn page(
    Visit { service, viewer }: Visit,
    Path((within, id)): Path<(CollectionId, RecordingId)>,
    Query(sides): Query<Sides>,
) -> Answer {
    let Comparison { reading: Reading { title, parts, duration, .. }, reference, layer, tally, passages } =
        service.compare(&viewer, &within, &id, sides.reference.as_ref(), &sides.layer).await?;
    let facts = format!(
        "WER {:.1}% of {} words: {} substituted, {} deleted, {} inserted. Words that differ after normalisation are marked. {}",
        100.0 * tally.wer().unwrap_or(0.0),
        tally.words,
        tally.substitutions,
        tally.deletions,
        tally.insertions,
        if parts.is_empty() { "This recording has nothing to play." } else { "Click a word to hear it." },
    );
    let (back, page) = (
        with_sides(super::address(&within), &reference.name, &layer.name),
        links::recording(&within, &id, Some(&reference.name), ""),
    );
    Ok(Page::new(format!("{title} · side by side"), || {
        let (said, heard) = (reference.label(), layer.label());
        let rows = move || {
            let row = |Passage { reference, hypothesis }| {
                view! {
                    <tr>
                        <td><Transcript paragraphs=vec![reference] page=page.clone() /></td>
                        <td><Transcript paragraphs=vec![hypothesis] page=page.clone() /></td>
                    </tr>
                }
            };
            passages.into_iter().map(row).collect_view()
        };
        view! {
            <article class="comparison">
                <p class="crumb"><a href=back>"Evaluation"</a></p>
                <h1>{title}</h1>
                <p class="facts">{facts}</p>
                <ReadingRoom parts duration start=None marks=false tools=Vec::new() waits=false>
                    <table class="text">
                        <thead><tr><th scope="col">{said}</th><th scope="col">{heard}</th></tr></thead>
                        <tbody>{rows()}</tbody>
                    </table>
                </ReadingRoom>
            </article>
        }
    }))
}
