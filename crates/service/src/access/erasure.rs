//! Erases a recording for good, with all its revisions and all that was derived from them.

use super::{AccessChange, Shelf};
use crate::{Error, Result, Role, Service, Viewer, history::Deed, search::rows};
use model::{CollectionId, RecordingId};
use sqlx::types::Json;
use std::collections::HashSet;

impl Service {
    /// Those that have not been imported again since.
    pub(crate) async fn erased(&self, collection: &CollectionId) -> Result<HashSet<RecordingId>> {
        let ids = sqlx::query_scalar(
            "SELECT json_group_array(e.id) FROM erased e JOIN collection c ON c.key = e.collection
             WHERE c.id = ? AND NOT EXISTS (SELECT 1 FROM recording r WHERE (r.collection, r.id) = (e.collection, e.id))",
        );
        let Json(ids) = ids.bind(collection.as_str()).fetch_one(self.database.read()).await?;
        Ok(ids)
    }

    /// The history keeps only that it was erased. Backups made earlier still hold it.
    pub async fn erase(&self, viewer: &Viewer, collection: &CollectionId, id: &RecordingId) -> Result<()> {
        self.erase_each(viewer, collection, vec![id.clone()]).await
    }

    /// With all its recordings, its layers and its history.
    pub async fn erase_collection(&self, viewer: &Viewer, id: &CollectionId) -> Result<()> {
        let staff = viewer.require(Role::Librarian)?;
        let key = self.collection(viewer, id).await?.key;
        if let Some(study) = self.catalog().await?.studies.iter().find(|study| &study.design.collection == id) {
            return Err(Error::Conflict(format!(
                "study \"{}\" was run on this collection, so it must stay; its recordings can be erased one by one",
                study.design.id
            )));
        }
        let all = self.holdings(viewer, id, &Shelf::default()).await?.recordings;
        self.erase_each(viewer, id, all.into_iter().map(|holding| holding.id).collect()).await?;
        let mut write = self.database.write().await?;
        let busy = sqlx::query(
            "SELECT 1 FROM recording WHERE collection = ?1 UNION SELECT 1 FROM study WHERE collection = ?1",
        );
        if busy.bind(key).fetch_optional(&mut *write).await?.is_some() {
            return Err(Error::Conflict(
                "its recordings are erased, but someone has used the collection meanwhile".into(),
            ));
        }
        sqlx::query(
            "UPDATE collection SET primary_layer = NULL WHERE key = ?1;
             DELETE FROM layer WHERE collection = ?1;
             DELETE FROM field WHERE collection = ?1;
             DELETE FROM history WHERE collection = ?1;
             DELETE FROM search_tally WHERE collection = (SELECT id FROM collection WHERE key = ?1);
             DELETE FROM collection WHERE key = ?1",
        )
        .bind(key)
        .execute(&mut *write)
        .await?;
        Deed::on_site(format!("Erased the collection \"{id}\".")).note(&mut write, staff).await?;
        write.commit().await
    }

    async fn erase_each(&self, viewer: &Viewer, collection: &CollectionId, ids: Vec<RecordingId>) -> Result<()> {
        let take_down = AccessChange { taken_down: Some(true), ..AccessChange::default() };
        self.change_access(viewer, collection, Some(&ids), take_down).await?;
        // It must finish even if the browser stops waiting.
        let (service, viewer, collection) = (self.clone(), viewer.clone(), collection.clone());
        let erase = async move {
            let _no_import = service.folder.lock("import").await?;
            for id in &ids {
                service.erase_rows(&viewer, &collection, id).await?;
            }
            let mut write = service.database.write().await?;
            rows::purge(&mut write).await?;
            write.commit().await?;
            service.remove_unused_media().await?;
            service.remove_unused_sealed_copies().await?;
            service.index_pending().await?;
            service.database.empty_log().await
        };
        tokio::spawn(erase).await?
    }

    async fn erase_rows(&self, viewer: &Viewer, collection: &CollectionId, id: &RecordingId) -> Result<()> {
        let staff = viewer.require(Role::Librarian)?;
        let recording = self.holding(viewer, collection, id).await?.key;
        let collection = self.collection(viewer, collection).await?.key;
        self.strike_from_logs(recording).await?;
        self.remove_heard(recording).await?;

        let _no_indexing = self.folder.lock("index").await?;
        let mut write = self.database.write().await?;
        rows::delete(&mut write, recording).await?;
        // A file's other revisions are indexed afresh afterwards.
        sqlx::query(
            "DELETE FROM index_file WHERE key IN (SELECT index_file FROM revision WHERE recording = ?1);
             DELETE FROM pinned_transcript WHERE recording = ?1;
             DELETE FROM pinned_recording WHERE recording = ?1;
             DELETE FROM transcript WHERE recording = ?1;
             DELETE FROM revision_body WHERE revision IN (SELECT key FROM revision WHERE recording = ?1);
             DELETE FROM revision WHERE recording = ?1;
             DELETE FROM part WHERE recording = ?1;
             UPDATE recording SET description = NULL WHERE key = ?1;
             DELETE FROM description WHERE recording = ?1;
             INSERT OR IGNORE INTO erased SELECT collection, id FROM recording WHERE key = ?1;
             DELETE FROM recording WHERE key = ?1",
        )
        .bind(recording)
        .execute(&mut *write)
        .await?;
        Deed::on_collection(collection, format!("Erased the recording \"{id}\".")).note(&mut write, staff).await?;
        write.commit().await
    }
}
