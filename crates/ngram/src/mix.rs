//! Linear interpolation of two models into one back-off model.

use crate::{
    Gram, Model, Sentence, UNKNOWN, Word,
    model::{Entry, linear, logarithm},
};

/// Neither model is ever shut out, since its words would go with it.
const LEAST_SHARE: f64 = 0.01;
const ITERATIONS: usize = 50;

impl Model {
    /// The share for `self` in a mixture with `other` that makes `sentences` likeliest, by expectation maximisation.
    pub fn best_share(&self, other: &Self, sentences: &[Sentence]) -> f64 {
        let scores = sentences.iter().flat_map(|sentence| self.score(sentence).zip(other.score(sentence)));
        let known = |(word, probability)| if word == UNKNOWN { 0.0 } else { linear(probability) };
        let pairs: Vec<_> = scores.map(|(a, b)| (known(a), known(b))).filter(|(a, b)| a + b > 0.0).collect();
        if pairs.is_empty() {
            return 0.5;
        }
        (0..ITERATIONS).fold(0.5, |share, _| {
            let owed: f64 = pairs.iter().map(|(a, b)| share * a / (share * a + (1.0 - share) * b)).sum();
            (owed / pairs.len() as f64).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE)
        })
    }

    /// Each n-gram of either model gets the weighted sum of their probabilities, and the back-off
    /// weights are made to fit. A word that one model lacks has no probability in it.
    pub fn mix(&self, other: &Self, share: f64) -> Self {
        let mut mixed = Self::empty(self.order.max(other.order));
        let parts = [(self, share), (other, 1.0 - share)];
        let numbers = parts.map(|(part, _)| part.words.iter().map(|word| mixed.add_word(word)).collect::<Vec<Word>>());
        let own = parts.map(|(part, _)| mixed.words.iter().map(|word| part.find(word)).collect::<Vec<_>>());
        let mut grams: Vec<Gram> = Vec::new();
        for ((part, _), numbers) in parts.iter().zip(&numbers) {
            grams.extend(part.grams.keys().map(|gram| gram.words().map(|it| numbers[it as usize]).collect::<Gram>()));
        }
        grams.sort_unstable();
        grams.dedup();
        mixed.grams.reserve(grams.len());
        // Shorter n-grams come first, so each context finds the order below it finished.
        for following in grams.chunk_by(|a, b| a.context() == b.context()) {
            let context = following[0].context();
            let histories =
                own.each_ref().map(|own| context.words().map(|word| own[word as usize].unwrap_or(UNKNOWN)).collect());
            let (mut left, mut left_below) = (1.0, 1.0);
            for &gram in following {
                let given = parts.iter().zip(&own).zip(histories).filter_map(|(((part, share), own), history)| {
                    Some(share * linear(part.advance(history, own[gram.last() as usize]?).0))
                });
                let probability: f64 = given.sum();
                left -= probability;
                left_below -= linear(mixed.advance(context.shortened(), gram.last()).0);
                mixed.grams.insert(gram, Entry { probability: logarithm(probability), backoff: 0.0 });
            }
            if let Some(entry) = mixed.grams.get_mut(&context) {
                entry.backoff = logarithm(left.max(1e-9) / left_below.max(1e-9));
            }
        }
        mixed
    }
}
