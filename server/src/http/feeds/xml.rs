//! Writes the feeds' XML.

use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use jiff::Timestamp;

/// Catalogues hold control characters, which XML 1.0 cannot carry even when escaped.
pub fn escaped(text: &str) -> String {
    let is_legal = |it: &char| matches!(it, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    quick_xml::escape::escape(text.chars().filter(is_legal).collect::<String>()).into_owned()
}

pub fn element(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>", escaped(text))
}

pub fn utc(seconds: i64) -> String {
    Timestamp::from_second(seconds).unwrap_or_default().to_string()
}

pub fn document(root: String) -> Response {
    (
        [(header::CONTENT_TYPE, "text/xml; charset=utf-8")],
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{root}\n"),
    )
        .into_response()
}
