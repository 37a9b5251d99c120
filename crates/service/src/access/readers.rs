//! Links that let one approved reader into one recording for a time. Seals and takedowns still apply.

use super::Audience;
use crate::{
    Error, Result, Role, Service, Viewer,
    accounts::{digest, new_secret},
    history::Deed,
    media::MediaFile,
    now,
    reading::Interview,
    scope::{Scope, ScopeKey},
};
use model::{CollectionId, RecordingId, search::Search};
use std::sync::Arc;

pub const LONGEST_LINK_DAYS: u32 = 365;

#[derive(Debug, Clone)]
pub struct NewReaderLink {
    pub reader: String,
    pub days: u32,
    pub transcript: bool,
    pub media: bool,
}

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct ReaderLink {
    pub number: i64,
    pub reader: String,
    pub transcript: bool,
    pub media: bool,
    /// UTC, to the minute.
    pub expires: String,
}

fn address(secret: &str) -> String {
    format!("/shared/{secret}")
}

impl Service {
    /// Returns its path, which cannot be had again.
    pub async fn make_reader_link(
        &self,
        viewer: &Viewer,
        (collection, id): (&CollectionId, &RecordingId),
        NewReaderLink { reader, days, transcript, media }: NewReaderLink,
    ) -> Result<String> {
        let staff = viewer.require(Role::Librarian)?;
        let (recording, reader) = (self.holding(viewer, collection, id).await?.key, reader.trim());
        if reader.is_empty() || !(1..=LONGEST_LINK_DAYS).contains(&days) || !(transcript || media) {
            return Err(Error::Invalid(format!(
                "a link needs the reader's name, from 1 to {LONGEST_LINK_DAYS} days, and the transcript or the media"
            )));
        }
        let secret = new_secret();
        let mut write = self.database.write().await?;
        sqlx::query(
            "INSERT INTO reader_link (digest, recording, reader, transcript, media, expires_at) VALUES (?, ?, ?, ?, ?, ?)",
        )
        .bind(digest(&secret))
        .bind(recording)
        .bind(reader)
        .bind(transcript)
        .bind(media)
        .bind(now() + i64::from(days) * 86_400_000)
        .execute(&mut *write)
        .await?;
        let lasting = model::search::counted(days.into(), "day");
        Deed::on_recording(recording, format!("Made a link for {reader}, for {lasting}."))
            .note(&mut write, staff)
            .await?;
        write.commit().await?;
        Ok(address(&secret))
    }

    /// Those that have not expired.
    pub async fn reader_links(
        &self,
        viewer: &Viewer,
        (collection, id): (&CollectionId, &RecordingId),
    ) -> Result<Vec<ReaderLink>> {
        let links = sqlx::query_as(
            "SELECT key AS number, reader, transcript, media, strftime('%F %R', expires_at / 1000, 'unixepoch') AS expires
             FROM reader_link WHERE recording = ? AND expires_at > ? ORDER BY key",
        );
        let recording = self.holding(viewer, collection, id).await?.key;
        Ok(links.bind(recording).bind(now()).fetch_all(self.database.read()).await?)
    }

    pub async fn revoke_reader_link(
        &self,
        viewer: &Viewer,
        (collection, id): (&CollectionId, &RecordingId),
        number: i64,
    ) -> Result<()> {
        let staff = viewer.require(Role::Librarian)?;
        let recording = self.holding(viewer, collection, id).await?.key;
        let mut write = self.database.write().await?;
        let delete = sqlx::query_scalar("DELETE FROM reader_link WHERE key = ? AND recording = ? RETURNING reader");
        let reader: Option<String> = delete.bind(number).bind(recording).fetch_optional(&mut *write).await?;
        if let Some(reader) = reader {
            Deed::on_recording(recording, format!("Revoked the link for {reader}.")).note(&mut write, staff).await?;
        }
        write.commit().await
    }

    /// A scope of that one recording, in the first public layer that has it.
    async fn shared_scope(&self, secret: &str) -> Result<Arc<Scope>> {
        let gone =
            || Error::NotFound("this link has expired or has been withdrawn; ask the archive for a new one".into());
        let link = sqlx::query_as(
            "SELECT r.key, r.collection, l.transcript, l.media FROM reader_link l JOIN recording r ON r.key = l.recording
             WHERE l.digest = ? AND l.expires_at > ?",
        );
        let link = link.bind(digest(secret)).bind(now()).fetch_optional(self.database.read()).await?;
        let (recording, key, transcript, media): (i64, i64, bool, bool) = link.ok_or_else(gone)?;
        let (catalog, audience) = (self.catalog().await?, Audience::Reader { recording, transcript, media });
        let collection = catalog.seen_by(audience).iter().find(|it| it.key == key).ok_or_else(gone)?;
        let layer = self.layers_holding(collection, recording).await?.first().map(|layer| layer.key);
        let scope = self.scope(&catalog, &ScopeKey::Current { audience, layers: vec![(key, layer)] }).await?;
        Some(scope).filter(|scope| !scope.entries.is_empty()).ok_or_else(gone)
    }

    pub async fn read_shared(&self, secret: &str, search: &Search) -> Result<Interview> {
        let scope = self.shared_scope(secret).await?;
        self.interview(&scope, &scope.entries[0].id, search, &address(secret)).await
    }

    pub async fn shared_media(&self, secret: &str, id: &RecordingId, part: u32) -> Result<MediaFile> {
        self.media_in_scope(&*self.shared_scope(secret).await?, id, part).await
    }
}
