//! Two rules about ranges, from RFC 9110, that `ServeFile` does not keep.

use axum::{
    body::Body,
    extract::Request,
    http::{StatusCode, header},
    middleware::Next,
    response::Response,
};

/// Middleware. The whole file is sent in place of several ranges (14.2), and in place of a range of a file that has
/// changed since the client's `If-Range` (13.1.5), which it would splice into what it holds of the old one.
pub async fn or_whole(request: Request, next: Next) -> Response {
    let (mut parts, _) = request.into_parts();
    if parts.headers.get(header::RANGE).is_some_and(|range| !range.as_bytes().contains(&b',')) {
        let response = next.clone().run(Request::from_parts(parts.clone(), Body::empty())).await;
        let held = parts.headers.get(header::IF_RANGE);
        let is_ranged = matches!(response.status(), StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE);
        if !is_ranged || held.is_none() || held == response.headers().get(header::LAST_MODIFIED) {
            return response;
        }
    }
    parts.headers.remove(header::RANGE);
    next.run(Request::from_parts(parts, Body::empty())).await
}
