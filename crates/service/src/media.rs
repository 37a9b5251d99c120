//! Finds the file behind a part, for those who may hear it.

use crate::{Error, Result, Service, Viewer, access::Audience, scope::Scope, search::Target};
use model::{CollectionId, Millis, RecordingId};
use std::path::PathBuf;

#[derive(PartialEq, Eq)]
pub struct MediaFile {
    pub path: PathBuf,
    pub media_type: String,
}

/// A master that is held here, for the recogniser to read.
#[derive(Debug, Clone)]
pub struct PartFile {
    pub number: u32,
    pub offset: Millis,
    pub path: PathBuf,
}

pub(crate) struct StoredPart {
    pub number: u32,
    pub offset: Millis,
    pub duration: Option<Millis>,
    /// The master's name in the media folder.
    pub file: Option<String>,
    /// What is played: the master, or a sealed copy.
    pub path: Option<PathBuf>,
    pub url: Option<String>,
    pub media_type: String,
}

impl StoredPart {
    pub fn is_video(&self) -> bool {
        self.media_type.starts_with("video/")
    }
}

impl Service {
    pub(crate) async fn stored_parts(&self, recording: i64) -> Result<Vec<StoredPart>> {
        type Row = (u32, u32, Option<u32>, Option<String>, Option<String>, String);
        let rows = sqlx::query_as(
            "SELECT number, offset_ms, duration_ms, file, url, media_type FROM part WHERE recording = ? ORDER BY number",
        );
        let part = |(number, offset, duration, file, url, media_type): Row| {
            let path = file.as_ref().map(|file| self.folder.media().join(file));
            StoredPart { number, offset: Millis(offset), duration: duration.map(Millis), file, path, url, media_type }
        };
        Ok(rows.bind(recording).fetch_all(self.database.read()).await?.into_iter().map(part).collect())
    }

    pub(crate) async fn part_files(&self, recording: i64) -> Result<Vec<PartFile>> {
        let held = |part: StoredPart| Some(PartFile { number: part.number, offset: part.offset, path: part.path? });
        Ok(self.stored_parts(recording).await?.into_iter().filter_map(held).collect())
    }

    /// A librarian is given the master, unless they ask for it `as_others` hear it.
    pub async fn media(
        &self,
        viewer: &Viewer,
        collection: &CollectionId,
        id: &RecordingId,
        part: u32,
        as_others: bool,
    ) -> Result<MediaFile> {
        let target = Target { collection: Some(collection.clone()), layer: None };
        let audience = match Audience::of(viewer) {
            Audience::Librarians if as_others => Audience::Researchers,
            own => own,
        };
        self.media_in_scope(&*self.scope_for(&*self.catalog().await?, viewer, audience, &target).await?, id, part).await
    }

    pub(crate) async fn media_in_scope(&self, scope: &Scope, id: &RecordingId, number: u32) -> Result<MediaFile> {
        let entry = &scope.entries[scope.find(id)?];
        let parts = self.parts_under(entry.recording, entry.seals()).await?.unwrap_or_default();
        let part = parts.into_iter().find(|part| entry.sight.media && part.number == number);
        let file = part.and_then(|part| Some(MediaFile { path: part.path?, media_type: part.media_type }));
        file.ok_or_else(|| Error::NotFound(format!("recording \"{id}\" has no part {number}")))
    }
}
