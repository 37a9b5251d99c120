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
use rewording::{Reworded, is_timed_by_word, reword};
use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::collections::HashSet;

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
    pub fate: Fate,
}

/// What someone else has done to an edit's segment meanwhile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Untouched,
    /// The edit stands at what has taken its place.
    Changed,
    /// The edit has no place.
    Removed,
}

pub(crate) struct Current {
    pub recording: i64,
    pub layer: Layer,
    pub revision: i64,
}

/// For each segment of `old`, its place in `new`.
fn places(old: &[Segment], new: &[Segment]) -> Vec<(usize, Fate)> {
    let each = steps(old, new).into_iter().flat_map(|step| {
        let fate = if matches!(step, DiffOp::Equal { .. }) { Fate::Untouched } else { Fate::Changed };
        (0..step.old_range().len())
            .map(move |nth| step.new_range().nth(nth).map_or((0, Fate::Removed), |place| (place, fate)))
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

/// The folded words of each stretch that is sealed, or of each that is not.
fn stretches(transcript: &Transcript, seals: &[Span], sealed: bool) -> Vec<Vec<String>> {
    let runs = sealing::runs(transcript.segments.clone(), seals).into_iter().filter(|run| run.sealed == sealed);
    runs.map(|run| text::words(run.segment.text())).collect()
}

/// Fails if words that were under a seal have been pasted outside it.
fn require_still_sealed(old: &Transcript, new: &Transcript, seals: &[Span]) -> Result<()> {
    const QUOTATION: usize = 4;
    let quotations = |transcript, sealed| -> HashSet<Vec<String>> {
        stretches(transcript, seals, sealed)
            .iter()
            .flat_map(|words| words.windows(QUOTATION))
            .map(<[_]>::to_vec)
            .collect()
    };
    let (secret, open) = (quotations(old, true), quotations(old, false));
    let moved = quotations(new, false).into_iter().find(|words| secret.contains(words) && !open.contains(words));
    moved.map_or(Ok(()), |words| {
        Err(Error::Invalid(format!(
            "nothing was saved: this would put the sealed words “{}” outside their seal",
            words.join(" ")
        )))
    })
}

fn apply(transcript: &mut Transcript, mut edits: Vec<Edit>, seals: &[Span]) -> Result<()> {
    let original = (!seals.is_empty()).then(|| Transcript::new(transcript.segments.clone()));
    edits.sort_by_key(|edit| edit.segment);
    edits.dedup_by_key(|edit| edit.segment);
    for neighbours in edits.chunk_by(|a, b| a.segment + 1 == b.segment).rev() {
        let places = neighbours[0].segment..neighbours[0].segment + neighbours.len();
        let old = transcript.segments.get(places.clone()).unwrap_or_default();
        let Reworded { segments, dropped } = reword(old, neighbours, seals);
        // The times of the pieces would be guesses, and a seal would then take only some of them.
        let is_sealed = |piece: &Segment| sealing::is_sealed(seals, piece.span);
        if segments
            .iter()
            .any(|pieces| pieces.len() > 1 && pieces.iter().any(is_sealed) && !pieces.iter().all(is_timed_by_word))
        {
            return Err(Error::Invalid(
                "a passage under a seal cannot be split unless each word has its own time".into(),
            ));
        }
        // The recogniser's other guesses at a word that a person has put right would be found as possible hits.
        transcript
            .alternatives
            .retain(|it| !dropped.iter().any(|&(channel, span)| it.channel == channel && span.overlaps(it.span)));
        transcript.segments.splice(places, segments.into_iter().flatten());
    }
    original.map_or(Ok(()), |old| require_still_sealed(&old, transcript, seals))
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
            let (segment, fate) = places[edit.segment];
            // The same form may be sent twice.
            let is_done =
                if fate == Fate::Removed { edit.text.trim().is_empty() } else { !edit.changes(&now.segments[segment]) };
            if edit.changes(old) && !is_done {
                rebased.push(Rebased { edit: Edit { segment, ..edit.clone() }, fate });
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
            if edits.iter().any(|edit| edit.fate != Fate::Untouched) {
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
