//! A model, and the probabilities that it gives.

use crate::{Gram, Sentence};
use foldhash::{HashMap, fast::RandomState};
use indexmap::IndexSet;

/// A word's number in one model.
pub type Word = u32;

pub const UNKNOWN: Word = 0;
pub(crate) const START: Word = 1;
pub const END: Word = 2;
const MARKERS: [&str; 3] = ["<unk>", "<s>", "</s>"];

/// What ARPA files write for the logarithm of zero.
pub(crate) const NEVER: f32 = -99.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    pub probability: f32,
    pub backoff: f32,
}

/// Every word has a unigram.
#[derive(Debug, Clone)]
pub struct Model {
    pub(crate) order: usize,
    pub(crate) words: IndexSet<Box<str>, RandomState>,
    pub(crate) grams: HashMap<Gram, Entry>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Perplexity {
    /// Over every word and sentence end, with unknown words scored as `<unk>`.
    pub value: f64,
    pub tokens: usize,
    pub unknown: usize,
}

impl Model {
    pub(crate) fn empty(order: usize) -> Self {
        Self { order, words: MARKERS.into_iter().map(Into::into).collect(), grams: HashMap::default() }
    }

    pub(crate) fn add_word(&mut self, word: &str) -> Word {
        self.find(word).unwrap_or_else(|| self.words.insert_full(word.into()).0 as Word)
    }

    pub(crate) fn find(&self, word: &str) -> Option<Word> {
        self.words.get_index_of(word).map(|number| number as Word)
    }

    pub fn order(&self) -> usize {
        self.order
    }

    /// [`UNKNOWN`] for one that it lacks.
    pub fn word(&self, word: &str) -> Word {
        self.find(word).unwrap_or(UNKNOWN)
    }

    /// Without the markers.
    pub fn vocabulary(&self) -> impl ExactSizeIterator<Item = (Word, &str)> {
        self.words.iter().enumerate().skip(MARKERS.len()).map(|(number, word)| (number as Word, &**word))
    }

    /// The history at the start of a sentence.
    pub fn start(&self) -> Gram {
        Gram::EMPTY.then(START).tail(self.order - 1)
    }

    /// The probability of `word`, and the history after it. That is cut to what the model can tell
    /// apart, so that a search can join paths early.
    pub fn advance(&self, history: Gram, word: Word) -> (f32, Gram) {
        let (mut history, mut backoff) = (history.tail(self.order - 1), 0.0);
        loop {
            if let Some(entry) = self.grams.get(&history.then(word)) {
                return (backoff + entry.probability, history.then(word).tail(self.order - 1));
            }
            if history == Gram::EMPTY {
                return (NEVER, history);
            }
            backoff += self.grams.get(&history).map_or(0.0, |entry| entry.backoff);
            history = history.shortened();
        }
    }

    /// Each word of a sentence and then its end, with its probability.
    pub(crate) fn score<'a>(&'a self, sentence: &'a Sentence) -> impl Iterator<Item = (Word, f32)> + 'a {
        sentence.iter().map(|word| self.word(word)).chain([END]).scan(self.start(), |history, word| {
            let probability;
            (probability, *history) = self.advance(*history, word);
            Some((word, probability))
        })
    }

    /// `None` for no sentences.
    pub fn perplexity(&self, sentences: &[Sentence]) -> Option<Perplexity> {
        let (mut sum, mut tokens, mut unknown) = (0.0, 0, 0);
        for (word, probability) in sentences.iter().flat_map(|sentence| self.score(sentence)) {
            (sum, tokens, unknown) = (sum + f64::from(probability), tokens + 1, unknown + usize::from(word == UNKNOWN));
        }
        (tokens > 0).then(|| Perplexity { value: 10_f64.powf(-sum / tokens as f64), tokens, unknown })
    }
}

pub(crate) fn linear(logarithm: f32) -> f64 {
    (f64::from(logarithm) * std::f64::consts::LN_10).exp()
}

pub(crate) fn logarithm(probability: f64) -> f32 {
    (probability.log10() as f32).max(NEVER)
}
