//! Erases a recording for good, with all its revisions and all that was derived from them.

use super::AccessChange;
use crate::{Result, Role, Service, Viewer, history::Deed, search::rows};
use model::{CollectionId, RecordingId};

impl Service {
    /// The history keeps only that it was erased. Backups made earlier still hold it.
    pub async fn erase(&self, viewer: &Viewer, collection: &CollectionId, id: &RecordingId) -> Result<()> {
        viewer.require(Role::Librarian)?;
        // It must finish even if the browser stops waiting.
        let (service, viewer, collection, id) = (self.clone(), viewer.clone(), collection.clone(), id.clone());
        tokio::spawn(async move { service.erase_now(&viewer, &collection, &id).await }).await?
    }

    async fn erase_now(&self, viewer: &Viewer, collection: &CollectionId, id: &RecordingId) -> Result<()> {
        let staff = viewer.require(Role::Librarian)?;
        let take_down = AccessChange { taken_down: Some(true), ..AccessChange::default() };
        self.change_access(viewer, collection, Some(std::slice::from_ref(id)), take_down).await?;
        let _no_import = self.folder.lock("import").await?;
        let recording = self.holding(viewer, collection, id).await?.key;
        let collection = self.collection(viewer, collection).await?.key;
        self.strike_from_logs(recording).await?;
        self.remove_heard(recording).await?;

        let no_indexing = self.folder.lock("index").await?;
        let mut write = self.database.write().await?;
        rows::delete(&mut write, recording).await?;
        // A file's other revisions are indexed afresh below.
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
             DELETE FROM recording WHERE key = ?1",
        )
        .bind(recording)
        .execute(&mut *write)
        .await?;
        Deed::on_collection(collection, format!("Erased the recording \"{id}\".")).note(&mut write, staff).await?;
        write.commit().await?;
        drop(no_indexing);

        self.remove_unused_media().await?;
        self.remove_unused_sealed_copies().await?;
        self.index_pending().await?;
        self.database.empty_log().await
    }
}
