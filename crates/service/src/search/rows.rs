//! The full-text table has a row for each title, field and index entry, so that a match in one that the
//! viewer may not see can be passed over.

use crate::{Result, database::Write, recordings::Description};
use sqlx::types::Json;

/// Parts values, so that no phrase runs from one into the next.
const BETWEEN_VALUES: &str = " ¶ ";

/// A rowid is the description's key above these many bits. Below is 0 for the title, a field's key, or
/// [`TOPIC`] plus the place of an index entry.
const ITEM_BITS: u32 = 32;
const TOPIC: i64 = 1 << 31;

pub(super) enum Item {
    Title,
    Field(i64),
    Topic(usize),
}

/// The description's key, and which of its rows this is.
pub(super) fn read(rowid: i64) -> (i64, Item) {
    let item = match rowid % (1 << ITEM_BITS) {
        0 => Item::Title,
        key @ ..TOPIC => Item::Field(key),
        topic => Item::Topic((topic - TOPIC) as usize),
    };
    (rowid >> ITEM_BITS, item)
}

fn tokens<'a>(values: impl IntoIterator<Item = &'a String>) -> String {
    values.into_iter().map(|value| text::words(value).join(" ")).collect::<Vec<_>>().join(BETWEEN_VALUES)
}

/// Also notes any field that is new to the collection.
pub(crate) async fn add(
    write: &mut Write,
    (collection, key): (i64, i64),
    title: &String,
    Description { metadata, topics }: &Description,
) -> Result<()> {
    let fields = metadata.fields().iter().filter(|field| !field.name.eq_ignore_ascii_case("title"));
    let fields: Vec<_> = fields.map(|field| (&field.name, tokens(&field.values))).collect();
    let topics = topics.iter().map(|it| tokens([&it.title, &it.synopsis].into_iter().chain(&it.keywords)));
    let others: Vec<_> = [(0, tokens([title]))].into_iter().chain((TOPIC..).zip(topics)).collect();
    if !fields.is_empty() {
        let note =
            sqlx::query("INSERT OR IGNORE INTO field (collection, name) SELECT ?, value ->> 0 FROM json_each(?)");
        note.bind(collection).bind(Json(&fields)).execute(&mut **write).await?;
    }
    // FTS5 writes out what it holds whenever a rowid is lower than the last.
    sqlx::query(
        "INSERT INTO description_text (rowid, tokens) SELECT ? + item, tokens FROM (
             SELECT value ->> 0 AS item, value ->> 1 AS tokens FROM json_each(?) UNION ALL
             SELECT f.key, value ->> 1 FROM json_each(?) CROSS JOIN field f ON f.collection = ? AND f.name = value ->> 0
         ) ORDER BY item",
    )
    .bind(key << ITEM_BITS)
    .bind(Json(others))
    .bind(Json(&fields))
    .bind(collection)
    .execute(&mut **write)
    .await?;
    Ok(())
}

/// Those of all a recording's descriptions. Their words stay in the table's pages until [`purge`].
pub(crate) async fn delete(write: &mut Write, recording: i64) -> Result<()> {
    let keys = sqlx::query_scalar("SELECT key FROM description WHERE recording = ?").bind(recording);
    let keys: Vec<i64> = keys.fetch_all(&mut **write).await?;
    for key in keys {
        let delete = sqlx::query("DELETE FROM description_text WHERE rowid >= ? AND rowid < ?");
        delete.bind(key << ITEM_BITS).bind((key + 1) << ITEM_BITS).execute(&mut **write).await?;
    }
    Ok(())
}

pub(crate) async fn purge(write: &mut Write) -> Result<()> {
    sqlx::query("INSERT INTO description_text (description_text) VALUES ('optimize')").execute(&mut **write).await?;
    Ok(())
}
