//! The site's addresses, built in one place so that every name is escaped.

use crate::{CollectionId, Field, LayerName, Millis, RecordingId, StudyId, assignment::HitToken, search::Link};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub fn escape(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, RESERVED)
}

/// Adds each parameter that has a value.
pub fn with<'a>(mut url: String, parameters: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    for (name, value) in parameters.into_iter().filter(|(_, value)| !value.is_empty()) {
        url.push(if url.contains('?') { '&' } else { '?' });
        url.push_str(name);
        url.push('=');
        url.extend(escape(value));
    }
    url
}

pub fn collection(collection: &CollectionId) -> String {
    format!("/collections/{}", escape(collection.as_str()))
}

pub fn recording(within: &CollectionId, id: &RecordingId, layer: Option<&LayerName>, q: &str) -> String {
    let path = format!("{}/recordings/{}", collection(within), escape(id.as_str()));
    with(path, [("layer", layer.map_or("", LayerName::as_str)), ("q", q)])
}

/// For each value of a field, the collection's recordings that have it.
pub fn alike(within: &CollectionId, field: Option<&Field>) -> Vec<Link> {
    let each = field.iter().flat_map(|field| field.values.iter().map(|value| (&field.name, value)));
    let url = |name, value| with(collection(within), [("where", &*format!("{name}={value}"))]);
    each.map(|(name, value)| Link { text: value.clone(), url: url(name, value) }).collect()
}

/// Answers `q` with completions.
pub fn completions(within: Option<&CollectionId>, layer: Option<&LayerName>) -> String {
    let (within, layer) = (within.map_or("", CollectionId::as_str), layer.map_or("", LayerName::as_str));
    with("/api/v1/completions".to_owned(), [("collection", within), ("layer", layer)])
}

/// A recording's page, set to play from `time`.
pub fn moment(recording_url: &str, time: Millis) -> String {
    with(recording_url.to_owned(), [("t", &*time.seconds().to_string())])
}

pub fn study(id: &StudyId) -> String {
    format!("/studies/{}", escape(id.as_str()))
}

/// Where a worker reads the consent form.
pub fn take(id: &StudyId) -> String {
    format!("/take/{}", escape(id.as_str()))
}

pub fn hit(token: HitToken) -> String {
    format!("/hit/{token}")
}

/// `base` is the address of a collection or of a HIT.
pub fn media(base: &str, recording: &RecordingId, part: u32) -> String {
    format!("{base}/media/{}/{part}", escape(recording.as_str()))
}

/// Where a librarian looks after a collection, or one of its recordings.
pub fn manage(within: &CollectionId, id: Option<&RecordingId>) -> String {
    let collection = format!("/manage/{}", escape(within.as_str()));
    id.map_or_else(|| collection.clone(), |id| format!("{collection}/recordings/{}", escape(id.as_str())))
}

/// A recording's player, for another site to put in a frame.
pub fn embed(within: &CollectionId, id: &RecordingId) -> String {
    format!("/embed/{}/{}", escape(within.as_str()), escape(id.as_str()))
}

/// The IIIF manifest of a recording, or the IIIF collection.
pub fn iiif(within: &CollectionId, id: Option<&RecordingId>) -> String {
    let collection = format!("/iiif/{}", escape(within.as_str()));
    id.map_or_else(|| collection.clone(), |id| format!("{collection}/{}/manifest", escape(id.as_str())))
}

/// With no `layer`, it is the first that has the recording.
pub fn transcript_file(within: &CollectionId, id: &RecordingId, layer: Option<&LayerName>, extension: &str) -> String {
    let path = format!("{}/transcript/{extension}", recording(within, id, None, ""));
    with(path, [("layer", layer.map_or("", LayerName::as_str))])
}

/// Whether text from a catalogue is safe to link to.
pub fn is_web_address(text: &str) -> bool {
    (text.starts_with("https://") || text.starts_with("http://")) && !text.contains(char::is_whitespace)
}

/// Whether a page stands apart from the site, with no header, and may be put in a frame.
pub fn may_be_framed(path: &str) -> bool {
    is_for_workers(path) || path.starts_with("/embed/")
}

/// Whether a path is one of a worker's pages.
pub fn is_for_workers(path: &str) -> bool {
    path.starts_with("/take/") || path.starts_with("/hit/")
}
