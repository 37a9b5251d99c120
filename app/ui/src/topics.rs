//! A recording's index: what is talked about, and when.

use crate::reader::stamp;
use leptos::prelude::*;
use model::Topic;

/// With a `page`, each time is a link to that moment of it. Nothing, if there is no index.
#[component]
pub fn Topics(topics: Vec<Topic>, #[prop(optional)] page: Option<String>, open: bool) -> impl IntoView {
    let count = topics.len();
    let entries = topics.into_iter().map(|Topic { start, title, synopsis, excerpt, keywords, links: others }| {
        let others = others
            .into_iter()
            .filter(|url| model::links::is_web_address(url))
            .map(|url| view! { " "<a href=url.clone() rel="noreferrer">{url.clone()}</a> });
        let others = others.collect_view();
        let excerpt = Some(excerpt).filter(|excerpt| !excerpt.is_empty() && *excerpt != title);
        view! {
            <li>
                {stamp(start, page.as_deref())}
                <div>
                    <p>{title}</p>
                    <p class="facts">{synopsis}{excerpt.map(|excerpt| view! { " "<q>{excerpt}</q> })}</p>
                    <p class="facts">{keywords.join(" · ")}{others}</p>
                </div>
            </li>
        }
    });
    let entries = entries.collect_view();
    let list = view! { <details class="topics" open=open><summary>{format!("Index ({count})")}</summary><ol>{entries}</ol></details> };
    (count > 0).then(|| list.into_any())
}
