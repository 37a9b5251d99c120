//! The public pages, for search engines.

use super::xml::{document, element, utc};
use crate::http::api::Refusal;
use app::{Origin, Site};
use axum::{
    extract::{Query, State, rejection::QueryRejection},
    response::Response,
};
use model::links;
use service::{
    Viewer,
    harvest::{Harvest, Start},
};

/// The protocol allows 50,000 addresses in a file.
const PAGE: usize = 10_000;
const NAMESPACE: &str = "http://www.sitemaps.org/schemas/sitemap/0.9";

#[derive(serde::Deserialize)]
pub struct Asked {
    page: Option<usize>,
}

/// With more than one file's worth, this is their index.
pub async fn sitemap(
    State(Site { service, .. }): State<Site>,
    Origin { site, .. }: Origin,
    asked: Result<Query<Asked>, QueryRejection>,
) -> Result<Response, Refusal> {
    let page = asked?.page;
    let skipped = page.unwrap_or(1).saturating_sub(1).saturating_mul(PAGE);
    let harvest = Harvest {
        collection: None,
        changed: 0..=i64::MAX,
        start: Start::Skipping(skipped),
        limit: PAGE,
        with_metadata: false,
    };
    let found = service.harvest(&harvest).await?;
    if page.is_none() && found.more {
        let files = (1..=found.total.div_ceil(PAGE))
            .map(|page| format!("<sitemap>{}</sitemap>", element("loc", &format!("{site}/sitemap.xml?page={page}"))));
        return Ok(document(format!(
            "<sitemapindex xmlns=\"{NAMESPACE}\">{}</sitemapindex>",
            files.collect::<String>()
        )));
    }
    let collections = service.collections(&Viewer::Visitor).await?;
    let fronts = ["/".to_owned()]
        .into_iter()
        .chain(collections.iter().map(|it| links::collection(&it.id)))
        .filter(|_| skipped == 0);
    let recordings = found
        .records
        .iter()
        .map(|it| (links::recording(&it.collection, &it.id, None, ""), element("lastmod", &utc(it.changed))));
    let urls = fronts
        .map(|path| (path, String::new()))
        .chain(recordings)
        .map(|(path, changed)| format!("<url>{}{changed}</url>", element("loc", &format!("{site}{path}"))));
    Ok(document(format!("<urlset xmlns=\"{NAMESPACE}\">{}</urlset>", urls.collect::<String>())))
}

/// Filters, moments and searches make addresses without end, and a crawler's searches would be counted as visitors'.
pub async fn robots(Origin { site, .. }: Origin) -> String {
    format!(
        "User-agent: *\nAllow: /sitemap.xml\nDisallow: /*?\nDisallow: /take/\nDisallow: /hit/\n\nSitemap: {site}/sitemap.xml\n"
    )
}
