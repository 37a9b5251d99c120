//! Reads session logs.

use crate::{Error, Result, seals::Censor};
use model::QuestionId;
use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use sqlx::{SqliteConnection, types::Json};
use std::collections::HashMap;
use study::log::Detail;

#[derive(Debug, Deserialize)]
pub struct Event {
    pub(super) assignment: i64,
    pub(crate) key: i64,
    pub position: Option<u32>,
    pub kind: String,
    /// When the server took it, in Unix milliseconds.
    pub at: i64,
    pub id: String,
    pub(crate) json: Box<RawValue>,
}

impl Event {
    pub fn detail(&self) -> Result<Detail> {
        self.parsed()
    }

    fn parsed<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(self.json.get())
            .map_err(|error| Error::Fault(format!("event {} is damaged: {error}", self.id)))
    }
}

/// By HIT, and then as they arrived.
pub(crate) async fn of_hits(db: &mut SqliteConnection, hits: &[i64]) -> Result<Vec<Event>> {
    let events = sqlx::query_scalar(
        "SELECT json_group_array(json_array(assignment, key, position, kind, received_at, id, json(detail)))
         FROM event WHERE assignment IN (SELECT value FROM json_each(?))",
    );
    let Json::<Vec<Event>>(mut events) = events.bind(Json(hits)).fetch_one(db).await?;
    events.sort_unstable_by_key(|event| (event.assignment, event.key));
    Ok(events)
}

/// Masks what is sealed. Returns the places of those that changed.
pub(crate) fn censor(events: &mut [Event], censor: &Censor) -> Result<Vec<usize>> {
    let (mut questions, mut changed) = (HashMap::<_, QuestionId>::new(), Vec::new());
    for (at, event) in events.iter_mut().enumerate().filter(|(_, event)| censor.applies_to(event.assignment)) {
        let (trial, old) = ((event.assignment, event.position), event.parsed::<Value>()?);
        questions.extend(old["question"].as_str().and_then(|id| Some((trial, id.parse().ok()?))));
        let mut new = old.clone();
        censor.event(questions.get(&trial), &mut new);
        if new != old {
            event.json = serde_json::value::to_raw_value(&new).map_err(|error| Error::Fault(error.to_string()))?;
            changed.push(at);
        }
    }
    Ok(changed)
}
