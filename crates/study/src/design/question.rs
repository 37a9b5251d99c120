//! Questions with their keys, and the items of a questionnaire.

use model::{Millis, QuestionId, RecordingId, Span};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub id: QuestionId,
    #[serde(default)]
    pub text: String,
    /// In the pool of first questions. With no such pool, every question takes a turn as the first.
    #[serde(default)]
    pub control: bool,
    /// With none, `multi` if it has several answers.
    #[serde(rename = "kind")]
    pub stated_kind: Option<QuestionKind>,
    #[serde(default)]
    pub answers: Vec<KeyItem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestionKind {
    /// Any one of its answers will do, as when a thing is said in several places.
    Single,
    /// A full answer holds every one.
    Multi,
}

impl Question {
    pub fn kind(&self) -> QuestionKind {
        self.stated_kind.unwrap_or(if self.answers.len() > 1 { QuestionKind::Multi } else { QuestionKind::Single })
    }

    pub fn has_evidence_in(&self, recording: &RecordingId) -> bool {
        self.answers.iter().any(|item| &item.recording == recording)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyItem {
    /// Ways to write it. With none, citing the recording is the answer.
    #[serde(default)]
    pub accept: Vec<String>,
    /// Where the evidence is.
    pub recording: RecordingId,
    pub start: Option<Millis>,
    pub end: Option<Millis>,
}

impl KeyItem {
    /// Whether any of its recording's seals touches it.
    pub fn is_under(&self, seals: &[Span]) -> bool {
        model::sealing::is_sealed(seals, Some(self.span()))
    }

    /// A missing edge is the recording's own.
    pub fn span(&self) -> Span {
        Span::new(self.start.unwrap_or_default(), self.end.unwrap_or(Millis(u32::MAX)))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SurveyItem {
    pub id: QuestionId,
    pub text: String,
    /// With none, the worker writes freely.
    #[serde(default)]
    pub choices: Vec<String>,
}
