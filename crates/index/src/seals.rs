//! Which tokens and records of a document its seals hide.

use crate::{
    Damaged,
    file::{Document, Entry, IndexFile},
};
use model::{Span, sealing};
use std::ops::Range;
use text::Tokens;

#[derive(Default)]
pub(crate) struct Hidden {
    /// Rising, disjoint ranges of positions.
    positions: Vec<Range<u32>>,
    /// Likewise of words, in reading order.
    words: Vec<Range<u32>>,
    /// The seals, and the times of all that they hide.
    spans: Vec<Span>,
}

impl Hidden {
    pub fn place(file: &IndexFile, document: &Document, seals: &[Span]) -> Result<Self, Damaged> {
        let mut hidden = Self { spans: seals.to_vec(), ..Self::default() };
        if seals.is_empty() {
            return Ok(hidden);
        }
        for entry in file.entries(document)?.iter().map(Entry::from_bytes) {
            let segment = file.segment(entry)?;
            let mut position = entry.position;
            for (number, word) in (entry.word..).zip(segment.words()) {
                let first = position;
                let mut tokens = Tokens::new(word.text);
                while tokens.advance().is_some() {
                    position += 1;
                }
                let when = sealing::judged_span(&segment, &word);
                if sealing::is_sealed(seals, when) {
                    hidden.positions.push(first..position);
                    hidden.words.push(number..number + 1);
                    let within = |seal: &Span, span: &Span| seal.cover(*span) == *seal;
                    hidden.spans.extend(when.filter(|span| !seals.iter().any(|seal| within(seal, span))));
                }
            }
        }
        hidden.positions.retain(|range| !range.is_empty());
        hidden.words.sort_by_key(|range| range.start);
        hidden.spans.dedup();
        Ok(hidden)
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    pub fn touches(&self, positions: &Range<u32>) -> bool {
        overlaps(&self.positions, positions)
    }

    pub fn holds_word(&self, word: u32) -> bool {
        overlaps(&self.words, &(word..word + 1))
    }

    /// A record that overlaps a hidden word is another guess at that word, so it is hidden too.
    pub fn covers(&self, span: Span) -> bool {
        self.spans.iter().any(|hidden| hidden.overlaps(span))
    }
}

fn overlaps(ranges: &[Range<u32>], other: &Range<u32>) -> bool {
    let next = ranges.get(ranges.partition_point(|range| range.end <= other.start));
    next.is_some_and(|range| range.start < other.end)
}
