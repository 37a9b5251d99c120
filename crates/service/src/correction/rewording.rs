//! Puts typed words into segments, keeping the times of those that stay.

use super::Edit;
use model::{Segment, Span, Timing, Word, WordDetail, sealing};
use similar::{Algorithm, DiffOp, capture_diff, capture_diff_slices};

pub(super) struct Reworded {
    /// For each edit, a segment for each paragraph that was typed.
    pub segments: Vec<Vec<Segment>>,
    /// The channel and time of each word that went.
    pub dropped: Vec<(u8, Span)>,
}

/// What is known of a typed word.
#[derive(Clone, Copy, Default)]
struct Placed {
    detail: WordDetail,
    /// The span of the segment that it came from, if it had no time of its own there.
    home: Option<Span>,
}

fn paragraphs(typed: &str) -> Vec<Vec<&str>> {
    let lines: Vec<&str> = typed.lines().collect();
    let paragraphs = lines.split(|line| line.trim().is_empty()).filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.iter().flat_map(|line| line.split_whitespace()).collect()).collect()
}

fn own_span(word: &Word<'_>) -> Option<Span> {
    word.span.filter(|_| word.timing == Timing::PerWord)
}

/// The time that new words take: that of the words which they replace, or else the gap that they fill. Beside a
/// seal it is taken wide, since they may well belong under it.
fn room(before: &[(&Segment, Word<'_>)], gone: std::ops::Range<usize>, seals: &[Span]) -> Option<Span> {
    if !gone.is_empty() {
        return before[gone].iter().map(|(_, word)| own_span(word)).reduce(|a, b| Some(a?.cover(b?)))?;
    }
    let at = |place: Option<usize>| before.get(place?);
    let ((segment, last), (other, next)) = at(gone.start.checked_sub(1)).zip(at(Some(gone.start)))?;
    let (last, next) = own_span(last).zip(own_span(next)).filter(|_| std::ptr::eq(*segment, *other))?;
    let sealed = [last, next].into_iter().find(|&span| sealing::is_sealed(seals, Some(span)));
    Some(sealed.unwrap_or(Span::new(last.end, next.start)))
}

/// Compares each segment's words with its own, whose old and new `lengths` are given, unless comparing them all
/// together keeps more: then some have moved.
fn steps(was: &[Vec<String>], is: &[Vec<String>], lengths: impl Iterator<Item = [usize; 2]>) -> Vec<DiffOp> {
    let (mut apart, mut from) = (Vec::new(), [0, 0]);
    for [old, new] in lengths {
        apart.extend(capture_diff(Algorithm::Myers, was, from[0]..from[0] + old, is, from[1]..from[1] + new));
        from = [from[0] + old, from[1] + new];
    }
    let kept = |steps: &[DiffOp]| -> usize {
        steps.iter().filter(|step| matches!(step, DiffOp::Equal { .. })).map(|step| step.new_range().len()).sum()
    };
    let together = capture_diff_slices(Algorithm::Myers, was, is);
    if kept(&together) > kept(&apart) { together } else { apart }
}

/// `old` are neighbours, each with its edit. Words can move from one to the next.
/// Words that differ only in capitals or punctuation are the same. A blank line starts a new segment.
pub(super) fn reword(old: &[Segment], edits: &[Edit], seals: &[Span]) -> Reworded {
    let typed: Vec<_> = edits.iter().map(|edit| paragraphs(&edit.text)).collect();
    let before: Vec<_> = old.iter().flat_map(|it| it.words().into_iter().map(move |word| (it, word))).collect();
    let was: Vec<_> = before.iter().map(|(_, word)| text::words(word.text)).collect();
    let is: Vec<_> = typed.iter().flatten().flatten().map(|word| text::words(word)).collect();

    let (mut placed, mut dropped) = (vec![Placed::default(); is.len()], Vec::new());
    let lengths = old.iter().zip(&typed).map(|(old, typed)| [old.word_count(), typed.iter().map(Vec::len).sum()]);
    for step in steps(&was, &is, lengths) {
        let (gone, new) = (&before[step.old_range()], &mut placed[step.new_range()]);
        if matches!(step, DiffOp::Equal { .. }) {
            for (new, (segment, word)) in new.iter_mut().zip(gone) {
                new.detail = WordDetail { span: own_span(word), confidence: word.confidence };
                new.home = segment.span.filter(|_| new.detail.span.is_none());
            }
            continue;
        }
        dropped.extend(gone.iter().filter_map(|(segment, word)| Some((segment.channel, word.span?))));
        let (room, count) = (room(&before, step.old_range(), seals), new.len());
        for (nth, new) in new.iter_mut().enumerate() {
            let share =
                |room: Span| if sealing::is_sealed(seals, Some(room)) { room } else { room.share(nth, nth + 1, count) };
            new.detail.span = room.map(share);
        }
    }
    let mut rest = &placed[..];
    let segments = old.iter().zip(edits).zip(&typed).map(|((old, edit), paragraphs)| {
        let own = rest.split_off(..paragraphs.iter().map(Vec::len).sum::<usize>()).unwrap_or_default();
        split(old, edit, paragraphs, own)
    });
    Reworded { segments: segments.collect(), dropped }
}

fn split(old: &Segment, edit: &Edit, paragraphs: &[Vec<&str>], placed: &[Placed]) -> Vec<Segment> {
    let build = |words: &[&str], placed: &[Placed], span| {
        let mut segment = Segment::from_text("", span).with_speaker(edit.speaker().map(str::to_owned));
        segment.channel = old.channel;
        words.iter().zip(placed).for_each(|(word, placed)| segment.push(word, placed.detail));
        segment
    };
    // A word that has come from a neighbour was said somewhere in that neighbour's time.
    let span = old.span.into_iter().chain(placed.iter().filter_map(|word| word.home)).reduce(Span::cover);
    let whole = build(&paragraphs.concat(), placed, span);
    let (words, mut at) = (whole.words(), 0);
    let edge = |word: usize| words.get(word).filter(|_| word > 0).and_then(|word| word.span).map(|span| span.start);
    let pieces = paragraphs.iter().map(|paragraph| {
        let own = at..at + paragraph.len();
        at = own.end;
        let span =
            whole.span.map(|span| Span::new(edge(own.start).unwrap_or(span.start), edge(own.end).unwrap_or(span.end)));
        build(paragraph, &placed[own], span)
    });
    pieces.collect()
}

/// Whether each word has a time of its own.
pub(super) fn is_timed_by_word(segment: &Segment) -> bool {
    segment.words().iter().all(|word| word.timing == Timing::PerWord)
}
