//! Reads a transcript of an archive exactly as it was written. The importer reads the same JSON, but repairs what it
//! finds, and here that would be a loss.

use model::{Alternative, Millis, Probability, Segment, Span, Transcript, WordDetail};
use serde::Deserialize;

#[derive(Deserialize)]
struct Written {
    segments: Vec<WrittenSegment>,
    #[serde(default)]
    alternatives: Vec<WrittenAlternative>,
}

#[derive(Deserialize)]
struct WrittenSegment {
    start: Option<Millis>,
    end: Option<Millis>,
    speaker: Option<String>,
    channel: u8,
    words: Vec<WrittenWord>,
}

#[derive(Deserialize)]
struct WrittenWord {
    text: String,
    start: Option<Millis>,
    end: Option<Millis>,
    confidence: Option<Probability>,
    #[serde(default)]
    interpolated: bool,
}

#[derive(Deserialize)]
struct WrittenAlternative {
    text: String,
    channel: u8,
    start: Millis,
    end: Millis,
    posterior: Probability,
}

pub(super) fn read(bytes: &[u8]) -> serde_json::Result<Transcript> {
    let Written { segments, alternatives } = serde_json::from_slice(bytes)?;
    let span = |start: Option<Millis>, end: Option<Millis>| Some(Span::new(start?, end?));
    let segments = segments.into_iter().map(|written| {
        let mut segment = Segment::from_text("", span(written.start, written.end)).with_speaker(written.speaker);
        segment.channel = written.channel;
        for WrittenWord { text, start, end, confidence, interpolated } in written.words {
            segment.push(&text, WordDetail { span: span(start, end).filter(|_| !interpolated), confidence });
        }
        segment
    });
    let alternatives = alternatives.into_iter().map(|WrittenAlternative { text, channel, start, end, posterior }| {
        Alternative { text, channel, span: Span::new(start, end), posterior }
    });
    Ok(Transcript { segments: segments.collect(), alternatives: alternatives.collect() })
}
