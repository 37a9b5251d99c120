//! Puts typed words into a segment, keeping the times of those that stay.

use model::{Segment, Span, Timing, WordDetail};
use similar::{Algorithm, DiffOp, capture_diff_slices};

pub(super) struct Reworded {
    /// One for each paragraph that was typed. None if it was emptied.
    pub segments: Vec<Segment>,
    /// The times of the words that went.
    pub dropped: Vec<Span>,
}

/// A blank line starts a new segment. Words that differ only in capitals or punctuation keep their times, and
/// new ones are placed between their neighbours.
pub(super) fn reword(old: &Segment, speaker: Option<&str>, typed: &str) -> Reworded {
    let lines: Vec<&str> = typed.lines().collect();
    let paragraphs = lines.split(|line| line.trim().is_empty()).filter(|lines| !lines.is_empty());
    let paragraphs: Vec<Vec<&str>> =
        paragraphs.map(|it| it.iter().flat_map(|line| line.split_whitespace()).collect()).collect();
    let (before, after) = (old.words(), paragraphs.concat());
    let [was, is]: [Vec<_>; 2] = [
        before.iter().map(|word| text::words(word.text)).collect(),
        after.iter().map(|word| text::words(word)).collect(),
    ];

    let (mut details, mut dropped) = (vec![WordDetail::default(); after.len()], Vec::new());
    for step in capture_diff_slices(Algorithm::Myers, &was, &is) {
        match step {
            DiffOp::Equal { .. } => {
                let kept = old.details().get(step.old_range()).into_iter().flatten();
                details[step.new_range()].iter_mut().zip(kept).for_each(|(new, old)| *new = *old);
            }
            _ => dropped.extend(before[step.old_range()].iter().filter_map(|word| word.span)),
        }
    }
    let build = |words: &[&str], details: &[WordDetail], span| {
        let mut segment = Segment::from_text("", span).with_speaker(speaker.map(str::to_owned));
        segment.channel = old.channel;
        words.iter().zip(details).for_each(|(word, &detail)| segment.push(word, detail));
        segment
    };
    let whole = build(&after, &details, old.span);
    let (placed, mut at) = (whole.words(), 0);
    let segments = paragraphs.iter().map(|words| {
        let own = at..at + words.len();
        at = own.end;
        let edge = |word: usize| placed.get(word).and_then(|word| word.span).map(|span| span.start);
        let span = whole.span.map(|span| {
            Span::new(
                edge(own.start).filter(|_| own.start > 0).unwrap_or(span.start),
                edge(own.end).unwrap_or(span.end),
            )
        });
        build(words, &details[own], span)
    });
    Reworded { segments: segments.collect(), dropped }
}

/// Whether each word has a time of its own.
pub(super) fn is_timed_by_word(segment: &Segment) -> bool {
    segment.words().iter().all(|word| word.timing == Timing::PerWord)
}
