//! The download of a batch of clips. It is not among the pages, since only the server decodes audio.

use super::api::Refusal;
use app::{Site, Visit};
use axum::{
    Router,
    extract::{Path, Request},
    http::{HeaderValue, header},
    response::{IntoResponse, Response},
    routing::get,
};
use model::CollectionId;
use service::Error;
use std::io::BufWriter;
use tower::ServiceExt;
use tower_http::services::ServeFile;

pub fn routes() -> Router<Site> {
    Router::new().route("/transcribe-next/{collection}/batches/{batch}/clips.zip", get(download))
}

async fn download(
    visit: Visit,
    Path((collection, batch)): Path<(CollectionId, i64)>,
    request: Request,
) -> Result<Response, Refusal> {
    let clips = visit.service.clips(&visit.viewer, &collection, batch).await?;
    let make = move || {
        let file = tempfile::Builder::new().suffix(".zip").tempfile()?;
        crate::clips::write(&clips, BufWriter::new(file.as_file())).map(|()| file)
    };
    let made = tokio::task::spawn_blocking(make).await.map_err(Error::from)?;
    let file = made.map_err(|why| Error::Fault(format!("batch {batch} could not be cut: {why:#}")))?;
    // Once it is open, it needs its name no longer.
    let mut response = ServeFile::new(file.path()).oneshot(request).await.into_response();
    let disposition = HeaderValue::from_str(&format!("attachment; filename=batch-{batch}.zip"));
    response.headers_mut().extend(disposition.ok().map(|value| (header::CONTENT_DISPOSITION, value)));
    Ok(response)
}
