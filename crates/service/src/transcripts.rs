//! Stores transcripts that were made here, and not read from files.

use crate::{
    Error, Result, Role, Service, Viewer,
    collections::{LayerKind, ensure_layer},
    revisions::NewRevision,
};
use model::{CollectionId, LayerName, RecordingId, Transcript};

impl Service {
    /// Makes a program's transcript the recording's current one in the layer, and indexes it. The
    /// layer is made if it is new. Returns whether anything changed.
    ///
    /// A layer of another kind is refused, as is a transcript that staff have corrected.
    pub async fn store_transcript(
        &self,
        viewer: &Viewer,
        collection: &CollectionId,
        layer: &LayerName,
        kind: LayerKind,
        id: &RecordingId,
        transcript: &Transcript,
    ) -> Result<bool> {
        let changed = self.store_unindexed(viewer, collection, layer, kind, id, transcript).await?;
        self.index_pending().await.map(|()| changed)
    }

    /// For one of many, which are then indexed together: each round of indexing looks at every revision.
    pub(crate) async fn store_unindexed(
        &self,
        viewer: &Viewer,
        collection: &CollectionId,
        layer: &LayerName,
        kind: LayerKind,
        id: &RecordingId,
        transcript: &Transcript,
    ) -> Result<bool> {
        // A researcher may simulate errors, which touches nothing that a librarian keeps.
        if !(kind == LayerKind::Simulated && viewer.has_role(Role::Researcher)) {
            viewer.require(Role::Librarian)?;
        }
        let revision = NewRevision::new(transcript);
        let mut write = self.database.write().await?;
        let find = sqlx::query_as(
            "SELECT c.key, r.key FROM collection c JOIN recording r ON r.collection = c.key WHERE (c.id, r.id) = (?, ?)",
        );
        let found = find.bind(collection.as_str()).bind(id.as_str()).fetch_optional(&mut *write).await?;
        let (collection, recording): (i64, i64) =
            found.ok_or_else(|| Error::Conflict(format!("\"{id}\" has been erased")))?;
        let key = ensure_layer(&mut write, collection, layer, kind).await?;
        let (held, corrected): (LayerKind, bool) = sqlx::query_as(
            "SELECT kind, EXISTS (SELECT 1 FROM revision WHERE (recording, layer, origin) = (?2, ?1, 'correction'))
             FROM layer WHERE key = ?1",
        )
        .bind(key)
        .bind(recording)
        .fetch_one(&mut *write)
        .await?;
        if held != kind {
            return Err(Error::Conflict(format!("layer \"{layer}\" is {held}, not {kind}; choose another name")));
        }
        if corrected {
            return Err(Error::Conflict(format!(
                "staff have corrected \"{id}\" in layer \"{layer}\"; choose another layer"
            )));
        }
        let changed = revision.store(&mut write, key, recording).await?;
        write.commit().await?;
        Ok(changed)
    }
}
