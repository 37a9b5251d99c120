//! The collections, and a search across them all.

use super::{help::Tips, results::ResultsPage};
use crate::{
    Visit,
    page::{Answer, Page},
};
use axum::extract::Query;
use leptos::prelude::*;
use model::{
    links,
    search::{Search, counted},
};
use service::{Role, Viewer, collections::Collection, search::Target};
use ui::SearchForm;

pub async fn page(Visit { service, viewer }: Visit, Query(parameters): Query<Vec<(String, String)>>) -> Answer {
    let search = Search::from_parameters(&parameters)?;
    let collections = service.collections(&viewer).await?;
    let results = match search.uses_keywords() || search.uses_metadata() {
        true => Some(service.search(&viewer, &Target::default(), &search).await?),
        false => None,
    };
    results.iter().for_each(|results| service.tally_search(&viewer, None, &search, results));
    Ok(Page::new(if results.is_some() { "Search" } else { "Collections" }, || {
        let form = (!collections.is_empty()).then(|| {
            let (completions, confidence) = (Some(links::completions(None, None)), results.as_ref().and_then(|it| it.confidence));
            view! {
                <form role="search" action="/">
                    <SearchForm search=search.clone() keywords=true metadata=false facets=Vec::new() completions confidence>
                        <Tips />
                    </SearchForm>
                </form>
            }
        });
        let below = match results {
            Some(results) => view! { <ResultsPage results search address="/".into() /> }.into_any(),
            None => list(collections, viewer.has_role(Role::Librarian), matches!(viewer, Viewer::Staff(_))),
        };
        view! {
            <div class="narrow">
                <h1>"Hear it from those who were there"</h1>
                <p class="lead">"Search oral histories by what is said in them, and listen from that very moment."</p>
                {form}
                {below}
            </div>
        }
    }))
}

fn list(collections: Vec<Collection>, is_librarian: bool, is_staff: bool) -> AnyView {
    if collections.is_empty() {
        let (text, address, link) = match is_librarian {
            true => ("There are no collections yet. To make one, ", "/import", "import your interviews"),
            false => ("Nothing is published here yet. To see private collections, staff can ", "/sign-in", "sign in"),
        };
        return view! { <p class="empty">{text}<a href=address>{link}</a>"."</p> }.into_any();
    }
    let items = collections.into_iter().map(|collection| {
        view! {
            <li>
                <h3><a href=links::collection(&collection.id)>{collection.title}</a></h3>
                <p class="facts">
                    {counted(collection.recordings.into(), "recording")}
                    {(is_staff && !collection.published).then(|| view! { <span class="badge">"Private"</span> })}
                </p>
                <p class="summary">{collection.description}</p>
            </li>
        }
    });
    view! { <h2>"Collections"</h2><ul class="results">{items.collect_view()}</ul> }.into_any()
}
