//! "Transcribe next": staff correct the utterances that will help search most, one after another.

mod curves;
mod desk;

pub use curves::learning_curves;

use crate::{
    Site, Submitted, Visit,
    failure::mistake,
    page::{Answer, Page},
};
use axum::{
    Form, Router,
    extract::{Path, Query, State},
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use desk::{News, Settings};
use leptos::prelude::*;
use model::{CollectionId, links, search::counted};
use service::{Error, Role, training::Queue};

const HOME: &str = "/transcribe-next";

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/transcribe-next", get(collections))
        .route("/transcribe-next/{collection}", get(show).post(act))
        .route("/transcribe-next/{collection}/results", post(import))
}

fn address(collection: &CollectionId) -> String {
    format!("{HOME}/{}", links::escape(collection.as_str()))
}

async fn collections(Visit { service, viewer }: Visit) -> Answer {
    viewer.require(Role::Librarian)?;
    let all = service.collections(&viewer).await?;
    Ok(Page::new("Transcribe next", || {
        let items = all.iter().map(|it| view! { <li><a href=address(&it.id)>{it.title.clone()}</a></li> });
        let empty = view! { <p class="empty">"There are no collections yet. "<a href="/import">"Import some recordings"</a>" first."</p> };
        view! {
            <div class="narrow">
                <h1>"Transcribe next"</h1>
                <p class="lead">{desk::PURPOSE}</p>
                {if all.is_empty() { empty.into_any() } else { view! { <h2>"Choose a collection"</h2><ul>{items.collect_view()}</ul> }.into_any() }}
            </div>
        }
    }))
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Shown {
    /// A finished utterance, to be changed.
    utterance: Option<String>,
    /// Set when the last request for an utterance found none.
    dry: bool,
}

async fn show(
    State(site): State<Site>,
    visit: Visit,
    Path(id): Path<CollectionId>,
    Query(shown): Query<Shown>,
) -> Answer {
    desk::page(&site, &visit, &id, News { open: shown.utterance, dry: shown.dry, ..News::default() }).await
}

#[derive(Clone, Copy, Default, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Settle,
    #[default]
    Next,
    Save,
    Skip,
    Stop,
    Send,
    Recall,
}

/// Every form of the page but the upload.
#[derive(serde::Deserialize)]
struct Fields {
    #[serde(default)]
    action: Action,
    #[serde(default)]
    utterance: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    batch: i64,
    #[serde(flatten)]
    settings: Settings,
}

fn hours(typed: &str) -> service::Result<f64> {
    typed.trim().parse().map_err(|_| Error::Invalid("give the hours as a number, such as 1.5".into()))
}

async fn act(
    State(site): State<Site>,
    visit: Visit,
    Path(id): Path<CollectionId>,
    Form(fields): Form<Fields>,
) -> Answer<Response> {
    let (Visit { service, viewer }, Fields { action, utterance, text, batch, settings }) = (&visit, fields);
    viewer.require(Role::Librarian)?;
    let found = async {
        match action {
            Action::Next => {}
            Action::Settle => {
                let set = (!settings.set.is_empty()).then(|| settings.set.parse()).transpose()?;
                let (layer, seed_text) = (settings.layer.parse()?, settings.seed_text.clone());
                service
                    .set_queue(
                        viewer,
                        &id,
                        &Queue {
                            layer,
                            set,
                            hours: hours(&settings.hours)?,
                            seed_text,
                            again: settings.again.is_some(),
                        },
                    )
                    .await?;
            }
            Action::Save => service.finish_utterance(viewer, &id, &utterance, Some(&text)).await?,
            Action::Skip => service.finish_utterance(viewer, &id, &utterance, None).await?,
            Action::Stop => return service.put_back(viewer, &id).await.map(|()| true),
            Action::Send => return service.send_out_queue(viewer, &id, hours(&settings.hours)?).await.map(|_| true),
            Action::Recall => return service.recall_batch(viewer, &id, batch).await.map(|_| true),
        }
        service.take_next(viewer, &id).await
    };
    let problem = match found.await {
        Ok(found) => {
            let place = if matches!(action, Action::Send | Action::Recall) { "#outside" } else { "" };
            let again = links::with(address(&id), [("dry", if found { "" } else { "true" })]);
            return Ok(Redirect::to(&(again + place)).into_response());
        }
        Err(error) => Some(mistake(error)?),
    };
    let news = match action {
        Action::Settle => News { problem, settings: Some(settings), ..News::default() },
        Action::Save => News { problem, open: Some(utterance), typed: Some(text), ..News::default() },
        _ => News { problem, ..News::default() },
    };
    Ok(desk::page(&site, &visit, &id, news).await?.with_status(StatusCode::BAD_REQUEST).into_response())
}

async fn import(State(site): State<Site>, visit: Visit, Path(id): Path<CollectionId>, form: Submitted) -> Answer {
    visit.viewer.require(Role::Librarian)?;
    let returned = match &form.file {
        Some(sheet) => visit.service.import_corrections(&visit.viewer, &id, sheet, &Default::default()).await,
        None => Err(Error::Invalid("choose the sheet that came back".into())),
    };
    let (news, status) = match returned {
        Ok(it) => {
            let count = format!("Imported {}; {} left blank.", counted(it.imported as u64, "correction"), it.blank);
            let notes = [count].into_iter().chain(it.warnings.iter().map(|warning| form.without_folder(warning)));
            (News { notes: notes.collect(), ..News::default() }, StatusCode::OK)
        }
        Err(error) => {
            (News { problem: Some(mistake(form.about_file(error))?), ..News::default() }, StatusCode::BAD_REQUEST)
        }
    };
    Ok(desk::page(&site, &visit, &id, news).await?.with_status(status))
}
