//! The CTC loss (Graves et al. 2006), summed over every way to spell the text in the model's tokens.
//!
//! The searches treat all spellings of a word as that word, so training does too. The model keeps
//! the spelling that it likes, and no tokeniser is needed.

use crate::Matrix;
use foldhash::HashMap;

/// So that a token which the model rules out still gets a gradient.
const LEAST_POSTERIOR: f64 = 1e-30;

/// A state of the alignment: a token that spells bytes `from..to` of the text, or a blank at `from`.
#[derive(Debug, Clone, Copy)]
struct State {
    token: usize,
    from: usize,
    to: usize,
}

#[derive(Debug, Clone)]
pub(super) struct Target {
    /// The first is the blank before the text.
    states: Vec<State>,
    /// The states that can come before each, itself among them.
    before: Vec<Vec<usize>>,
    length: usize,
}

/// A model's tokens, by their text.
pub(super) struct Tokens<'a> {
    numbers: HashMap<&'a str, usize>,
    longest: usize,
    blank: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(pieces: &'a [String]) -> Self {
        let numbers = pieces.iter().map(String::as_str).zip(0..).collect();
        Self { numbers, longest: pieces.iter().map(String::len).max().unwrap_or(0), blank: pieces.len() }
    }

    pub fn target(&self, words: &[String]) -> Target {
        let text: String = words.iter().flat_map(|word| ["▁", word]).collect();
        let mut states = Vec::new();
        for from in (0..=text.len()).filter(|&at| text.is_char_boundary(at)) {
            let token = |to| Some(State { token: *self.numbers.get(text.get(from..to)?)?, from, to });
            states.push(State { token: self.blank, from, to: from });
            states.extend((from + 1..=from + self.longest).filter_map(token));
        }
        let mut ending = vec![Vec::new(); text.len() + 1];
        states.iter().enumerate().for_each(|(at, state)| ending[state.to].push(at));
        // A token straight after itself is heard as one, so it cannot spell twice.
        let before = states.iter().enumerate().map(|(at, state)| {
            ending[state.from].iter().copied().filter(|&it| states[it].token != state.token).chain([at]).collect()
        });
        Target { before: before.collect(), states, length: text.len() }
    }
}

impl Target {
    /// The negative log likelihood, or `None` if the text cannot be spelled in so few frames.
    /// `posteriors`, a row for each frame, become its gradient with respect to the logits.
    ///
    /// This is forward-backward, with each frame scaled to a sum of one (Rabiner 1989).
    pub fn loss(&self, posteriors: &mut [f32], columns: usize) -> Option<f64> {
        let count = self.states.len();
        let emit = |row: &[f32], state: &State| f64::from(row[state.token]).max(LEAST_POSTERIOR);
        let (mut forward, mut loss) = (vec![0.0; count], 0.0);
        forward[0] = 1.0;
        for row in posteriors.chunks_exact(columns) {
            let last = forward.len() - count;
            for (state, before) in self.states.iter().zip(&self.before) {
                forward.push(emit(row, state) * before.iter().map(|&it| forward[last + it]).sum::<f64>());
            }
            loss -= normalise(&mut forward[last + count..])?.ln();
        }
        let mut backward: Vec<f64> = self.states.iter().map(|state| f64::from(state.to == self.length)).collect();
        let finished: f64 = forward[forward.len() - count..].iter().zip(&backward).map(|(a, b)| a * b).sum();
        let mut earlier = vec![0.0; count];
        for (row, shares) in posteriors.chunks_exact_mut(columns).zip(forward.chunks_exact_mut(count).skip(1)).rev() {
            shares.iter_mut().zip(&backward).for_each(|(share, backward)| *share *= backward);
            normalise(shares)?;
            earlier.fill(0.0);
            for ((state, before), backward) in self.states.iter().zip(&self.before).zip(&backward) {
                before.iter().for_each(|&it| earlier[it] += emit(row, state) * backward);
            }
            normalise(&mut earlier)?;
            std::mem::swap(&mut earlier, &mut backward);
            self.states.iter().zip(shares).for_each(|(state, share)| row[state.token] -= *share as f32);
        }
        (finished > 0.0).then(|| loss - finished.ln())
    }
}

/// Scales values to a sum of one, and returns what it was.
fn normalise(values: &mut [f64]) -> Option<f64> {
    let sum = Some(values.iter().sum::<f64>()).filter(|sum| sum.is_normal())?;
    values.iter_mut().for_each(|value| *value /= sum);
    Some(sum)
}

/// The Kullback-Leibler divergence of `posteriors` from `first`, which become its gradient with respect to the logits.
pub(super) fn divergence(posteriors: &[f32], first: &mut [f32]) -> f64 {
    // A logarithm for each of the rest would cost as much as the layer itself.
    let likely = first.iter().zip(posteriors).filter(|(then, _)| **then > 1e-6);
    let nats = likely
        .map(|(&then, &now)| f64::from(then) * (f64::from(then) / f64::from(now).max(LEAST_POSTERIOR)).ln())
        .sum();
    first.iter_mut().zip(posteriors).for_each(|(then, now)| *then = now - *then);
    nats
}

/// Turns each row of logits into posteriors.
pub(super) fn softmax(mut logits: Matrix) -> Matrix {
    use rten_simd::SimdOp;
    logits.rows_mut().for_each(|row| _ = rten_vecmath::Softmax::new_mut(row).dispatch());
    logits
}
