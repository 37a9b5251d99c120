//! Who changed what. An entry is written in the same transaction as its change.

use crate::{Result, Role, Service, Staff, Viewer, database::Write, now};
use model::{CollectionId, RecordingId};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

pub const HISTORY_PAGE: usize = 100;

pub(crate) struct Deed {
    collection: Option<i64>,
    recording: Option<i64>,
    text: String,
}

impl Deed {
    pub fn on_site(text: impl Into<String>) -> Self {
        Self { collection: None, recording: None, text: text.into() }
    }

    pub fn on_collection(key: i64, text: impl Into<String>) -> Self {
        Self { collection: Some(key), ..Self::on_site(text) }
    }

    pub fn on_recording(key: i64, text: impl Into<String>) -> Self {
        Self { recording: Some(key), ..Self::on_site(text) }
    }

    pub async fn note(self, write: &mut Write, staff: &Staff) -> Result<()> {
        insert(write, &[(now(), &staff.name, self.collection, self.recording, self.text)]).await
    }

    /// One for each recording.
    pub async fn each(write: &mut Write, staff: &Staff, deeds: impl Iterator<Item = (i64, String)>) -> Result<()> {
        let now = now();
        insert(write, &deeds.map(|(key, text)| (now, &*staff.name, None, Some(key), text)).collect::<Vec<_>>()).await
    }
}

/// When, who, the collection, the recording and what.
pub(crate) type Row<'a> = (i64, &'a str, Option<i64>, Option<i64>, String);

pub(crate) async fn insert(write: &mut Write, rows: &[Row<'_>]) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO history (made_at, actor, collection, recording, deed)
         SELECT value ->> 0, value ->> 1, coalesce(value ->> 2, (SELECT collection FROM recording r WHERE r.key = value ->> 3)),
             value ->> 3, value ->> 4 FROM json_each(?)",
    );
    insert.bind(Json(rows)).execute(&mut **write).await?;
    Ok(())
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Change {
    pub number: i64,
    /// Unix milliseconds.
    pub at: i64,
    pub actor: String,
    pub collection: Option<CollectionId>,
    pub recording: Option<RecordingId>,
    pub deed: String,
}

/// UTC, to the minute.
pub fn minute(at: i64) -> String {
    jiff::Timestamp::from_millisecond(at).unwrap_or_default().strftime("%F %R").to_string()
}

impl Service {
    /// A page of changes, newest first, from below the number `before`. Only an administrator sees those to accounts.
    pub async fn history(
        &self,
        viewer: &Viewer,
        collection: Option<&CollectionId>,
        recording: Option<&RecordingId>,
        before: Option<i64>,
    ) -> Result<Vec<Change>> {
        viewer.require(Role::Librarian)?;
        macro_rules! page {
            ($condition:literal) => {
                sqlx::query_scalar(concat!(
                    "SELECT json_object('number', h.key, 'at', made_at, 'actor', actor, 'collection', c.id, 'recording', r.id, 'deed', deed)
                     FROM history h LEFT JOIN collection c ON c.key = h.collection LEFT JOIN recording r ON r.key = h.recording
                     WHERE ", $condition, " AND h.key < ? ORDER BY h.key DESC LIMIT ?"
                ))
            };
        }
        let page = match (collection, recording) {
            (Some(within), Some(id)) => page!("h.recording = ?").bind(self.holding(viewer, within, id).await?.key),
            (Some(id), None) => page!("h.collection = ?").bind(self.collection(viewer, id).await?.key),
            (None, _) => page!("(? OR h.collection NOTNULL)").bind(viewer.has_role(Role::Administrator)),
        };
        let page = page.bind(before.unwrap_or(i64::MAX)).bind(HISTORY_PAGE as i64);
        let changes: Vec<Json<Change>> = page.fetch_all(self.database.read()).await?;
        Ok(changes.into_iter().map(|change| change.0).collect())
    }
}
