//! A recording's catalogue record.

use leptos::prelude::*;
use model::{CollectionId, Facts, Metadata, links, search::Link};

/// The title is left out, since it heads the page. `within` a collection, people, subjects and places are links to
/// the recordings that share them.
#[component]
pub fn Record(metadata: Metadata, #[prop(optional_no_strip)] within: Option<CollectionId>) -> impl IntoView {
    let shared = [Facts::Narrators, Facts::Interviewers, Facts::Subjects, Facts::Places];
    let fields = metadata.fields().iter().filter(|field| !field.name.eq_ignore_ascii_case("title")).map(|field| {
        let is_shared = shared.iter().flat_map(|facts| facts.names()).any(|name| field.name.eq_ignore_ascii_case(name));
        let values = match &within {
            Some(within) if is_shared => linked(&links::alike(within, Some(field))),
            Some(_) if field.values.iter().all(|value| links::is_web_address(value)) => {
                linked(&field.values.iter().map(|url| Link { text: url.clone(), url: url.clone() }).collect::<Vec<_>>())
            }
            _ => field.values.join("; ").into_any(),
        };
        view! { <div><dt>{field.name.clone()}</dt><dd>{values}</dd></div> }
    });
    view! { <dl class="record">{fields.collect_view()}</dl> }.into_any()
}

pub fn linked(links: &[Link]) -> AnyView {
    let each = links.iter().enumerate();
    each.map(|(nth, link)| view! { {(nth > 0).then_some("; ")}<a href=link.url.clone()>{link.text.clone()}</a> })
        .collect_view()
        .into_any()
}
