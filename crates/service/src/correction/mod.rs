//! Correcting a transcript and its speakers. Each saving is a new revision, so a study's pinned one stays as it is.

mod rewording;
mod versions;

pub use versions::{Difference, Version};

use crate::{
    Error, Result, Role, Service, Staff, Viewer, blocking,
    collections::Layer,
    history::Deed,
    revisions::{NewRevision, Origin},
};
use model::{CollectionId, LayerName, RecordingId, Segment, Span, Transcript, sealing, search::counted, stored};
use rewording::{is_timed_by_word, reword};
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// A transcript as it stands.
pub struct Proof {
    pub layer: Layer,
    /// A correction names the revision that it began from.
    pub revision: i64,
    pub segments: Vec<Segment>,
    pub seals: Vec<Span>,
}

#[derive(Debug, Clone, Default)]
pub struct Correction {
    pub base: i64,
    pub edits: Vec<Edit>,
    /// A speaker's old and new names, for the whole transcript.
    pub renaming: Option<[String; 2]>,
}

/// What a segment should say. One that changes nothing is passed over.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    /// Its place in the base revision.
    pub segment: usize,
    pub speaker: String,
    pub text: String,
}

impl Edit {
    fn speaker(&self) -> Option<&str> {
        Some(self.speaker.trim()).filter(|name| !name.is_empty())
    }

    fn changes(&self, segment: &Segment) -> bool {
        self.speaker() != segment.speaker.as_deref().map(str::trim) || self.text.trim() != segment.text()
    }
}

pub enum Corrected {
    Saved {
        /// Someone else's changes to other passages came first, and were kept.
        merged: bool,
    },
    Unchanged,
    /// Nothing was saved, because someone else has changed these very segments.
    Clashed,
}

/// An edit that changes something, renumbered for the current revision.
pub struct Rebased {
    pub edit: Edit,
    /// Someone else has changed its segment, and it stands where that was.
    pub clashes: bool,
}

pub(crate) struct Current {
    pub recording: i64,
    pub layer: Layer,
    pub revision: i64,
}

/// For each segment of `old`: its place in `new` if it is unchanged, and otherwise where it was.
fn places(old: &[Segment], new: &[Segment]) -> Vec<Result<usize, usize>> {
    let each = steps(old, new).into_iter().flat_map(|step| {
        let (kept, first) = (matches!(step, DiffOp::Equal { .. }), step.new_range().start);
        let last = step.new_range().end.max(first + 1) - 1;
        (0..step.old_range().len()).map(move |nth| if kept { Ok(first + nth) } else { Err((first + nth).min(last)) })
    });
    each.collect()
}

/// Segments are the same if a reader would see no difference.
fn steps(old: &[Segment], new: &[Segment]) -> Vec<DiffOp> {
    fn seen(segments: &[Segment]) -> Vec<(&str, Option<&str>)> {
        segments.iter().map(|segment| (segment.text(), segment.speaker.as_deref())).collect()
    }
    capture_diff_slices(Algorithm::Patience, &seen(old), &seen(new))
}

fn apply(transcript: &mut Transcript, mut edits: Vec<Edit>, seals: &[Span]) -> Result<()> {
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.segment));
    edits.dedup_by_key(|edit| edit.segment);
    for edit in edits {
        let old = &transcript.segments[edit.segment];
        let new = reword(old, edit.speaker(), &edit.text);
        // The times of the pieces would be guesses, and a seal would then take only some of them.
        if new.segments.len() > 1 && sealing::is_sealed(seals, old.span) && !new.segments.iter().all(is_timed_by_word) {
            return Err(Error::Invalid(
                "a passage under a seal cannot be split unless each word has its own time".into(),
            ));
        }
        // The recogniser's other guesses at a word that a person has put right would be found as possible hits.
        let channel = old.channel;
        transcript
            .alternatives
            .retain(|it| it.channel != channel || !new.dropped.iter().any(|span| span.overlaps(it.span)));
        transcript.segments.splice(edit.segment..=edit.segment, new.segments);
    }
    Ok(())
}

impl Service {
    /// With no `layer`, the first that has the recording.
    pub(crate) async fn current(
        &self,
        viewer: &Viewer,
        (collection, id): (&CollectionId, &RecordingId),
        layer: Option<&LayerName>,
    ) -> Result<Current> {
        let recording = self.holding(viewer, collection, id).await?.key;
        let layers = self.layers_holding(&self.collection(viewer, collection).await?, recording).await?;
        let none =
            || Error::NotFound(format!("there is no such transcript of \"{id}\"; import or transcribe one first"));
        let layer = layers.into_iter().find(|it| layer.is_none_or(|name| &it.name == name)).ok_or_else(none)?;
        let revision = sqlx::query_scalar("SELECT revision FROM transcript WHERE layer = ? AND recording = ?");
        let revision = revision.bind(layer.key).bind(recording).fetch_optional(self.database.read()).await?;
        Ok(Current { recording, layer, revision: revision.ok_or_else(none)? })
    }

    /// One of the revisions of the same transcript as `current`.
    async fn revision_of(&self, current: &Current, revision: i64) -> Result<Transcript> {
        let own = sqlx::query("SELECT 1 FROM revision WHERE (key, recording, layer) = (?, ?, ?)");
        let own = own.bind(revision).bind(current.recording).bind(current.layer.key);
        own.fetch_optional(self.database.read())
            .await?
            .ok_or_else(|| Error::NotFound("this transcript has no such version".into()))?;
        let body = self.revision_body(revision).await?;
        blocking(move || Ok(stored::decode(&body)?)).await
    }

    pub async fn proof(
        &self,
        viewer: &Viewer,
        name: (&CollectionId, &RecordingId),
        layer: Option<&LayerName>,
    ) -> Result<Proof> {
        let Current { recording, layer, revision } = self.current(viewer, name, layer).await?;
        let segments = stored::decode_visible(&self.revision_body(revision).await?)?.segments;
        let seals = self.listed_seals(recording).await?.iter().map(|seal| seal.span).collect();
        Ok(Proof { layer, revision, segments, seals })
    }

    /// For showing again what could not be saved.
    pub async fn rebase(
        &self,
        viewer: &Viewer,
        name: (&CollectionId, &RecordingId),
        layer: &LayerName,
        correction: &Correction,
    ) -> Result<Vec<Rebased>> {
        let current = self.current(viewer, name, Some(layer)).await?;
        self.rebased(&current, &self.revision_of(&current, current.revision).await?, correction).await
    }

    /// `now` is the current revision.
    async fn rebased(&self, current: &Current, now: &Transcript, correction: &Correction) -> Result<Vec<Rebased>> {
        let older = if current.revision == correction.base {
            None
        } else {
            Some(self.revision_of(current, correction.base).await?)
        };
        let base = &older.as_ref().unwrap_or(now).segments;
        let (places, mut rebased) = (places(base, &now.segments), Vec::new());
        for edit in &correction.edits {
            let old = base
                .get(edit.segment)
                .ok_or_else(|| Error::Invalid("the form names a passage that is not there".into()))?;
            let (Ok(segment) | Err(segment)) = places[edit.segment];
            // The same form may be sent twice.
            if edit.changes(old) && now.segments.get(segment).is_none_or(|now| edit.changes(now)) {
                let segment = segment.min(now.segments.len().saturating_sub(1));
                rebased
                    .push(Rebased { edit: Edit { segment, ..edit.clone() }, clashes: places[edit.segment].is_err() });
            }
        }
        Ok(rebased)
    }

    /// Search has the new words by the time that this returns.
    pub async fn correct(
        &self,
        viewer: &Viewer,
        name: (&CollectionId, &RecordingId),
        layer: &LayerName,
        correction: &Correction,
    ) -> Result<Corrected> {
        let staff = viewer.require(Role::Librarian)?;
        loop {
            let current = self.current(viewer, name, Some(layer)).await?;
            let mut transcript = self.revision_of(&current, current.revision).await?;
            let edits = self.rebased(&current, &transcript, correction).await?;
            if edits.iter().any(|edit| edit.clashes) {
                return Ok(Corrected::Clashed);
            }
            let (merged, clear): (_, Vec<Edit>) =
                (current.revision != correction.base, edits.into_iter().map(|it| it.edit).collect());
            let mut deed = match clear.len() as u64 {
                0 => String::new(),
                count => format!("Corrected {} in layer {layer}. ", counted(count, "passage")),
            };
            let seals: Vec<Span> = self.listed_seals(current.recording).await?.iter().map(|seal| seal.span).collect();
            apply(&mut transcript, clear, &seals)?;
            if let Some([old, new]) = &correction.renaming {
                let own = transcript.segments.iter_mut().filter(|it| it.speaker.as_deref() == Some(old));
                own.for_each(|segment| segment.speaker = Some(new.trim().to_owned()).filter(|name| !name.is_empty()));
                deed += &format!("Renamed the speaker {old} to {} in layer {layer}.", new.trim());
            }
            match self.supersede(staff, &current, &transcript, deed.trim(), false).await? {
                Some(true) => return Ok(Corrected::Saved { merged }),
                Some(false) => return Ok(Corrected::Unchanged),
                None => {}
            }
        }
    }

    /// Whether anything changed, or `None` if `current` no longer is. `retimed` puts any seals in doubt.
    async fn supersede(
        &self,
        staff: &Staff,
        current: &Current,
        new: &Transcript,
        deed: &str,
        retimed: bool,
    ) -> Result<Option<bool>> {
        let revision = NewRevision::new(new).from(Origin::Correction, Some(staff.name.clone()));
        let mut write = self.database.write().await?;
        let still = sqlx::query("SELECT 1 FROM transcript WHERE revision = ?").bind(current.revision);
        if still.fetch_optional(&mut *write).await?.is_none() {
            return Ok(None);
        }
        if !revision.store(&mut write, current.layer.key, current.recording).await? {
            return Ok(Some(false));
        }
        let doubt = sqlx::query(
            "UPDATE recording SET unconfirmed = 1 WHERE ? AND key = ? AND key IN (SELECT recording FROM seal)",
        );
        doubt.bind(retimed).bind(current.recording).execute(&mut *write).await?;
        Deed::on_recording(current.recording, deed).note(&mut write, staff).await?;
        write.commit().await?;
        self.index_pending().await.map(|()| Some(true))
    }
}
