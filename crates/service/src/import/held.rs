//! What a collection already holds, and what earlier imports noted about it.

use crate::{Result, Service};
use model::{CollectionId, Millis, RecordingId};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Held {
    pub parts: Vec<Part>,
    pub notes: Notes,
}

/// A row of `part`, with times in milliseconds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Part {
    pub offset: u32,
    pub duration: Option<u32>,
    pub file: Option<String>,
    pub url: Option<String>,
    pub media_type: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Notes {
    /// The other names that its files go by.
    pub names: Vec<String>,
    /// The fields that came from a sheet, which a transcript's own metadata does not override.
    pub sheet_fields: Vec<String>,
    /// Where the tapes of its transcripts were placed, if there are several.
    pub tapes: Vec<Millis>,
    /// The source of each part that is a file.
    pub masters: Vec<Master>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Master {
    pub origin: String,
    /// Its size and time, so that it is not read again. `None` while it lacks the access copy that it needs.
    pub stamp: Option<String>,
}

pub(crate) fn are_notes(value: &serde_json::Value) -> bool {
    Notes::deserialize(value).is_ok()
}

type Row = (String, Json<Vec<Part>>, Option<Json<Notes>>);

impl Service {
    pub(super) async fn held(&self, collection: &CollectionId) -> Result<BTreeMap<RecordingId, Held>> {
        let rows: Vec<Row> = sqlx::query_as(
            "SELECT r.id,
                 (SELECT json_group_array(json_object('offset', offset_ms, 'duration', duration_ms, 'file', file,
                      'url', url, 'media_type', media_type) ORDER BY number) FROM part WHERE recording = r.key),
                 r.import_notes
             FROM recording r JOIN collection c ON c.key = r.collection WHERE c.id = ?",
        )
        .bind(collection.as_str())
        .fetch_all(self.database.read())
        .await?;
        let held =
            |(id, Json(parts), notes): Row| Ok((id.parse()?, Held { parts, notes: notes.unwrap_or_default().0 }));
        rows.into_iter().map(held).collect()
    }
}
