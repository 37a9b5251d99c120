//! What other systems read: OAI-PMH, IIIF and the sitemap. Each gives the public's view, whoever asks.

mod dublin_core;
mod iiif;
mod oai;
mod sitemap;
mod xml;

use app::Site;
use axum::{Router, routing::get};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/oai", get(oai::answer).post(oai::answer))
        .route("/iiif/{collection}", get(iiif::collection))
        .route("/iiif/{collection}/{recording}/manifest", get(iiif::manifest))
        .route("/sitemap.xml", get(sitemap::sitemap))
        .route("/robots.txt", get(sitemap::robots))
}
