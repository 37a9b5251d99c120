//! Seals: spans of a recording that only librarians and administrators may see or hear.
//!
//! A seal changes no stored transcript and no master. It is applied at each reading: to scopes and
//! their views of the index, to whatever is derived through [`Service::seals_of`], to media through
//! sealed copies, and to what workers typed through a [`Censor`].

mod censor;
mod copies;

pub(crate) use censor::Censor;
pub use copies::Withholding;

use crate::{Error, Result, Role, Service, Viewer, database::Write, history::Deed, now};
use model::{CollectionId, LayerName, Millis, RecordingId, Span, sealing, stored};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use std::collections::HashMap;

pub const MOST_SEALS: usize = 200;

/// All of a recording.
pub(crate) const EVERYTHING: Span = Span { start: Millis::ZERO, end: Millis(u32::MAX) };

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Seal {
    #[serde(default)]
    pub number: i64,
    #[serde(flatten)]
    pub span: Span,
    pub reason: String,
    pub made_by: String,
    /// Unix milliseconds.
    pub made_at: i64,
}

/// A recording's seals, and what they now keep from others.
#[derive(Debug, Clone, Serialize)]
pub struct Sealing {
    /// By time.
    pub seals: Vec<Seal>,
    /// Its media or times have changed, so it is withheld until the seals are confirmed.
    pub unconfirmed: bool,
    pub media: Option<Withholding>,
    /// They have no times by which to place a seal, so they are withheld whole.
    pub untimed_layers: Vec<LayerName>,
}

/// A time that a person has typed. It needs a colon, since `4.05` or `12` may be meant as minutes or as seconds.
pub fn typed_time(text: &str) -> Result<Millis> {
    let time = formats::table::time(text).filter(|_| text.contains(':'));
    time.ok_or_else(|| Error::Invalid(format!("{:?} is not a time; write one as 4:05, 4:05.5 or 1:04:05", text.trim())))
}

impl Sealing {
    /// What a librarian must be told of what is withheld.
    pub fn notes(&self) -> Vec<String> {
        let untimed = |layer| format!("Layer {layer} has no times by which to place a seal, so it is withheld whole.");
        self.media.iter().map(ToString::to_string).chain(self.untimed_layers.iter().map(untimed)).collect()
    }
}

/// Tells harvesters to look again, since a seal can withhold a field.
async fn touch(write: &mut Write, recording: i64) -> Result<()> {
    sqlx::query("UPDATE recording SET changed_at = ? WHERE key = ?")
        .bind(now())
        .bind(recording)
        .execute(&mut **write)
        .await?;
    Ok(())
}

impl Seal {
    pub(crate) async fn insert(&self, write: &mut Write, recording: i64) -> Result<()> {
        sqlx::query(
            "INSERT INTO seal (recording, start_ms, end_ms, reason, made_by, made_at) VALUES (?, ?, ?, ?, ?, ?)",
        )
        .bind(recording)
        .bind(self.span.start.0)
        .bind(self.span.end.0)
        .bind(&self.reason)
        .bind(&self.made_by)
        .bind(self.made_at)
        .execute(&mut **write)
        .await?;
        Ok(())
    }
}

impl Service {
    /// By the recording's key, for those that have any: what nothing derived from it may use. That is all
    /// of one that is taken down, or whose seals are in doubt.
    pub(crate) async fn seals_of(&self, recordings: &[i64]) -> Result<HashMap<i64, Vec<Span>>> {
        let rows: Vec<(i64, bool, Option<u32>, Option<u32>)> = sqlx::query_as(
            "SELECT r.key, r.taken_down_at NOTNULL OR r.unconfirmed, s.start_ms, s.end_ms
             FROM recording r LEFT JOIN seal s ON s.recording = r.key
             WHERE r.key IN (SELECT value FROM json_each(?)) AND (r.taken_down_at NOTNULL OR r.unconfirmed OR s.key NOTNULL)",
        )
        .bind(Json(recordings))
        .fetch_all(self.database.read())
        .await?;
        let mut seals = HashMap::<_, Vec<_>>::new();
        for (recording, whole, start, end) in rows {
            let own = start.zip(end).filter(|_| !whole).map(|(start, end)| Span::new(Millis(start), Millis(end)));
            seals.entry(recording).or_default().push(own.unwrap_or(EVERYTHING));
        }
        Ok(seals)
    }

    pub(crate) async fn listed_seals(&self, recording: i64) -> Result<Vec<Seal>> {
        let seals = sqlx::query_scalar(
            "SELECT json_group_array(json_object('number', key, 'start', start_ms / 1000.0, 'end', end_ms / 1000.0,
                 'reason', reason, 'made_by', made_by, 'made_at', made_at) ORDER BY start_ms, key)
             FROM seal WHERE recording = ?",
        );
        let Json(seals) = seals.bind(recording).fetch_one(self.database.read()).await?;
        Ok(seals)
    }

    pub async fn sealing(&self, viewer: &Viewer, (collection, id): (&CollectionId, &RecordingId)) -> Result<Sealing> {
        let holding = self.holding(viewer, collection, id).await?;
        let seals = self.listed_seals(holding.key).await?;
        let spans: Vec<Span> = seals.iter().map(|seal| seal.span).collect();
        let untimed = sqlx::query_scalar(
            "SELECT json_group_array(l.name) FROM transcript t JOIN revision v ON v.key = t.revision JOIN layer l ON l.key = t.layer
             WHERE v.recording = ? AND v.end_ms IS NULL AND v.words > 0 AND ?",
        );
        let Json(untimed_layers) =
            untimed.bind(holding.key).bind(!seals.is_empty()).fetch_one(self.database.read()).await?;
        let media = self.parts_under(holding.key, &spans).await?.err();
        Ok(Sealing { seals, unconfirmed: holding.unconfirmed, media, untimed_layers })
    }

    /// The span that would seal these words of a layer, counted from 0, in both the text and the audio.
    pub async fn span_of_words(
        &self,
        viewer: &Viewer,
        (collection, id): (&CollectionId, &RecordingId),
        layer: Option<&LayerName>,
        [first, last]: [u32; 2],
    ) -> Result<Span> {
        let current = self.current(viewer, (collection, id), layer).await?;
        let transcript = stored::decode_visible(&self.revision_body(current.revision).await?)?;
        let spans = transcript.segments.iter().flat_map(|segment| {
            segment.words().iter().map(|word| sealing::judged_span(segment, word)).collect::<Vec<_>>()
        });
        let chosen: Option<Vec<Span>> = spans.take(last as usize + 1).skip(first as usize).collect();
        chosen.and_then(|spans| spans.into_iter().reduce(Span::cover)).ok_or_else(|| {
            Error::Invalid("those words have no times; listen for the passage, and type when it starts and ends".into())
        })
    }

    /// It applies at once. Media is withheld until [`Service::make_sealed_copies`] has made its copy.
    pub async fn seal(
        &self,
        viewer: &Viewer,
        (collection, id): (&CollectionId, &RecordingId),
        span: Span,
        reason: &str,
    ) -> Result<()> {
        let staff = viewer.require(Role::Librarian)?;
        let holding = self.holding(viewer, collection, id).await?;
        if span.end <= span.start {
            return Err(Error::Invalid("a seal must end after it starts".into()));
        }
        if holding.seals as usize >= MOST_SEALS {
            return Err(Error::Invalid(format!("a recording can have at most {MOST_SEALS} seals; join some of them")));
        }
        // A time typed as hours for minutes would seal nothing, and look as if it had.
        if let Some(end) = self.known_end(holding.key).await?.filter(|&end| span.start >= end) {
            return Err(Error::Invalid(format!(
                "the recording ends at {end}, before the seal starts at {}",
                span.start
            )));
        }
        let mut write = self.database.write().await?;
        let seal = Seal { number: 0, span, reason: reason.trim().into(), made_by: staff.name.clone(), made_at: now() };
        seal.insert(&mut write, holding.key).await?;
        touch(&mut write, holding.key).await?;
        Deed::on_recording(holding.key, format!("Sealed {} to {}.", span.start, span.end))
            .note(&mut write, staff)
            .await?;
        write.commit().await?;
        self.remove_heard(holding.key).await
    }

    async fn known_end(&self, recording: i64) -> Result<Option<Millis>> {
        let end = sqlx::query_scalar(
            "SELECT max(end) FROM (SELECT coalesce(offset_ms + duration_ms, 4294967295) AS end FROM part WHERE recording = ?1
                 UNION ALL SELECT end_ms FROM revision WHERE recording = ?1)",
        );
        let end: Option<u32> = end.bind(recording).fetch_one(self.database.read()).await?;
        Ok(end.map(Millis))
    }

    pub async fn unseal(
        &self,
        viewer: &Viewer,
        (collection, id): (&CollectionId, &RecordingId),
        number: i64,
    ) -> Result<()> {
        let staff = viewer.require(Role::Librarian)?;
        let recording = self.holding(viewer, collection, id).await?.key;
        let mut write = self.database.write().await?;
        let delete = sqlx::query_as("DELETE FROM seal WHERE key = ? AND recording = ? RETURNING start_ms, end_ms");
        let gone: Option<(u32, u32)> = delete.bind(number).bind(recording).fetch_optional(&mut *write).await?;
        let (start, end) = gone.ok_or_else(|| Error::NotFound(format!("\"{id}\" has no seal number {number}")))?;
        touch(&mut write, recording).await?;
        let deed = format!("Lifted the seal from {} to {}.", Millis(start), Millis(end));
        Deed::on_recording(recording, deed).note(&mut write, staff).await?;
        write.commit().await
    }

    /// Says that the seals lie where they should, after the media or the times have changed.
    pub async fn confirm_seals(&self, viewer: &Viewer, (collection, id): (&CollectionId, &RecordingId)) -> Result<()> {
        let staff = viewer.require(Role::Librarian)?;
        let holding = self.holding(viewer, collection, id).await?;
        if !holding.unconfirmed {
            return Ok(());
        }
        let mut write = self.database.write().await?;
        sqlx::query("UPDATE recording SET unconfirmed = 0 WHERE key = ?")
            .bind(holding.key)
            .execute(&mut *write)
            .await?;
        Deed::on_recording(holding.key, "Confirmed its seals.").note(&mut write, staff).await?;
        write.commit().await
    }
}
