//! The utterances that have been handed to someone, and what came back.

use super::Chosen;
use crate::{Error, Result, Service, Viewer, collections::Collection, database::Write, now};
use model::{Millis, RecordingId, Span};
use selection::Reason;
use sqlx::types::Json;
use std::collections::HashMap;

/// Ten minutes of fast speech.
const MOST_CHARS: usize = 15_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type, serde::Serialize)]
#[sqlx(rename_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// On one person's screen.
    Held,
    /// With an outside service.
    Sent,
    /// Back in the pool, though what the service did with it can still be imported.
    Recalled,
    Done,
    Skipped,
}

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Utterance {
    /// Random, so that a clip's name tells an outside service nothing.
    pub id: String,
    #[sqlx(try_from = "String")]
    pub recording: RecordingId,
    pub(crate) recording_key: i64,
    pub channel: u8,
    start_ms: u32,
    end_ms: u32,
    lead_ms: u32,
    tail_ms: u32,
    pub state: State,
    /// Who has it, or had it last.
    pub person: String,
    pub batch: Option<i64>,
    /// What the recogniser wrote.
    pub heard: String,
    #[sqlx(json)]
    pub reasons: Vec<Reason>,
    /// What was said. Blank until it is done.
    pub text: String,
}

impl Utterance {
    pub fn span(&self) -> Span {
        Span::new(Millis(self.start_ms), Millis(self.end_ms))
    }

    /// What the transcriber hears.
    pub fn clip(&self) -> Span {
        Span::new(self.span().start - Millis(self.lead_ms), self.span().end + Millis(self.tail_ms))
    }
}

/// With single spaces.
pub(super) fn tidied(text: &str) -> Result<String> {
    if text.chars().count() > MOST_CHARS {
        return Err(Error::Invalid(format!("an utterance may have at most {MOST_CHARS} characters")));
    }
    Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// To a person, or with a `batch` to an outside service.
pub(super) async fn hand_out(write: &mut Write, chosen: &Chosen, person: &str, batch: Option<i64>) -> Result<()> {
    let Chosen { span, clip, words, .. } = chosen;
    sqlx::query(
        "INSERT INTO utterance (id, recording, channel, start_ms, end_ms, lead_ms, tail_ms, state, person, batch, heard,
             reasons, changed_at) VALUES ('clip-' || lower(hex(randomblob(8))), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )
    .bind(chosen.key)
    .bind(chosen.channel)
    .bind(span.start.0)
    .bind(span.end.0)
    .bind((span.start - clip.start).0)
    .bind((clip.end - span.end).0)
    .bind(if batch.is_some() { State::Sent } else { State::Held })
    .bind(person)
    .bind(batch)
    .bind(&chosen.text)
    .bind(Json(&words[..words.len().min(8)]))
    .bind(now())
    .execute(&mut **write)
    .await?;
    Ok(())
}

impl Service {
    /// The least recently changed first. Any that a seal now touches is left out.
    pub async fn utterances(&self, viewer: &Viewer, collection: &Collection) -> Result<Vec<Utterance>> {
        let materials = self.materials(viewer, collection, None).await?;
        let materials: HashMap<i64, _> = materials.iter().map(|material| (material.key, material)).collect();
        let all = sqlx::query_as(
            "SELECT u.id, r.id AS recording, r.key AS recording_key, channel, start_ms, end_ms, lead_ms, tail_ms, state,
                 person, batch, heard, reasons, text
             FROM utterance u JOIN recording r ON r.key = u.recording WHERE r.collection = ? ORDER BY u.changed_at, u.key",
        );
        let mut all: Vec<Utterance> = all.bind(collection.key).fetch_all(self.database.read()).await?;
        all.retain(|it| materials.get(&it.recording_key).is_some_and(|material| material.allows(Some(it.span()))));
        Ok(all)
    }
}
