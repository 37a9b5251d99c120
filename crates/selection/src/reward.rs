//! Equation 1 of Barnes et al. (2016), with all that never changes worked out once.

use crate::{Class, Counts, Pool};

/// The weights of the posterior, of its closeness to the ideal, and of the prior.
const ALPHAS: [f64; 3] = [0.3, 0.3, 0.4];
pub(crate) const IDEAL_CONFIDENCE: f64 = 0.7;
/// One over the paper's beta.
const SHARPNESS: f64 = 15.0;

/// The paper's C.
pub(crate) fn closeness(posterior: f64, ideal: f64) -> f64 {
    (-SHARPNESS * (ideal - posterior).powi(2)).exp()
}

pub(crate) struct Rewards {
    /// For each rare word of each utterance, what it adds to the score while its importance is 1.
    terms: Vec<(u32, f64)>,
    /// Where each utterance's terms start, and where the last one's end.
    starts: Vec<u32>,
    /// The paper's T, and 2 to the minus that.
    counts: Vec<f64>,
    importance: Vec<f64>,
}

impl Rewards {
    /// If `rescaled`, priors are divided by the largest that a rare word has.
    pub fn new(pool: &Pool, seed: &Counts, rescaled: bool) -> Self {
        let prior = |(number, word)| (seed.class(word) != Class::Fit).then(|| pool.prior(number));
        let priors: Vec<Option<f64>> = (0..).zip(pool.words().iter()).map(prior).collect();
        let scale = if rescaled { priors.iter().flatten().fold(f64::MIN_POSITIVE, |a, &b| a.max(b)) } else { 1.0 };
        let (mut terms, mut starts) = (Vec::new(), vec![0]);
        for utterance in pool.utterances() {
            for same in pool.instances(utterance).chunk_by(|a, b| a.word == b.word) {
                let Some(prior) = priors[same[0].word as usize] else { continue };
                let rewards = same.iter().map(|it| f64::from(it.posterior)).map(|posterior| {
                    ALPHAS[0] * posterior
                        + ALPHAS[1] * closeness(posterior, IDEAL_CONFIDENCE)
                        + ALPHAS[2] * prior / scale
                });
                terms.push((same[0].word, rewards.sum::<f64>() / utterance.span.duration().seconds()));
            }
            starts.push(terms.len() as u32);
        }
        let counts: Vec<f64> = pool.words().iter().map(|word| seed.get(word).into()).collect();
        Self { terms, starts, importance: counts.iter().map(|count| (-count).exp2()).collect(), counts }
    }

    /// Each rare word of an utterance, with its part of the score.
    pub fn parts(&self, utterance: usize) -> impl Iterator<Item = (u32, f64)> {
        let own = &self.terms[self.starts[utterance] as usize..self.starts[utterance + 1] as usize];
        own.iter().map(|&(word, reward)| (word, reward * self.importance[word as usize]))
    }

    pub fn score(&self, utterance: usize) -> f64 {
        self.parts(utterance).fold(0.0, |sum, (_, part)| sum + part)
    }

    pub fn count(&self, word: u32) -> f64 {
        self.counts[word as usize]
    }

    pub fn add(&mut self, word: u32, count: f64) {
        self.counts[word as usize] += count;
        self.importance[word as usize] = (-self.counts[word as usize]).exp2();
    }
}
