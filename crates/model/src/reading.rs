//! A recording, laid out for reading and listening.

use crate::{Metadata, Millis, RecordingId, Topic};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub id: RecordingId,
    pub title: String,
    pub metadata: Metadata,
    pub duration: Option<Millis>,
    /// Empty if the viewer may not play them.
    pub parts: Vec<Part>,
    /// Where each part starts, even so.
    pub offsets: Vec<Millis>,
    /// Its index, if the viewer may use it.
    pub topics: Vec<Topic>,
    /// Empty if there is no transcript, or the viewer may not read it.
    pub paragraphs: Vec<Paragraph>,
    pub hit_count: usize,
    /// What is kept from the viewer, and why.
    pub notices: Vec<String>,
}

/// One audio or video file on the recording's timeline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub url: String,
    pub offset: Millis,
    pub video: bool,
    /// Only `audio/*` or `video/*` for some held elsewhere.
    pub media_type: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Paragraph {
    /// It lies under a seal. Only a librarian is given its words; for anyone else it just holds the place.
    pub sealed: bool,
    /// Given when the speaker changes.
    pub speaker: Option<String>,
    /// The number of its first word, as hits count them.
    pub first_word: u32,
    /// Words parted by single spaces.
    pub text: String,
    /// When each word starts; empty if that is not known.
    pub starts: Vec<Millis>,
    /// The rising numbers of the words that a query matched.
    pub marked: Vec<u32>,
    /// Those of them that only stand where a possible hit is, each with what to say of it.
    pub possible: Vec<(u32, String)>,
}
