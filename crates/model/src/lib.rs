//! The words of the glossary as types, and what travels between server and browser. This crate is
//! also compiled for the browser.

pub mod assignment;
pub mod links;
mod metadata;
mod names;
mod parameters;
mod probability;
pub mod reading;
pub mod sealing;
pub mod search;
mod sentence;
pub mod stored;
mod time;
mod transcript;

pub use metadata::{Facts, Field, Metadata, Topic};
pub use names::{CollectionId, InvalidName, LayerName, QuestionId, RecordingId, SetName, StudyId};
pub use parameters::InvalidParameter;
pub use probability::{InvalidProbability, Probability};
pub use sentence::sentence;
pub use time::{Millis, Span};
pub use transcript::{Alternative, Segment, Timing, Transcript, Word, WordDetail};
