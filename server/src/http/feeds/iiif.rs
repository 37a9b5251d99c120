//! IIIF Presentation 3. A recording is one canvas, on which its parts follow one another, so that the times of
//! its transcript and its index need no change.

use crate::http::api::Refusal;
use app::{Origin, Site};
use axum::{
    Json,
    extract::{Path, State},
    http::header,
    response::{IntoResponse, Response},
};
use model::{CollectionId, Facts, Millis, RecordingId, links, reading::Reading, search::Search};
use serde_json::{Value, json};
use service::{
    Viewer,
    access::Downloads,
    collections::LayerKind,
    harvest::{Harvest, Start},
    reading::Interview,
};

const CONTEXT: &str = "http://iiif.io/api/presentation/3/context.json";

/// A viewer takes a value that starts with `<` and ends with `>` for HTML, so such a one gets a space in front.
fn plain(text: &str) -> String {
    format!("{}{text}", if text.starts_with('<') { " " } else { "" })
}

fn label<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> Value {
    json!({ "none": texts.into_iter().map(|text| plain(text.as_ref())).collect::<Vec<_>>() })
}

fn send(mut resource: Value) -> Response {
    resource["@context"] = CONTEXT.into();
    // The specification forbids some properties to be empty.
    resource
        .as_object_mut()
        .into_iter()
        .for_each(|all| all.retain(|name, value| name == "items" || !(value.is_null() || *value == json!([]))));
    ([(header::CONTENT_TYPE, format!("application/ld+json;profile=\"{CONTEXT}\""))], Json(resource)).into_response()
}

fn homepage(url: String, title: &str) -> Value {
    json!([{ "id": url, "type": "Text", "label": label([title]), "format": "text/html" }])
}

pub async fn collection(
    State(Site { service, .. }): State<Site>,
    Origin { site, .. }: Origin,
    Path(id): Path<CollectionId>,
) -> Result<Response, Refusal> {
    let collection = service.collection(&Viewer::Visitor, &id).await?;
    let all = Harvest {
        collection: Some(id.clone()),
        changed: 0..=i64::MAX,
        start: Start::Skipping(0),
        limit: usize::MAX,
        with_metadata: false,
    };
    let manifests = service.harvest(&all).await?.records.into_iter();
    let items = manifests.map(|it| json!({ "id": format!("{site}{}", links::iiif(&id, Some(&it.id))), "type": "Manifest", "label": label([it.title]) }));
    Ok(send(json!({
        "id": format!("{site}{}", links::iiif(&id, None)),
        "type": "Collection",
        "label": label([&collection.title]),
        "summary": (!collection.description.is_empty()).then(|| label([&collection.description])),
        "homepage": homepage(format!("{site}{}", links::collection(&id)), &collection.title),
        "items": items.collect::<Vec<_>>(),
    })))
}

fn during(canvas: &str, from: Millis, to: Millis) -> String {
    format!("{canvas}#t={},{}", from.seconds(), to.seconds())
}

fn canvas(Interview { reading, collection, layer, downloads, .. }: &Interview, site: &str, id: &str) -> Value {
    let mut canvas = json!({ "id": id, "type": "Canvas", "label": label([&reading.title]) });
    let length = reading.duration.filter(|length| length.0 > 0);
    match length {
        Some(length) => canvas["duration"] = length.seconds().into(),
        // A canvas must have some extent.
        None => (canvas["width"], canvas["height"]) = (1.into(), 1.into()),
    }
    if reading.parts.iter().any(|part| part.video) {
        // Only the shape matters, and the video's own is not kept.
        (canvas["width"], canvas["height"]) = (1280.into(), 720.into());
    }
    let paintings = reading.parts.iter().enumerate().map(|(nth, part)| {
        let end = reading.parts.get(nth + 1).map(|next| next.offset).or(length).filter(|&end| end > part.offset);
        let url = if part.url.starts_with('/') { format!("{site}{}", part.url) } else { part.url.replace(' ', "%20") };
        let mut body = json!({ "id": url, "type": if part.video { "Video" } else { "Sound" } });
        if !part.media_type.ends_with('*') {
            body["format"] = part.media_type.as_str().into();
        }
        if let Some(end) = end {
            body["duration"] = (end - part.offset).seconds().into();
        }
        let target = end.filter(|_| reading.parts.len() > 1 || part.offset.0 > 0).map_or(id.to_owned(), |end| during(id, part.offset, end));
        json!({ "id": format!("{id}/part/{}", nth + 1), "type": "Annotation", "motivation": "painting", "body": body, "target": target })
    });
    canvas["items"] =
        json!([{ "id": format!("{id}/parts"), "type": "AnnotationPage", "items": paintings.collect::<Vec<_>>() }]);
    if let Some(layer) =
        layer.as_ref().filter(|_| *downloads >= Downloads::Transcript && !reading.paragraphs.is_empty())
    {
        let timed = reading.paragraphs.iter().any(|paragraph| !paragraph.starts.is_empty());
        let (extension, format) = if timed { ("vtt", "text/vtt") } else { ("txt", "text/plain") };
        let name = match layer.kind {
            LayerKind::Machine => "Transcript (machine-generated)",
            LayerKind::Simulated => "Transcript (simulated, with errors put in on purpose)",
            LayerKind::Human | LayerKind::Unstated => "Transcript",
        };
        let url =
            format!("{site}{}", links::transcript_file(&collection.id, &reading.id, Some(&layer.name), extension));
        let body = json!({ "id": url, "type": "Text", "format": format, "label": label([name]) });
        let annotation = json!({ "id": format!("{id}/transcript"), "type": "Annotation", "motivation": "supplementing", "body": body, "target": id });
        canvas["annotations"] =
            json!([{ "id": format!("{id}/transcripts"), "type": "AnnotationPage", "items": [annotation] }]);
    }
    canvas
}

fn ranges(Reading { topics, duration, .. }: &Reading, canvas: &str) -> Option<Value> {
    let length = (*duration)?;
    let entries = topics.iter().enumerate().filter(|(_, topic)| topic.start < length).map(|(nth, topic)| {
        let end = topics.iter().map(|it| it.start).filter(|&start| start > topic.start).fold(length, Millis::min);
        let items = json!([{ "id": during(canvas, topic.start, end), "type": "Canvas" }]);
        let mut range = json!({ "id": format!("{canvas}/index/{}", nth + 1), "type": "Range", "label": label([&topic.title]), "items": items });
        if !topic.synopsis.is_empty() {
            range["summary"] = label([&topic.synopsis]);
        }
        range
    });
    let entries: Vec<Value> = entries.collect();
    (!entries.is_empty()).then(
        || json!([{ "id": format!("{canvas}/index"), "type": "Range", "label": label(["Index"]), "items": entries }]),
    )
}

pub async fn manifest(
    State(Site { service, .. }): State<Site>,
    Origin { site, .. }: Origin,
    Path((within, recording)): Path<(CollectionId, RecordingId)>,
) -> Result<Response, Refusal> {
    let interview = service.read(&Viewer::Visitor, &within, &recording, None, &Search::default()).await?;
    let (Reading { title, metadata, .. }, id) =
        (&interview.reading, format!("{site}{}", links::iiif(&within, Some(&recording))));
    let (canvas_id, rights) = (format!("{id}/canvas"), metadata.facts(Facts::Rights));
    // IIIF takes only these two registries' addresses, and as they first were, without TLS.
    let mut addresses =
        rights.iter().filter(|it| links::is_web_address(it)).map(|it| it.replacen("https://", "http://", 1));
    let known = [
        "http://creativecommons.org/licenses/",
        "http://creativecommons.org/publicdomain/",
        "http://rightsstatements.org/vocab/",
    ];
    let fields = metadata.fields().iter().filter(|field| !field.name.eq_ignore_ascii_case("title"));
    Ok(send(json!({
        "id": id,
        "type": "Manifest",
        "label": label([title]),
        "summary": Some(metadata.facts(Facts::Summary)).filter(|it| !it.is_empty()).map(label),
        "metadata": fields.map(|field| json!({ "label": label([&field.name]), "value": label(&field.values) })).collect::<Vec<_>>(),
        "rights": addresses.find(|address| known.iter().any(|start| address.starts_with(start))),
        "requiredStatement": (!rights.is_empty()).then(|| json!({ "label": label(["Rights"]), "value": label(rights) })),
        "homepage": homepage(format!("{site}{}", links::recording(&within, &recording, None, "")), title),
        "partOf": [{ "id": format!("{site}{}", links::iiif(&within, None)), "type": "Collection" }],
        "items": [canvas(&interview, &site, &canvas_id)],
        "structures": ranges(&interview.reading, &canvas_id),
    })))
}
