//! Recordings that a search found, with their hits in context.

use crate::record::linked;
use leptos::prelude::*;
use model::{
    RecordingId, links,
    search::{Found, Hit, Match, counted},
};

const MOST_SUBJECTS: usize = 8;

/// What was picked from the list: a recording, or one hit in it.
#[derive(Debug, Clone)]
pub struct Choice {
    pub recording: RecordingId,
    pub hit: Option<Hit>,
}

/// A recording that has a page is a link to it. Any other is a button that calls `on_choose`.
#[component]
pub fn HitList(recordings: Vec<Found>, #[prop(optional)] on_choose: Option<Callback<Choice>>) -> impl IntoView {
    view! { <ul class="results">{recordings.into_iter().map(|found| recording(found, on_choose)).collect_view()}</ul> }
}

fn recording(found: Found, on_choose: Option<Callback<Choice>>) -> AnyView {
    let opener = |hit: Option<&Hit>, content: AnyView| match &found.source {
        Some(source) => view! { <a href=address(&source.url, hit, found.playable)>{content}</a> }.into_any(),
        None => {
            let choice = Choice { recording: found.id.clone(), hit: hit.cloned() };
            let choose = move |_| on_choose.iter().for_each(|callback| callback.run(choice.clone()));
            view! { <button type="button" class="plain" on:click=choose>{content}</button> }.into_any()
        }
    };
    let (narrators, subjects, byline) = match &found.source {
        Some(source) => (&source.narrators[..], &source.subjects[..], &source.date),
        None => (&[][..], &[][..], &found.byline),
    };
    let kind = found.source.as_ref().and_then(|source| source.layer_kind.as_deref()).filter(|_| found.hit_count > 0);
    let badge = kind
        .filter(|kind| ["machine", "simulated"].contains(kind))
        .map(|kind| view! { <span class="badge">{format!("{kind} transcript")}</span> });
    let facts = [
        (!narrators.is_empty()).then(String::new),
        Some(byline.clone()).filter(|byline| !byline.is_empty()),
        found.duration.map(|duration| duration.to_string()),
        (found.hit_count > 0).then(|| counted(found.hit_count.into(), "hit")),
    ];
    let hits = found.hits.iter().map(|hit| view! { <li>{opener(Some(hit), in_context(hit, found.playable))}</li> });
    let body = if found.hits.is_empty() {
        let subjects = (!subjects.is_empty())
            .then(|| view! { <p class="facts">{linked(&subjects[..subjects.len().min(MOST_SUBJECTS)])}</p> });
        view! { <p class="summary">{found.summary.clone()}</p>{subjects} }.into_any()
    } else {
        view! { <ul class="hits">{hits.collect_view()}</ul> }.into_any()
    };
    view! {
        <li>
            <h3>{opener(None, found.title.clone().into_any())}</h3>
            <p class="facts">{linked(narrators)}{facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}{badge}</p>
            {(found.hit_count > 0).then(|| spread(&found.spread))}
            {body}
        </li>
    }
    .into_any()
}

/// A bar for each part of the recording that has hits, taller for more.
fn spread(parts: &[u32]) -> AnyView {
    let most = parts.iter().copied().max().unwrap_or(0).max(1);
    let bars = parts.iter().enumerate().filter(|(_, count)| **count > 0);
    let shape: String = bars.map(|(i, count)| format!("M{i} 10h.8v-{}h-.8z", 4 + 6 * count / most)).collect();
    let thirds = parts.chunks(parts.len().div_ceil(3).max(1)).zip(["early", "in the middle", "late"]);
    let told =
        thirds.map(|(third, when)| format!("{} {when}", third.iter().sum::<u32>())).collect::<Vec<_>>().join(", ");
    let told = format!("Where the hits lie: {told}");
    view! {
        <div role="img" aria-label=told.clone() title=told>
            <svg class="spread" viewBox=format!("0 0 {} 10", parts.len()) preserveAspectRatio="none"><path d=shape /></svg>
        </div>
    }
    .into_any()
}

fn address(page: &str, hit: Option<&Hit>, playable: bool) -> String {
    let Some(hit) = hit else { return page.to_owned() };
    let page = hit.play_from.filter(|_| playable).map_or_else(|| page.to_owned(), |time| links::moment(page, time));
    format!("{page}#w{}", hit.word)
}

fn in_context(hit: &Hit, playable: bool) -> AnyView {
    let [before, matched, after] = hit.pieces().map(str::to_owned);
    let caveat = hit.caveat().map(|caveat| view! { " "<span class="caveat">{caveat}</span> });
    let plays = playable && hit.start.is_some();
    view! {
        <span class="stamp" class:plays=plays>{hit.start.map_or("Read".into(), |start| start.to_string())}</span>
        <span class="context">{before}<mark class:possible={hit.kind == Match::Possible}>{matched}</mark>{after}{caveat}</span>
    }
    .into_any()
}
