//! A whole collection as one zip file of open formats, which `import` takes back without loss.

mod read;
mod transcript;
mod write;

pub(crate) use read::Archive;
pub use write::{Exported, SealedPassages};

use crate::{
    access::Access,
    collections::{FieldRule, Layer},
    recordings::{Description, Edited},
    revisions::Origin,
    seals::Seal,
};
use model::{LayerName, Millis, RecordingId, SetName};
use serde::{Deserialize, Serialize};

const MANIFEST: &str = "earwitness.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    title: String,
    description: String,
    /// The primary one first.
    layers: Vec<Layer>,
    fields: Vec<FieldRule>,
    history: Vec<Past>,
    recordings: Vec<Recording>,
}

#[derive(Serialize, Deserialize)]
struct Recording {
    id: RecordingId,
    #[serde(flatten)]
    description: Description,
    access: Access,
    seals: Vec<Seal>,
    unconfirmed: bool,
    parts: Vec<Part>,
    /// Oldest first.
    transcripts: Vec<Revision>,
    /// Each with the prefix of its partition.
    sets: Vec<(SetName, String)>,
    edited: Edited,
    import_notes: Option<serde_json::Value>,
    history: Vec<Past>,
}

#[derive(Serialize, Deserialize)]
struct Part {
    offset: Millis,
    duration: Option<Millis>,
    /// Within the archive.
    file: Option<String>,
    url: Option<String>,
    media_type: String,
}

#[derive(Serialize, Deserialize)]
struct Revision {
    layer: LayerName,
    current: bool,
    origin: Origin,
    /// Who corrected it, or the layer that lent its times.
    source: Option<String>,
    made_at: i64,
    mismatched: bool,
    /// Within the archive. None if it has no words.
    file: Option<String>,
}

/// An entry of the history.
#[derive(Serialize, Deserialize)]
struct Past {
    at: i64,
    actor: String,
    deed: String,
}
