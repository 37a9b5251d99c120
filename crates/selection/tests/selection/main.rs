mod naive;
mod picks;
mod simulation;

use model::{Millis, Probability, Segment, Span, WordDetail};

fn span(start: u32, end: u32) -> Span {
    Span::new(Millis(start), Millis(end))
}

/// Its words share its time equally.
fn segment(span: Span, words: &[(impl AsRef<str>, f32)]) -> Segment {
    let mut segment = Segment::default();
    for (at, (word, confidence)) in words.iter().enumerate() {
        let detail =
            WordDetail { span: Some(span.share(at, at + 1, words.len())), confidence: Probability::new(*confidence) };
        segment.push(word.as_ref(), detail);
    }
    segment
}
