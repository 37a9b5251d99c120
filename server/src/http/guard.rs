//! Refuses requests that another site makes a browser send, and sets the headers that confine pages.

use axum::{
    extract::Request,
    http::{HeaderName, HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use model::links;

macro_rules! policy {
    ($more:literal) => {
        concat!(
            "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src-attr 'unsafe-inline'; ",
            "media-src 'self' https: http:; img-src 'self' data:; object-src 'none'; base-uri 'none'",
            $more
        )
    };
}

pub async fn guard(request: Request, next: Next) -> Response {
    if !request.method().is_safe() && is_cross_site(&request) {
        return (StatusCode::FORBIDDEN, "This form was sent from another site, so it was refused.\n").into_response();
    }
    // A platform may show a HIT in a frame, and take its result by a form.
    let path = request.uri().path();
    let more = [
        is_for_other_sites(path).then_some((header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")),
        path.starts_with("/shared/").then_some((HeaderName::from_static("x-robots-tag"), "noindex")),
    ];
    let policy = match links::may_be_framed(path) {
        true => policy!(""),
        false => policy!("; frame-ancestors 'self'; form-action 'self'"),
    };
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // Addresses hold HITs' tokens and visitors' queries.
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "private, no-cache"),
    ]
    .into_iter()
    .chain(more.into_iter().flatten())
    {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// IIIF viewers fetch manifests, transcripts and media. A browser gives them only what it got without cookies.
fn is_for_other_sites(path: &str) -> bool {
    let steps: Vec<&str> = path.split('/').skip(1).take(6).collect();
    matches!(
        steps[..],
        ["iiif", ..] | ["collections", _, "media", ..] | ["collections", _, "recordings", _, "transcript", _]
    )
}

/// Browsers send `Sec-Fetch-Site` only to secure origins, and `Origin` to all. Scripts send neither.
fn is_cross_site(request: &Request) -> bool {
    let header = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    match (header("sec-fetch-site"), header("origin")) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => origin.split_once("://").is_none_or(|(_, host)| Some(host) != header("host")),
        (None, None) => false,
    }
}
