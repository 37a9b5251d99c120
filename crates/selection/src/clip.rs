//! What a transcriber hears of an utterance, and which words fall in it.

use model::{Millis, Segment, Span, Transcript};

/// Word times are a little off, so a clip takes up to this much of the pause on each side.
pub const MARGIN: Millis = Millis(250);

pub(crate) fn middle(span: Span) -> Millis {
    Millis(span.start.0.midpoint(span.end.0))
}

/// The segments that take time, by channel and then start, each with its span and its clip. Two
/// neighbours share the pause between them.
pub fn clips(transcript: &Transcript) -> Vec<(&Segment, Span, Span)> {
    let timed = transcript.segments.iter().filter_map(|it| Some((it, it.span.filter(|span| span.end > span.start)?)));
    let mut clips: Vec<_> =
        timed.map(|(it, span)| (it, span, Span::new(span.start - MARGIN, span.end + MARGIN))).collect();
    clips.sort_by_key(|(segment, span, _)| (segment.channel, span.start));
    for at in 1..clips.len() {
        let ((before, earlier, _), (after, later, _)) = (clips[at - 1], clips[at]);
        if before.channel == after.channel {
            let half = Millis((later.start - earlier.end).0 / 2).min(MARGIN);
            (clips[at - 1].2.end, clips[at].2.start) = (earlier.end + half, later.start - half);
        }
    }
    clips
}

/// Plays the transcriber from a transcript that is already there.
pub struct Transcriber<'a> {
    /// By their middles.
    words: Vec<(Millis, u8, &'a str)>,
    several_channels: bool,
}

impl<'a> Transcriber<'a> {
    /// `None` if it has no times.
    pub fn new(transcript: &'a Transcript) -> Option<Self> {
        let mut words = Vec::new();
        for segment in &transcript.segments {
            words.extend(segment.words().iter().filter_map(|it| Some((middle(it.span?), segment.channel, it.text))));
        }
        words.sort_by_key(|&(middle, ..)| middle);
        let &(_, channel, _) = words.first()?;
        Some(Self { several_channels: words.iter().any(|word| word.1 != channel), words })
    }

    /// The tokens of the words whose middles lie in a clip.
    pub fn hear(&self, channel: u8, clip: Span) -> Vec<String> {
        let at = |time| self.words.partition_point(|&(middle, ..)| middle < time);
        let own =
            self.words[at(clip.start)..at(clip.end)].iter().filter(|it| !self.several_channels || it.1 == channel);
        crate::said(&own.map(|&(.., word)| word).collect::<Vec<_>>().join(" "))
    }
}
