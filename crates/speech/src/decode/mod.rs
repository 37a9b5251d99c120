//! From a model's output to words and their alternatives.
//!
//! Both models are locally normalised: the probability of a run of tokens is the product of its
//! steps, whatever follows. So the search takes the greedy path, and then from the start of each of
//! its words follows every likely branch until that comes back to the start of a later one. The
//! branches make a lattice. Unlike a beam, this spends nothing on combinations of distant doubts.

mod beam;
mod branches;
mod ctc;
mod graph;
mod language;
mod names;
mod path;
mod transducer;
mod vocabulary;

pub(crate) use beam::Beam;
pub use ctc::Frames;
pub(crate) use graph::{FRAME_MILLIS, said};
pub use language::{Balance, Language};
pub use names::Names;
pub(crate) use transducer::Transducer;
pub(crate) use vocabulary::Vocabulary;

use crate::Placement;
use lattice::{Heard, Lattice, Pruning};

/// Tokens less likely than this are never considered, nor stored.
pub(crate) const LEAST_TOKEN: f32 = 1e-5;

/// What a search for words looks for.
#[derive(Debug, Clone)]
pub struct Search {
    pub names: Names,
    /// The lowest posterior of an alternative that is kept.
    pub floor: f32,
}

impl Search {
    pub const DEFAULT_FLOOR: f32 = 0.01;

    pub(crate) fn hear<D: Decoder>(&self, decoder: &D, vocabulary: &Vocabulary, placement: Placement) -> Heard {
        let path = path::greedy(decoder, vocabulary);
        let branches = branches::explore(decoder, vocabulary, &path, &self.names, self.path_floor());
        self.read(&graph::lattice::<D>(&path, branches), placement)
    }

    /// One word has many spellings and timings, each less likely than their sum.
    fn path_floor(&self) -> f32 {
        self.floor.min(Self::DEFAULT_FLOOR) / 2.0
    }

    pub(crate) fn read(&self, lattice: &Lattice, placement: Placement) -> Heard {
        let mut heard = lattice.heard(placement.channel, placement.start, Pruning { floor: self.path_floor().into() });
        heard.alternatives.retain(|it| it.posterior.get() >= self.floor);
        heard
    }
}

impl Default for Search {
    fn default() -> Self {
        Self { names: Names::default(), floor: Self::DEFAULT_FLOOR }
    }
}

/// One thing that a model may do next.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Choice {
    pub token: usize,
    pub probability: f32,
    /// False for a blank, and for CTC's repeat of a token.
    pub emits: bool,
    /// The frames that it moves on by.
    pub advance: usize,
}

/// A model's output for one window. Its methods take many paths at once, since a transducer's
/// weights are then read once for all of them.
pub(crate) trait Decoder {
    /// What the model remembers of the tokens so far.
    type State: Clone;
    /// How many milliseconds after a word starts its first token comes.
    const LAG: u32;
    /// How many milliseconds a word may go on after its last token's frames.
    const TAIL: u32;

    fn frame_count(&self) -> usize;
    fn start(&self) -> Self::State;
    /// For each state and frame, its choices down to [`LEAST_TOKEN`], the likeliest first.
    fn choices(&self, places: &[(&Self::State, usize)]) -> Vec<Vec<Choice>>;
    fn follow(&self, moves: &[(&Self::State, Choice)]) -> Vec<Self::State>;
}

/// Turns logits into probabilities, and lists those that are not negligible, the likeliest first.
fn likely_tokens(logits: &mut [f32]) -> Vec<(u16, f32)> {
    use rten_simd::SimdOp;
    let probabilities = rten_vecmath::Softmax::new_mut(logits).dispatch();
    let mut likely: Vec<_> =
        (0..=u16::MAX).zip(probabilities.iter().copied()).filter(|it| it.1 >= LEAST_TOKEN).collect();
    likely.sort_by(|a, b| b.1.total_cmp(&a.1));
    likely
}
