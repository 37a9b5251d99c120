//! A study's links, its block list, and opening and closing it.

use super::tabs::StudyVisit;
use crate::{
    Origin,
    failure::no_such_page,
    page::{Answer, textarea_text},
};
use axum::{Form, extract::Path, response::Redirect};
use leptos::prelude::*;
use model::links;
use service::{
    assignments::Kind,
    studies::{Opening, State},
};

const TAB: &str = "/recruiting";

pub async fn page(visit: StudyVisit, Origin { site, .. }: Origin) -> Answer {
    let StudyVisit { service, viewer, study, id, .. } = &visit;
    let (blocked, unused) = (service.blocked_workers(viewer, id).await?, service.one_use_links(viewer, id, 0).await?);
    let recruiting = &study.design.recruiting;
    let action = |name: &str| format!("{}{TAB}/{name}", links::study(id));
    let (state, change, button) = match study.state {
        State::Rehearsal => ("Only pilots, previews and simulated workers can enter.", "open", "Open to workers"),
        State::Open => ("Workers can enter. Closing lets those at work finish.", "close", "Close the study"),
        State::Closed => ("No more workers can enter.", "open", "Open it again"),
    };
    Ok(visit.page(TAB, || {
        let link = |label: &'static str, path: String| view! { <label><span>{label}</span><input readonly value=format!("{site}{path}") /></label> };
        let previews = study.design.conditions.iter().map(|condition| {
            let address = links::with(study.entrance(Kind::Preview), [("condition", &*condition.name)]);
            view! { <li><a href=address>{condition.name.clone()}</a></li> }
        });
        let unused: Vec<_> = unused.iter().map(|path| format!("{site}{path}")).collect();
        view! {
            <div class="measure stack">
                <form class="actions" method="post" action=action(change)><button class="primary">{button}</button><span>{state}</span></form>
                <h2>"Links"</h2>
                {(!recruiting.one_use_links).then(|| link("For workers", study.entrance(Kind::Real) + &recruiting.link_suffix()))}
                {link("For pilots, whose HITs are kept apart", study.entrance(Kind::Pilot))}
                <label><span>{format!("One-use links still unused: {}", unused.len())}</span><textarea readonly rows="3" inner_html=textarea_text(&unused.join("\n"))></textarea></label>
                <form class="fields" method="post" action=action("links")>
                    <label><span>"How many more"</span><input type="number" name="count" min="1" value="10" required /></label>
                    <div><button>"Make links"</button></div>
                </form>
                <h2>"Preview a condition"</h2>
                <p class="facts">"A preview is a whole HIT that counts nowhere."</p>
                <ul class="columns">{previews.collect_view()}</ul>
                <h2>"Blocked workers"</h2>
                <form class="stack" method="post" action=action("block")>
                    <label><span>"Worker ids, one to a line"</span><textarea name="workers" rows="3" inner_html=textarea_text(&blocked.join("\n"))></textarea></label>
                    <div><button>"Save the list"</button></div>
                </form>
            </div>
        }
    }))
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct Fields {
    count: u32,
    workers: String,
}

pub async fn act(
    visit: StudyVisit,
    Path((_, action)): Path<(String, String)>,
    Form(fields): Form<Fields>,
) -> Answer<Redirect> {
    let StudyVisit { service, viewer, study, id, .. } = &visit;
    match &*action {
        "open" => drop(service.open_study(viewer, &study.toml, &Opening::default()).await?),
        "close" => service.close_study(viewer, id).await?,
        "links" => drop(service.one_use_links(viewer, id, fields.count).await?),
        "block" => service.block_workers(viewer, id, &fields.workers, true).await?,
        _ => return Err(no_such_page().await),
    }
    Ok(Redirect::to(&visit.address(TAB)))
}
