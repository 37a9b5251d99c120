//! Back-off n-gram language models: estimated from text, mixed, and read and written as ARPA.
//!
//! Probabilities are base-10 logarithms, as in an ARPA file.

mod arpa;
mod estimate;
mod gram;
mod mix;
mod model;

pub use arpa::Malformed;
pub use gram::{Gram, MAX_ORDER};
pub use model::{END, Model, Perplexity, UNKNOWN, Word};

/// Words, folded as the index folds them.
pub type Sentence = Vec<String>;
