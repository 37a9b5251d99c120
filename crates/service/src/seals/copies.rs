//! Copies of media with the sealed spans silenced. Each is named for its master and its spans, so one
//! that exists is right, and until it does the media is withheld.

use crate::{Error, Result, Service, Viewer, blocking, folder, media::StoredPart};
use formats::media;
use model::{CollectionId, Millis, RecordingId, Span};
use std::{collections::HashSet, fs, path::PathBuf};

/// Holds why a copy could not be made, so that it is not tried each minute.
const FAILED: &str = "failed";

/// Why a sealed recording's media is kept from all but librarians.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Withholding {
    #[error("The media is withheld while its sealed copy is being made.")]
    Preparing,
    #[error("The media is withheld, because a sealed copy could not be made: {0}.")]
    Failed(String),
    #[error(
        "The media is held at another site, and cannot be sealed from here. Its address is withheld, but that site \
         still gives it out whole: have it taken down there, and import the file."
    )]
    Elsewhere,
}

struct Wanted {
    master: PathBuf,
    copy: PathBuf,
    video: bool,
    /// From the part's own start.
    spans: Vec<Span>,
}

/// For each part, the seals that reach into it, from its own start. The last runs on for ever, since a stated
/// length may be short.
fn spans_within(parts: &[StoredPart], seals: &[Span]) -> Vec<Vec<Span>> {
    let within = |(at, part): (usize, &StoredPart)| {
        let next = parts.get(at + 1).map_or(Millis(u32::MAX), |next| next.offset);
        let whole = Span::new(part.offset, next.max(part.offset + part.duration.unwrap_or_default()));
        let own = seals.iter().filter(|seal| seal.overlaps(whole));
        let mut own: Vec<_> = own.map(|seal| Span::new(seal.start - part.offset, seal.end - part.offset)).collect();
        own.sort_by_key(|span| (span.start, span.end));
        own
    };
    parts.iter().enumerate().map(within).collect()
}

impl Service {
    fn wanted(&self, part: &StoredPart, spans: Vec<Span>) -> Option<Wanted> {
        let (file, video) = (part.file.as_ref().filter(|_| !spans.is_empty())?, part.is_video());
        let times: Vec<_> = spans.iter().map(|span| [span.start.0, span.end.0]).collect();
        let name = blake3::hash(format!("{file} {times:?}").as_bytes()).to_hex();
        let copy = self.folder.sealed().join(&name[..32]).with_extension(media::access_form(video).0);
        Some(Wanted { master: self.folder.media().join(file), copy, video, spans })
    }

    /// A recording's parts, with `path` set to what may be played under these seals.
    pub(crate) async fn parts_under(
        &self,
        recording: i64,
        seals: &[Span],
    ) -> Result<Result<Vec<StoredPart>, Withholding>> {
        let mut parts = self.stored_parts(recording).await?;
        let spans = spans_within(&parts, seals);
        for (part, spans) in parts.iter_mut().zip(spans).filter(|(_, spans)| !spans.is_empty()) {
            let Some(Wanted { copy, video, .. }) = self.wanted(part, spans) else {
                return Ok(Err(Withholding::Elsewhere));
            };
            if !copy.exists() {
                let failure = fs::read_to_string(copy.with_extension(FAILED));
                return Ok(Err(failure.map_or(Withholding::Preparing, Withholding::Failed)));
            }
            (part.path, part.media_type) = (Some(copy), media::access_form(video).1.into());
        }
        Ok(Ok(parts))
    }

    /// For one recording, or for all.
    async fn wanted_copies(&self, only: Option<i64>) -> Result<Vec<Wanted>> {
        let sealed = sqlx::query_scalar("SELECT DISTINCT recording FROM seal WHERE recording = coalesce(?, recording)");
        let mut wanted = Vec::new();
        for recording in sealed.bind(only).fetch_all(self.database.read()).await? {
            let seals: Vec<Span> = self.listed_seals(recording).await?.iter().map(|seal| seal.span).collect();
            let parts = self.stored_parts(recording).await?;
            let each = parts.iter().zip(spans_within(&parts, &seals));
            wanted.extend(each.filter_map(|(part, spans)| self.wanted(part, spans)));
        }
        Ok(wanted)
    }

    /// Makes each copy that is missing, one at a time, until none is.
    pub async fn make_sealed_copies(&self) -> Result<()> {
        let _turn = self.sealing_turn.lock().await;
        let _lock = self.folder.lock("sealing").await?;
        let is_due = |it: &Wanted| !it.copy.exists() && !it.copy.with_extension(FAILED).exists();
        while let Some(wanted) = self.wanted_copies(None).await?.into_iter().find(is_due) {
            let folder = self.folder.sealed();
            blocking(move || {
                folder::make_private(&folder)?;
                let unfinished = tempfile::NamedTempFile::new_in(&folder).map_err(Error::file(&folder))?;
                let made = match media::has_ffmpeg() {
                    true => media::make_sealed_copy(&wanted.master, wanted.video, &wanted.spans, unfinished.path())
                        .map_err(|problem| problem.cause.to_string()),
                    false => Err("ffmpeg is not installed on the server".into()),
                };
                let kept = match made {
                    Ok(()) => unfinished
                        .as_file()
                        .sync_all()
                        .and_then(|()| unfinished.persist(&wanted.copy).map(drop).map_err(Into::into)),
                    Err(why) => fs::write(wanted.copy.with_extension(FAILED), why),
                };
                kept.map_err(Error::file(&wanted.copy))
            })
            .await?;
        }
        self.sweep_sealed(true).await
    }

    /// The same, without waiting.
    pub fn start_sealed_copies(&self) {
        let service = self.clone();
        tokio::spawn(async move {
            if let Err(error) = service.make_sealed_copies().await {
                tracing::error!("a sealed copy could not be made: {error}");
            }
        });
    }

    pub(crate) async fn remove_unused_sealed_copies(&self) -> Result<()> {
        self.sweep_sealed(false).await
    }

    /// Only the holder of the lock knows that no `unfinished` copy is being written.
    async fn sweep_sealed(&self, unfinished: bool) -> Result<()> {
        let present: Vec<_> = fs::read_dir(self.folder.sealed()).into_iter().flatten().flatten().collect();
        let wanted = self.wanted_copies(None).await?;
        let wanted: HashSet<_> = wanted.iter().filter_map(|it| it.copy.file_stem()).collect();
        for path in present.iter().map(fs::DirEntry::path) {
            if (unfinished || path.extension().is_some()) && path.file_stem().is_none_or(|it| !wanted.contains(it)) {
                // One that is still being played on Windows stays until the next round.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    /// Has the recording's copies that failed tried again, the next time that copies are made.
    pub async fn retry_sealed_copies(
        &self,
        viewer: &Viewer,
        (collection, id): (&CollectionId, &RecordingId),
    ) -> Result<()> {
        let recording = self.holding(viewer, collection, id).await?.key;
        self.forget_failed_copies(Some(recording)).await
    }

    pub(crate) async fn forget_failed_copies(&self, only: Option<i64>) -> Result<()> {
        for failure in self.wanted_copies(only).await?.iter().map(|it| it.copy.with_extension(FAILED)) {
            if failure.exists() {
                fs::remove_file(&failure).map_err(Error::file(&failure))?;
            }
        }
        Ok(())
    }
}
