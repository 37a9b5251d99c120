//! Cookies: the staff session with the viewer that it stands for, and a worker's last HIT.

use crate::{Origin, Site, failure::Failure};
use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, request::Parts},
};
use axum_extra::extract::{
    CookieJar,
    cookie::{Cookie, SameSite},
};
use model::{StudyId, assignment::HitToken, links};
use service::{Role, Service, Viewer};

const COOKIE: &str = "earwitness_session";
const PREVIEW_COOKIE: &str = "earwitness_preview";
const HIT_COOKIE: &str = "earwitness_hit";

/// The service, and who is calling it.
pub struct Visit {
    pub service: Service,
    pub viewer: Viewer,
}

impl FromRequestParts<Site> for Visit {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Failure> {
        let viewer = match (parts.extensions.get::<Viewer>(), token(&parts.headers)) {
            (Some(known), _) => known.clone(),
            (None, Some(token)) => site.service.session_viewer(&token).await?,
            (None, None) => Viewer::Visitor,
        };
        let previews =
            viewer.has_role(Role::Librarian) && CookieJar::from_headers(&parts.headers).get(PREVIEW_COOKIE).is_some();
        let viewer = if previews { Viewer::Preview } else { viewer };
        parts.extensions.insert(viewer.clone());
        Ok(Self { service: site.service.clone(), viewer })
    }
}

pub fn token(headers: &HeaderMap) -> Option<String> {
    CookieJar::from_headers(headers).get(COOKIE).map(|cookie| cookie.value().to_owned())
}

/// Behind a proxy that speaks HTTPS, the cookie never travels without it.
fn set(origin: &Origin, name: &'static str, value: String, path: String) -> CookieJar {
    let secure = origin.is_secure();
    CookieJar::new()
        .add(Cookie::build((name, value)).path(path).http_only(true).same_site(SameSite::Lax).secure(secure))
}

pub fn signed_in(origin: &Origin, token: String) -> CookieJar {
    set(origin, COOKIE, token, "/".into())
}

pub fn signed_out(headers: &HeaderMap) -> CookieJar {
    CookieJar::from_headers(headers).remove(Cookie::build(COOKIE).path("/"))
}

pub fn start_preview(origin: &Origin) -> CookieJar {
    set(origin, PREVIEW_COOKIE, "1".into(), "/".into())
}

pub fn end_preview(headers: &HeaderMap) -> CookieJar {
    CookieJar::from_headers(headers).remove(Cookie::build(PREVIEW_COOKIE).path("/"))
}

/// So that the study's link, opened again, leads back to a HIT that is under way. Nothing depends on it.
pub fn remember_hit(origin: &Origin, study: &StudyId, token: HitToken) -> CookieJar {
    set(origin, HIT_COOKIE, token.to_string(), links::take(study))
}

pub fn last_hit(headers: &HeaderMap) -> Option<HitToken> {
    CookieJar::from_headers(headers).get(HIT_COOKIE)?.value().parse().ok().map(HitToken)
}
