//! Makes adapted models from a data folder's recordings, and decodes with them.

mod corpus;
mod decoder;
mod hearing;
mod recipe;
mod tuning;

pub use corpus::{Corpus, HeldOut, cut, sentence};
pub use decoder::{Decoder, Summary};
pub use hearing::{Heard, Hearing, digest, joined};
pub use recipe::{Recipe, Texts};
pub use tuning::{Dev, Figures};
