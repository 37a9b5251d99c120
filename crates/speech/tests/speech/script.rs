//! Posteriors written by hand, and ways to read results.

use model::{Millis, Segment, Span, Transcript, Word};
use speech::{Event, Frames, Input, Placement, Posteriors, Recogniser, Recognition};
use std::ops::ControlFlow;

/// Each window is its start, its own span in milliseconds, and its frames, parted by spaces. A frame
/// is `.` for a blank, a piece with `_` to start a word, or choices such as `_a:0.7|_e:0.2|.:0.1`.
pub fn posteriors(windows: &[(u32, [u32; 2], &str)]) -> Posteriors {
    let choices = |frame: &str| -> Vec<(String, f32)> {
        let choices = frame.split('|').map(|choice| choice.split_once(':').unwrap_or((choice, "1")));
        choices.map(|(piece, posterior)| (piece.replace('_', "▁"), posterior.parse().unwrap())).collect()
    };
    let all = windows.iter().flat_map(|window| window.2.split_whitespace()).flat_map(choices);
    let pieces: std::collections::BTreeSet<String> = all.map(|(piece, _)| piece).filter(|piece| piece != ".").collect();
    let pieces: Vec<String> = pieces.into_iter().collect();
    let token = |piece: String| pieces.binary_search(&piece).unwrap_or(pieces.len()) as u16;
    let window = |&(start, [from, to], frames): &(u32, [u32; 2], &str)| {
        let frame = |frame| choices(frame).into_iter().map(|(piece, posterior)| (token(piece), posterior)).collect();
        let frames = Frames { blank: pieces.len() as u16, posteriors: frames.split_whitespace().map(frame).collect() };
        (Placement { channel: 0, start: Millis(start), own: Span::new(Millis(from), Millis(to)) }, frames)
    };
    let windows = windows.iter().map(window).collect();
    Posteriors::of(pieces, windows)
}

pub fn one_window(frames: &str) -> Posteriors {
    posteriors(&[(0, [0, u32::MAX], frames)])
}

/// Every path through the frames, as the tokens that it emits and its probability.
pub fn every_spelling(frames: &Frames) -> Vec<(Vec<u16>, f32)> {
    let mut paths = frames.posteriors.iter().fold(vec![(Vec::new(), 1.0)], |paths: Vec<(Vec<u16>, f32)>, frame| {
        let longer =
            |(path, so_far): &(Vec<u16>, f32), &(token, p): &(u16, f32)| ([&path[..], &[token]].concat(), so_far * p);
        paths.iter().flat_map(|path| frame.iter().map(move |choice| longer(path, choice))).collect()
    });
    for (path, _) in &mut paths {
        path.dedup();
        path.retain(|&token| token != frames.blank);
    }
    paths
}

pub fn words(transcript: &Transcript) -> Vec<Word<'_>> {
    transcript.segments.iter().flat_map(Segment::words).collect()
}

pub fn text(transcript: &Transcript) -> String {
    transcript.segments.iter().map(Segment::text).collect::<Vec<_>>().join(" ")
}

pub fn run(recogniser: &Recogniser, inputs: &[Input], threads: usize) -> Vec<speech::Result<Recognition>> {
    let mut results = Vec::new();
    recogniser.transcribe(inputs, threads.try_into().unwrap(), |number, event| {
        assert_eq!(number, results.len());
        if let Event::Finished(result) = event {
            results.push(result);
        }
        ControlFlow::Continue(())
    });
    results
}
