//! The real network against the naive one, on a tiny model.

use crate::{
    naive::{self, Naive},
    script::{run, text},
    sounds::{babble, wav},
    tiny,
};
use speech::{Channels, Input, Kernel, Matrix, Precision, Recogniser, Source, Store, Windows};
use std::{fs, ops::ControlFlow, path::Path};

pub fn load(folder: &Path, precision: Precision, kernel: Kernel) -> Recogniser {
    let store = Store { precision, kernel, ..Store::new(folder.join("cache")) };
    Recogniser::load(&store, &Source::Folder(folder.into()), &mut |_| ControlFlow::Continue(())).unwrap()
}

fn relative_error(ours: &Matrix, expected: &[Vec<f64>]) -> f64 {
    assert_eq!((ours.row_count(), ours.columns()), (expected.len(), expected[0].len()));
    let pairs = || ours.values().iter().zip(expected.iter().flatten());
    let error: f64 = pairs().map(|(&ours, expected)| (f64::from(ours) - expected).powi(2)).sum();
    (error / pairs().map(|(_, expected)| expected * expected).sum::<f64>()).sqrt()
}

#[test]
fn the_encoder_matches_the_naive_one() {
    // Lengths that end a block of the subsampler, a band of the attention and a tile unevenly.
    for seconds in [0.05, 0.83, 4.71] {
        let samples = babble(seconds, 16_000, 0.0, 1);
        let features = naive::log_mel(&samples);
        assert!(relative_error(&speech::log_mel(&samples, tiny::MEL_BINS), &features) < 1e-4);
        for kind in ["ctc", "tdt"] {
            let folder = tempfile::tempdir().unwrap();
            let naive = Naive(tiny::write(folder.path(), kind));
            let expected = naive.encode(&features);
            let exact = load(folder.path(), Precision::Float, Kernel::default());
            let states = exact.encode(&samples);
            assert!(relative_error(&states, &expected) < 1e-4, "{kind}, {seconds} s");
            if kind == "ctc" {
                let logits: Vec<_> = expected.iter().map(|state| naive.linear("ctc_head", state)).collect();
                assert!(relative_error(&exact.logits(&states).unwrap(), &logits) < 1e-4);
            }
            let error =
                relative_error(&load(folder.path(), Precision::Int8, Kernel::default()).encode(&samples), &expected);
            assert!((1e-4..0.04).contains(&error), "{kind}, {seconds} s: {error}");
        }
    }
}

#[test]
fn every_kernel_gives_the_same_bits() {
    let folder = tempfile::tempdir().unwrap();
    tiny::write(folder.path(), "ctc");
    let longest = (speech::MAX_FRAMES * speech::FRAME_SAMPLES / speech::SAMPLE_RATE) as f32;
    for seconds in (1..=13).map(|frames| 0.08 * frames as f32).chain([longest]) {
        let samples = babble(seconds, 16_000, 1.0, 2);
        let expected = load(folder.path(), Precision::Int8, Kernel::default()).encode(&samples);
        for kernel in Kernel::available() {
            let states = load(folder.path(), Precision::Int8, kernel).encode(&samples);
            assert!(states == expected, "{}, {seconds} s", kernel.name());
        }
    }
}

#[test]
fn the_transducer_matches_the_naive_one() {
    let folder = tempfile::tempdir().unwrap();
    let (naive, path) = (Naive(tiny::write(folder.path(), "tdt")), folder.path().join("a.wav"));
    fs::write(&path, wav(16_000, &[&babble(2.4, 16_000, 0.0, 3)])).unwrap();
    let samples = Windows::open(&path, Channels::Auto).unwrap().next().unwrap().unwrap().samples;
    let expected = naive.transduce(&naive.encode(&naive::log_mel(&samples)));
    assert!(expected.len() > 20, "{expected}");
    let recogniser = load(folder.path(), Precision::Float, Kernel::default());
    let heard = run(&recogniser, &[Input { path, ..Input::default() }], 1).remove(0).unwrap();
    assert_eq!(text(&heard.transcript), expected);
}

#[test]
fn threads_change_nothing_and_a_bad_file_stops_nothing() {
    let folder = tempfile::tempdir().unwrap();
    tiny::write(folder.path(), "tdt");
    let input = |name: &str, bytes: Vec<u8>| {
        fs::write(folder.path().join(name), bytes).unwrap();
        Input { path: folder.path().join(name), ..Input::default() }
    };
    let inputs = [
        input("long.wav", wav(16_000, &[&babble(70.0, 16_000, 1.0, 4)])),
        input("bad.wav", b"not a sound at all".to_vec()),
        input("tiny.wav", wav(16_000, &[&[0.5; 40]])),
        input("short.wav", wav(8000, &[&babble(2.0, 8000, 0.0, 5)])),
    ];
    let recogniser = load(folder.path(), Precision::Int8, Kernel::default());
    let [one, three] = [1, 3].map(|threads| {
        let results = run(&recogniser, &inputs, threads).into_iter();
        results.map(|result| result.ok().map(|it| it.transcript)).collect::<Vec<_>>()
    });
    assert!(one == three);
    let worded: Vec<_> = one.iter().map(|it| it.as_ref().map(|transcript| transcript.word_count() > 0)).collect();
    assert_eq!(worded, [Some(true), None, Some(false), Some(true)]);
}
