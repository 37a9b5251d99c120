//! The words of transcribed text, and how rare each is.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A word that the seed text has this often is not rare.
const FREQUENT: u32 = 5;

/// The tokens of what a person typed, without notes such as `[laughs]`.
pub fn said(typed: &str) -> Vec<String> {
    let written: Vec<&str> = typed.split_whitespace().collect();
    scoring::normalise::spoken(&written).flat_map(|(_, word)| text::words(word)).collect()
}

/// As the CTC model writes them, with each number in its usual words.
pub fn spelled_out(tokens: Vec<String>) -> Vec<String> {
    let spell = |token: String| {
        let ways = token.contains(|it: char| it.is_ascii_digit()).then(|| text::numbers::spellings(&token));
        let usual = ways.as_ref().and_then(|ways| ways.first());
        usual.map(|words| words.iter().map(|&word| word.to_owned()).collect()).unwrap_or_else(|| vec![token])
    };
    tokens.into_iter().flat_map(spell).collect()
}

/// With each number also in its usual words, so that it counts whichever way the recogniser writes it.
pub fn either_way(mut tokens: Vec<String>) -> Vec<String> {
    let numbers: Vec<String> =
        tokens.iter().filter(|token| token.contains(|it: char| it.is_ascii_digit())).cloned().collect();
    tokens.extend(spelled_out(numbers).into_iter().filter(|word| !word.contains(|it: char| it.is_ascii_digit())));
    tokens
}

/// How often each word has been transcribed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts(BTreeMap<String, u32>);

/// A word's standing in the seed text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Class {
    /// Out of training.
    Oot,
    /// Rare in training.
    Rit,
    /// Frequent in training.
    Fit,
    /// Outside the decoding dictionary too.
    Oov,
}

impl Counts {
    pub fn get(&self, word: &str) -> u32 {
        self.0.get(word).copied().unwrap_or(0)
    }

    pub fn total(&self) -> u32 {
        self.0.values().sum()
    }

    pub fn class(&self, word: &str) -> Class {
        match self.get(word) {
            0 => Class::Oot,
            1..FREQUENT => Class::Rit,
            FREQUENT.. => Class::Fit,
        }
    }
}

impl Extend<String> for Counts {
    fn extend<I: IntoIterator<Item = String>>(&mut self, words: I) {
        words.into_iter().for_each(|word| *self.0.entry(word).or_default() += 1);
    }
}

impl FromIterator<String> for Counts {
    fn from_iter<I: IntoIterator<Item = String>>(words: I) -> Self {
        let mut counts = Self::default();
        counts.extend(words);
        counts
    }
}
