//! A language model, as the beam search asks of it: about whole words, and words half spelled.

use super::Vocabulary;
use foldhash::HashMap;
use ngram::{Gram, Model, UNKNOWN, Word};
use serde::{Deserialize, Serialize};
use std::f32::consts::LN_10;

/// How a language model's scores are set against the acoustic ones, in nats.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Balance {
    /// Multiplies the language model's log probabilities.
    pub weight: f32,
    /// Taken off for each word. A negative penalty makes up for what the language model takes.
    pub insertion_penalty: f32,
    /// Taken off for each letter of a word outside the vocabulary, which has `<unk>`'s probability.
    pub spelling_penalty: f32,
    /// Multiplies all scores before posteriors are taken. Both models know some of the same things
    /// about words, so their product is too sure, and would push rare words under the floor.
    pub posterior_scale: f32,
}

impl Default for Balance {
    fn default() -> Self {
        Self { weight: 0.4, insertion_penalty: -1.5, spelling_penalty: 0.8, posterior_scale: 0.7 }
    }
}

pub struct Language {
    model: Model,
    /// For each way to begin a word, the unigram probability of the likeliest that begins so.
    beginnings: HashMap<Box<str>, f32>,
}

impl Language {
    pub fn new(model: Model) -> Self {
        let mut beginnings = HashMap::<Box<str>, f32>::default();
        for (word, text) in model.vocabulary() {
            let probability = model.advance(Gram::default(), word).0;
            for begun in text.char_indices().rev().map(|(at, letter)| &text[..at + letter.len_utf8()]) {
                match beginnings.get_mut(begun) {
                    Some(best) if *best >= probability => break,
                    Some(best) => *best = probability,
                    None => _ = beginnings.insert(begun.into(), probability),
                }
            }
        }
        Self { model, beginnings }
    }

    pub fn model(&self) -> &Model {
        &self.model
    }
}

/// The number of a run of letters, whatever tokens spelled it.
pub(super) type Spelling = u32;

struct Spelled {
    text: String,
    word: Word,
    /// What it costs as a finished word, besides the model's probability.
    penalty: f32,
    promise: f32,
}

/// Scores the spellings that a search comes upon, each once.
pub(super) struct Speller<'a> {
    language: &'a Language,
    balance: Balance,
    vocabulary: &'a Vocabulary,
    spelled: Vec<Spelled>,
    by_text: HashMap<String, Spelling>,
    by_token: HashMap<(Spelling, u16), Spelling>,
}

impl<'a> Speller<'a> {
    pub const NOTHING: Spelling = 0;

    pub fn new(language: &'a Language, balance: Balance, vocabulary: &'a Vocabulary) -> Self {
        let (by_text, by_token) = Default::default();
        let mut speller = Self { language, balance, vocabulary, spelled: Vec::new(), by_text, by_token };
        speller.add(String::new());
        speller
    }

    pub fn starts_word(&self, token: u16) -> bool {
        self.vocabulary.pieces().get(usize::from(token)).is_some_and(|piece| piece.starts_word)
    }

    pub fn extend(&mut self, begun: Spelling, token: u16) -> Spelling {
        if let Some(&known) = self.by_token.get(&(begun, token)) {
            return known;
        }
        let text = [self.text(begun), &self.vocabulary.pieces()[usize::from(token)].text].concat();
        let spelling = self.by_text.get(&text).copied().unwrap_or_else(|| self.add(text));
        self.by_token.insert((begun, token), spelling);
        spelling
    }

    fn add(&mut self, text: String) -> Spelling {
        let (Language { model, beginnings }, balance) = (self.language, self.balance);
        let (word, spelling_out) = (model.word(&text), balance.spelling_penalty * text.len() as f32);
        let as_unknown = self.weighted(model.advance(Gram::default(), UNKNOWN).0) - spelling_out;
        let best = beginnings.get(&*text).map_or(as_unknown, |&best| self.weighted(best).max(as_unknown));
        let penalty = balance.insertion_penalty + if word == UNKNOWN { spelling_out } else { 0.0 };
        let spelling = self.spelled.len() as Spelling;
        self.by_text.insert(text.clone(), spelling);
        let promise = if text.is_empty() { 0.0 } else { best - balance.insertion_penalty };
        self.spelled.push(Spelled { text, word, penalty, promise });
        spelling
    }

    fn weighted(&self, probability: f32) -> f32 {
        self.balance.weight * LN_10 * probability
    }

    pub fn text(&self, spelling: Spelling) -> &str {
        &self.spelled[spelling as usize].text
    }

    /// About what a word that begins so will score, so that pruning is fair to those that have paid.
    pub fn promise(&self, spelling: Spelling) -> f32 {
        self.spelled[spelling as usize].promise
    }

    pub fn start(&self) -> Gram {
        self.language.model.start()
    }

    /// The score of a finished word, and the history after it.
    pub fn finish(&self, history: Gram, spelling: Spelling) -> (f32, Gram) {
        if spelling == Self::NOTHING {
            return (0.0, history);
        }
        let Spelled { word, penalty, .. } = self.spelled[spelling as usize];
        let (probability, after) = self.language.model.advance(history, word);
        (self.weighted(probability) - penalty, after)
    }

    pub fn end_sentence(&self, history: Gram) -> f32 {
        self.weighted(self.language.model.advance(history, ngram::END).0)
    }
}
