//! What seals hide of a transcript and of an index. The keyword index applies the same rule.

use crate::{Millis, Segment, Span, Timing, Transcript, Word, WordDetail};

/// Stands where a passage has been left out.
pub const MARKER: &str = "[sealed]";

/// The time by which a word is judged: its own, or else its whole segment's, since a time that is only
/// interpolated may be seconds out.
pub fn judged_span(segment: &Segment, word: &Word<'_>) -> Option<Span> {
    if word.timing == Timing::PerWord { word.span } else { segment.span }
}

/// What has no time may lie under any seal.
pub fn is_sealed(seals: &[Span], span: Option<Span>) -> bool {
    seals.iter().any(|seal| span.is_none_or(|span| seal.overlaps(span)))
}

/// A stretch of one segment that is wholly sealed or wholly open.
pub struct Run {
    /// As hits count words.
    pub first_word: u32,
    pub sealed: bool,
    pub segment: Segment,
}

/// Cuts the segments where seals begin and end.
pub fn runs(segments: Vec<Segment>, seals: &[Span]) -> Vec<Run> {
    let (mut runs, mut first_word) = (Vec::with_capacity(segments.len()), 0);
    let mut push = |sealed, segment: Segment| {
        let length = segment.word_count() as u32;
        runs.push(Run { first_word, sealed, segment });
        first_word += length;
    };
    for segment in segments {
        let words = if seals.is_empty() { Vec::new() } else { segment.words() };
        let hidden = |word: &Word<'_>| is_sealed(seals, judged_span(&segment, word));
        if !words.iter().any(hidden) {
            push(false, segment);
            continue;
        }
        for words in words.chunk_by(|a, b| hidden(a) == hidden(b)) {
            let span = words.iter().filter_map(|word| judged_span(&segment, word)).reduce(Span::cover);
            let mut piece =
                Segment { speaker: segment.speaker.clone(), channel: segment.channel, span, ..Segment::default() };
            for word in words {
                let span = word.span.filter(|_| word.timing == Timing::PerWord);
                piece.push(word.text, WordDetail { span, confidence: word.confidence });
            }
            push(hidden(&words[0]), piece);
        }
    }
    runs
}

impl Transcript {
    /// What may be shown. Also gives the seals together with the times of all that they took.
    /// `marked` leaves a [`MARKER`] for each passage.
    pub fn without(self, seals: &[Span], marked: bool) -> (Self, Vec<Span>) {
        if seals.is_empty() {
            return (self, Vec::new());
        }
        let (mut segments, mut taken, mut in_seal) = (Vec::new(), seals.to_vec(), false);
        for Run { sealed, segment, .. } in runs(self.segments, seals) {
            if !sealed {
                segments.push(segment);
            } else {
                taken.extend(segment.span);
                segments.extend((marked && !in_seal).then(|| Segment::from_text(MARKER, segment.span)));
            }
            in_seal = sealed;
        }
        // An alternative beside a hidden word is another guess at that word.
        let alternatives = self.alternatives.into_iter().filter(|it| !is_sealed(&taken, Some(it.span))).collect();
        (Self { segments, alternatives }, taken)
    }
}

/// Whether a seal touches the index entry that starts at `start`. It lasts until the next of `starts`.
pub fn hides_topic(seals: &[Span], starts: &[Millis], start: Millis) -> bool {
    let end = starts.iter().copied().filter(|&other| other > start).min().unwrap_or(Millis(u32::MAX));
    is_sealed(seals, Some(Span::new(start, end)))
}
