//! Writes recordings and their descriptions.

mod editing;

pub(crate) use editing::Edited;
pub use editing::Edition;

use crate::{Result, database::Write, now, search::rows};
use model::{Metadata, RecordingId, Topic};
use sqlx::types::Json;

#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Description {
    pub metadata: Metadata,
    pub topics: Vec<Topic>,
}

/// Makes the recording if it is new, and changes its description. Returns its key, and whether anything
/// changed. The title is the field `title`, or else the id.
pub(crate) async fn revise(
    write: &mut Write,
    collection: i64,
    id: &RecordingId,
    change: impl FnOnce(&mut Description),
) -> Result<(i64, bool)> {
    let known: Option<(i64, Json<Metadata>, Json<Vec<Topic>>)> = sqlx::query_as(
        "SELECT r.key, d.metadata, d.topics FROM recording r JOIN description d ON d.key = r.description
         WHERE r.collection = ? AND r.id = ?",
    )
    .bind(collection)
    .bind(id.as_str())
    .fetch_optional(&mut **write)
    .await?;
    let known = known.map(|(key, Json(metadata), Json(topics))| (key, Description { metadata, topics }));
    let mut description = known.as_ref().map(|(_, old)| old.clone()).unwrap_or_default();
    change(&mut description);
    let recording = match known {
        Some((key, old)) if old == description => return Ok((key, false)),
        Some((key, _)) => key,
        None => {
            let insert = sqlx::query("INSERT INTO recording (collection, id) VALUES (?, ?)");
            insert.bind(collection).bind(id.as_str()).execute(&mut **write).await?.last_insert_rowid()
        }
    };
    add_description(write, (collection, recording), id, &description).await?;
    Ok((recording, true))
}

async fn add_description(
    write: &mut Write,
    (collection, recording): (i64, i64),
    id: &RecordingId,
    description: &Description,
) -> Result<()> {
    let Description { metadata, topics } = description;
    let title = match metadata.values("title") {
        [] => id.to_string(),
        pieces => pieces.join("; "),
    };
    let insert = sqlx::query("INSERT INTO description (recording, title, metadata, topics) VALUES (?, ?, ?, ?)");
    let insert = insert.bind(recording).bind(&title).bind(Json(metadata)).bind(Json(topics));
    let key = insert.execute(&mut **write).await?.last_insert_rowid();
    let adopt = sqlx::query("UPDATE recording SET description = ?, changed_at = ? WHERE key = ?");
    adopt.bind(key).bind(now()).bind(recording).execute(&mut **write).await?;
    rows::add(write, (collection, key), &title, description).await
}
