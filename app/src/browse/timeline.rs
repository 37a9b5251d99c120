//! When the recordings were made, as bars that are links.

use super::results::with_search;
use leptos::prelude::*;
use model::search::{Search, counted};
use service::search::{Period, Timeline};

/// `address` is the page's own, without the search.
#[component]
pub fn Dates(timeline: Timeline, search: Search, address: String) -> impl IntoView {
    let most = timeline.periods.iter().map(|period| period.recordings).max().unwrap_or(1);
    let bars = timeline.periods.into_iter().map(|Period { years: [from, to], recordings, filter }| {
        let years = if from == to { from.to_string() } else { format!("{from} to {to}") };
        let told = format!("{years}: {}", counted(recordings.into(), "recording"));
        let mut narrowed = Search { offset: 0, ..search.clone() };
        narrowed.filters.retain(|old| !old.field.eq_ignore_ascii_case(&filter.field));
        narrowed.filters.push(filter);
        let bar = (recordings > 0).then(|| {
            let height = format!("height:{:.1}rem", 0.2 + 2.6 * f64::from(recordings) / f64::from(most));
            view! { <a href=with_search(&address, &narrowed) aria-label=told.clone() title=told>{recordings}<i style=height></i></a> }
        });
        view! { <li>{bar}<span aria-hidden="true">{from}</span></li> }
    });
    view! { <nav class="dates" aria-label="Timeline"><ol>{bars.collect_view()}</ol></nav> }.into_any()
}
