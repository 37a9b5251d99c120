//! Training the output layer of a tiny model, and the states that it is trained on.

use crate::{
    network::load,
    script::{every_spelling, run, text},
    sounds::{babble, wav},
    tiny,
};
use model::{Millis, Span};
use speech::{Example, Frames, Input, Kernel, Matrix, OutputLayer, Precision, Recogniser, Search, States};
use std::{fs, num::NonZero};
use tempfile::TempDir;

/// Its pieces spell "balu" in two ways, and the second has a token twice running.
fn recogniser() -> (TempDir, Recogniser) {
    let folder = tempfile::tempdir().unwrap();
    tiny::write(folder.path(), "ctc");
    let tokenizer = folder.path().join("tokenizer.json");
    fs::write(&tokenizer, fs::read_to_string(&tokenizer).unwrap().replace("▁ki", "▁balu")).unwrap();
    let recogniser = load(folder.path(), Precision::Float, Kernel::default());
    (folder, recogniser)
}

fn states(frames: usize, seed: u64) -> Matrix {
    let mut random = fastrand::Rng::with_seed(seed);
    Matrix::new(tiny::SIZE, (0..frames * tiny::SIZE).map(|_| 2.0 * random.f32() - 1.0).collect())
}

fn example(frames: usize, seed: u64, said: &str) -> Example {
    Example { states: (&states(frames, seed)).into(), words: text::words(said) }
}

#[test]
fn the_loss_sums_every_alignment_of_every_spelling() {
    let layer = recogniser().1.output_layer().unwrap();
    for said in ["balu", "balulu do", "do do", ""] {
        let example = example(5, 1, said);
        let posteriors = layer.posteriors(&States::of_excerpts([&example.states]).0);
        let wanted: String = example.words.iter().flat_map(|word| ["▁", word]).collect();
        let spells = |tokens: &[u16]| {
            tokens.iter().map(|&it| &*posteriors.pieces[usize::from(it)]).collect::<String>() == wanted
        };
        let frames: &Frames = &posteriors.windows[0].1;
        let likelihood: f64 = every_spelling(frames).iter().filter(|it| spells(&it.0)).map(|it| f64::from(it.1)).sum();
        assert!((layer.gradient(&[&example], &layer).0.ctc + likelihood.ln()).abs() < 1e-4, "{said}");
    }
}

#[test]
fn the_gradient_is_the_numerical_one() {
    const STEP: f32 = 0.01;
    let first = recogniser().1.output_layer().unwrap();
    let mut layer = first.clone();
    layer.parameters.iter_mut().zip(states(8, 4).values()).for_each(|(parameter, change)| *parameter += 0.3 * change);
    let examples = [&example(9, 1, "balulu do do"), &example(14, 2, "some balu"), &example(3, 3, "")];
    let (loss, gradient) = layer.gradient(&examples, &first);
    assert!(loss.unaligned == 0 && loss.drift > 1.0);
    for (at, &slope) in gradient.iter().enumerate() {
        let moved = |by: f32| {
            let mut layer = layer.clone();
            layer.parameters[at] += by;
            layer.gradient(&examples, &first).0.total()
        };
        let numerical = (moved(STEP) - moved(-STEP)) / f64::from(2.0 * STEP);
        assert!((numerical - f64::from(slope)).abs() < 1e-3, "parameter {at}: {slope}, not {numerical}");
    }
    assert!(gradient.iter().filter(|slope| slope.abs() > 0.1).count() > gradient.len() / 2);
}

#[test]
fn what_cannot_be_aligned_teaches_nothing() {
    let layer = recogniser().1.output_layer().unwrap();
    let (loss, gradient) =
        layer.gradient(&[&example(2, 1, "do do"), &example(9, 1, "xyz"), &example(0, 1, "do")], &layer);
    assert!(loss.unaligned == 3 && gradient.iter().all(|&slope| slope == 0.0));
}

#[test]
fn training_lowers_the_loss_on_other_examples_and_is_repeatable() {
    let layer = recogniser().1.output_layer().unwrap();
    let examples: Vec<Example> = (0..420).map(|seed| example(12, seed, "do some")).collect();
    let examples: Vec<&Example> = examples.iter().collect();
    let (test, training) = examples.split_at(20);
    let trained = layer.trained(training);
    assert!(trained.gradient(test, &layer).0.ctc < 0.99 * layer.gradient(test, &layer).0.ctc);
    assert!(trained == layer.trained(training) && trained.origin() == layer.origin());
    let mut bytes = trained.to_bytes();
    assert_eq!(OutputLayer::from_bytes(&bytes).unwrap(), trained);
    bytes[99] ^= 1;
    assert!(OutputLayer::from_bytes(&bytes).is_err());
}

#[test]
fn stored_states_decode_as_the_audio_does_and_hold_nothing_silenced() {
    let (folder, recogniser) = recogniser();
    let (path, kept) = (folder.path().join("a.wav"), folder.path().join("a.states"));
    let encode = |samples: &[f32], silenced: &[Span]| {
        fs::write(&path, wav(16_000, &[samples])).unwrap();
        States::encode(&recogniser, &path, silenced, NonZero::<usize>::MIN).unwrap()
    };
    let mut samples = babble(4.0, 16_000, 0.0, 1);
    encode(&samples, &[]).write(&kept).unwrap();
    let again = recogniser.output_layer().unwrap().posteriors(&States::read(&kept).unwrap());
    let direct = run(&recogniser, &[Input { path: path.clone(), ..Input::default() }], 1).remove(0).unwrap();
    assert_eq!(text(&again.decode(&Search::default())), text(&direct.transcript));

    let seal = [Span::new(Millis(1000), Millis(2000))];
    let sealed = encode(&samples, &seal);
    samples[16_000..32_000].reverse();
    assert!(sealed == encode(&samples, &seal) && sealed != encode(&samples, &[]));
    assert_eq!(sealed.excerpt(Span::new(Millis(800), Millis(1600))).duration(), Millis(800));

    let clips = speech::clips(&path, &[Span::new(Millis(3900), Millis(9000)), seal[0]]).unwrap();
    assert_eq!((clips[0].len(), clips[1].len()), (1600, 16_000));
    assert!(clips[1].iter().zip(&samples[16_000..]).all(|(a, b)| (a - b).abs() < 1e-4));
}
