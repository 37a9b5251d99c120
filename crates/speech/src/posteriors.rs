//! What the CTC model made of a whole recording, before any search for words.

use crate::{
    Balance, Frames, Language, Placement, Result, Search,
    assembly::assemble,
    audio::Levels,
    checked,
    decode::{Beam, Vocabulary},
};
use model::Transcript;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// Ends in the format's version.
const SIGNATURE: &[u8] = b"earwitness posteriors 1\n";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Posteriors {
    /// The text of each token, in which `▁` starts a word. The blank is the number after the last.
    pub pieces: Vec<String>,
    /// In order of time within each channel.
    pub windows: Vec<(Placement, Frames)>,
    levels: Option<Levels>,
}

impl Posteriors {
    pub(crate) fn new(vocabulary: &Vocabulary, windows: Vec<(Placement, Frames)>, levels: Option<Levels>) -> Self {
        Self { pieces: vocabulary.published().to_vec(), windows, levels }
    }

    /// One channel's windows, from frames that were made some other way, as by an adapted output layer.
    pub fn of(pieces: Vec<String>, windows: Vec<(Placement, Frames)>) -> Self {
        Self { pieces, windows, levels: None }
    }

    /// Searches for words again, without the model.
    pub fn decode(&self, search: &Search) -> Transcript {
        let vocabulary = Vocabulary::new(&self.pieces);
        let heard = self.windows.iter().map(|&(place, ref frames)| (place, search.hear(frames, &vocabulary, place)));
        assemble(heard.collect(), self.levels.as_ref())
    }

    /// Searches with a language model.
    pub fn decode_with(&self, language: &Language, balance: Balance) -> Transcript {
        let vocabulary = Vocabulary::new(&self.pieces);
        let mut beam = Beam::new(language, balance, &vocabulary);
        let heard = self
            .windows
            .iter()
            .map(|&(place, ref frames)| (place, Search::default().read(&beam.lattice(frames), place)));
        assemble(heard.collect(), self.levels.as_ref())
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        checked::write(path, SIGNATURE, self)
    }

    pub fn read(path: &Path) -> Result<Self> {
        checked::read(path, SIGNATURE, "posteriors")
    }
}
