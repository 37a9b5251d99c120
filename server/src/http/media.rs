//! Audio and video, with ranges, for those whom the service lets hear them.

use super::api::Refusal;
use app::{Site, Visit};
use axum::{
    Router,
    body::Body,
    extract::{Path, Request, State},
    http::{HeaderValue, header},
    response::Response,
    routing::get,
};
use model::{CollectionId, RecordingId, assignment::HitToken};
use service::{Service, Viewer, media::MediaFile};
use std::{
    io,
    sync::Arc,
    time::{Duration, Instant},
};
use tokio_stream::StreamExt;
use tower::ServiceExt;
use tower_http::services::ServeFile;

/// A player holds one response open for as long as it plays, so leave is asked again this often.
const RECHECK: Duration = Duration::from_secs(2);

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/collections/{collection}/media/{recording}/{part}", get(of_collection))
        .route("/shared/{secret}/media/{recording}/{part}", get(of_link))
        .route("/hit/{token}/media/{recording}/{part}", get(of_hit))
}

enum Listener {
    /// The flag asks for the sealed copy.
    Viewer(Viewer, CollectionId, bool),
    Reader(String),
    Worker(HitToken),
}

struct Wanted {
    service: Service,
    listener: Listener,
    recording: RecordingId,
    part: u32,
}

impl Wanted {
    async fn file(&self) -> service::Result<MediaFile> {
        let Self { service, listener, recording, part } = self;
        match listener {
            Listener::Viewer(viewer, collection, copy) => {
                service.media(viewer, collection, recording, *part, *copy).await
            }
            Listener::Reader(secret) => service.shared_media(secret, recording, *part).await,
            Listener::Worker(token) => service.hit_media(&Viewer::Worker(*token), recording, *part).await,
        }
    }

    async fn send(self, request: Request) -> Result<Response, Refusal> {
        let file = self.file().await?;
        let Ok(mut response) = ServeFile::new(&file.path).oneshot(request).await;
        if let (true, Ok(media_type)) = (response.status().is_success(), HeaderValue::from_str(&file.media_type)) {
            response.headers_mut().insert(header::CONTENT_TYPE, media_type);
        }
        let (granted, mut checked) = (Arc::new((self, file)), Instant::now());
        let guard = move |chunk: Result<_, axum::Error>| {
            let due = (checked.elapsed() >= RECHECK).then(|| granted.clone());
            if due.is_some() {
                checked = Instant::now();
            }
            async move {
                let Some((wanted, file)) = due.as_deref() else { return chunk.map_err(io::Error::other) };
                match wanted.file().await {
                    Ok(now) if now == *file => chunk.map_err(io::Error::other),
                    // A worker's own other requests are no reason to stop.
                    Err(service::Error::Busy) => chunk.map_err(io::Error::other),
                    _ => Err(io::Error::other("the media has been sealed or withdrawn")),
                }
            }
        };
        Ok(response.map(|body| Body::from_stream(Body::new(body).into_data_stream().then(guard))))
    }
}

async fn of_collection(
    Visit { service, viewer }: Visit,
    Path((collection, recording, part)): Path<(CollectionId, RecordingId, u32)>,
    request: Request,
) -> Result<Response, Refusal> {
    let copy = request.uri().query().is_some_and(|query| query.starts_with("copy="));
    Wanted { service, listener: Listener::Viewer(viewer, collection, copy), recording, part }.send(request).await
}

async fn of_link(
    State(Site { service, .. }): State<Site>,
    Path((secret, recording, part)): Path<(String, RecordingId, u32)>,
    request: Request,
) -> Result<Response, Refusal> {
    Wanted { service, listener: Listener::Reader(secret), recording, part }.send(request).await
}

async fn of_hit(
    State(Site { service, .. }): State<Site>,
    Path((token, recording, part)): Path<(HitToken, RecordingId, u32)>,
    request: Request,
) -> Result<Response, Refusal> {
    Wanted { service, listener: Listener::Worker(token), recording, part }.send(request).await
}
