//! Speech recognition and forced alignment with NVIDIA's Parakeet models, on the CPU.
//!
//! A recording is read as [`Windows`] that end in silences. Each is encoded, and searched for a
//! lattice of words, apart from the others, so that memory is bounded and threads share nothing but
//! the weights. The windows' words and alternatives are then joined into one transcript.
//!
//! With the CTC model, the [`Posteriors`] of a recording can be kept, and decoded or aligned again
//! without the model, with or without a [`Language`] model. So can the encoder's [`States`], on which
//! the [`OutputLayer`] is adapted.

mod adapt;
mod assembly;
mod atomic;
mod audio;
mod checked;
mod decode;
mod error;
pub mod forced;
mod kernel;
mod matrix;
mod network;
mod omissions;
mod posteriors;
mod recogniser;
mod states;
mod store;
mod workers;

pub use adapt::{Example, Loss, OutputLayer};
pub use atomic::write_atomically;
pub use audio::{Channels, Placement, Window, Windows, clips};
pub use decode::{Balance, Frames, Language, Names, Search};
pub use error::{Error, Result};
pub use kernel::Kernel;
pub use matrix::Matrix;
pub use network::{FRAME_SAMPLES, MAX_FRAMES, SAMPLE_RATE, log_mel};
pub use posteriors::Posteriors;
pub use recogniser::{Event, Input, Recogniser, Recognition};
pub use states::{Excerpt, States};
pub use store::{Precision, Preparation, Source, Store, Watcher};
