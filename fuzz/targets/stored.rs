//! A stored transcript, as `check` may find it on a damaged disk.
#![no_main]

use model::stored;

fn seed() {
    let read = |text: &str| formats::read_bytes("a.txt".as_ref(), text.as_bytes(), &Default::default()).unwrap();
    let transcripts =
        [fuzz::samples::VTT, fuzz::samples::AWS].map(|text| read(text).records[0].clone().into_transcript());
    fuzz::seed("stored", transcripts.iter().map(stored::encode));
}

libfuzzer_sys::fuzz_target!(init: seed(), |input: &[u8]| {
    if let Ok(transcript) = stored::decode(input) {
        fuzz::use_transcript(&transcript);
    }
});
