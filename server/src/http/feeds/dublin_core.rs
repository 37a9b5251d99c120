//! A record as unqualified Dublin Core.

use super::xml::element;
use model::{Facts, links};
use service::harvest::Record;

pub const SCHEMA: &str = "http://www.openarchives.org/OAI/2.0/oai_dc.xsd";
pub const NAMESPACE: &str = "http://www.openarchives.org/OAI/2.0/oai_dc/";

const ELEMENTS: [(&str, Facts); 8] = [
    ("creator", Facts::Narrators),
    ("contributor", Facts::Interviewers),
    ("date", Facts::Date),
    ("subject", Facts::Subjects),
    ("coverage", Facts::Places),
    ("description", Facts::Summary),
    ("language", Facts::Language),
    ("rights", Facts::Rights),
];

/// A field with one of these names is taken at its word.
const SAME_NAMED: [&str; 6] = ["publisher", "type", "format", "identifier", "source", "relation"];

pub fn write(record: &Record, site: &str, keeper: &str) -> String {
    let page = format!("{site}{}", links::recording(&record.collection, &record.id, None, ""));
    let length = record.duration.map(|it| it.to_string()).unwrap_or_default();
    let own =
        [("title", &*record.title), ("identifier", &page), ("publisher", keeper), ("source", &record.collection_title)];
    let own = own.into_iter().chain([("type", if record.playable { "Sound" } else { "Text" }), ("format", &length)]);
    let mapped = ELEMENTS.iter().flat_map(|&(name, facts)| facts.names().map(move |field| (name, field)));
    let fields = mapped.chain(SAME_NAMED.map(|name| (name, name)));
    let values =
        fields.flat_map(|(name, field)| record.metadata.values(field).iter().map(move |value| (name, value.as_str())));
    let all = own.chain(values).filter(|(_, value)| !value.is_empty());
    format!(
        "<oai_dc:dc xmlns:oai_dc=\"{NAMESPACE}\" xmlns:dc=\"http://purl.org/dc/elements/1.1/\" \
         xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" xsi:schemaLocation=\"{NAMESPACE} {SCHEMA}\">{}</oai_dc:dc>",
        all.map(|(name, value)| element(&format!("dc:{name}"), value)).collect::<String>()
    )
}
