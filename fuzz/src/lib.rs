//! What the targets share.

#[path = "../../crates/formats/tests/formats/samples.rs"]
pub mod samples;

use model::{Transcript, stored};
use std::{fs, path::Path};

/// Puts samples where `cargo fuzz` looks for a target's corpus.
pub fn seed(target: &str, samples: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    (0..).zip(samples).for_each(|(i, sample)| fs::write(corpus.join(format!("seed-{i}")), sample).unwrap());
}

/// One input as several files, parted by form feeds.
pub fn files<const N: usize>(input: &[u8]) -> Option<[&str; N]> {
    str::from_utf8(input).ok()?.split('\x0c').collect::<Vec<_>>().try_into().ok()
}

/// Whatever a reader gives must survive storage, and be fit to write in every format.
pub fn use_transcript(transcript: &Transcript) {
    assert_eq!(&stored::decode(&stored::encode(transcript)).unwrap(), transcript);
    for output in formats::write::Output::ALL {
        let _ = formats::write::one(output, &"a".parse().unwrap(), transcript);
    }
}
