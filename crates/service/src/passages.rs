//! Links to a passage that survive correction and re-import.
//!
//! A link holds the passage's time within its part, which plays from the right moment whatever becomes of the
//! text, and a fingerprint of its first and last words, by which it is found again. Nothing is stored, and the
//! link gives away no words, so a passage that is later sealed is simply not found.

use crate::{Error, Result};
use model::{Millis, links, reading::Reading};
use std::ops::RangeInclusive;

/// How many words at each end make the fingerprint, at one character each.
const EDGE: usize = 8;
const ALPHABET: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// Another transcript of the same speech has a word within this of where the link's had it.
const NEARBY: Millis = Millis(60_000);

/// The words that a viewer has been given.
pub struct Words<'a> {
    reading: &'a Reading,
    words: Vec<Said<'a>>,
}

struct Said<'a> {
    number: u32,
    text: &'a str,
    start: Option<Millis>,
    speaker: Option<&'a str>,
}

pub struct Passage {
    /// Its first and last words, as hits count them.
    pub words: [u32; 2],
    /// When those start.
    pub times: Option<[Millis; 2]>,
    /// Each speaker, with what they say in it.
    pub turns: Vec<(Option<String>, String)>,
    /// Goes in its link as `passage`.
    pub key: String,
}

/// Links that people have published depend on this, so it must never change.
fn print(word: &Said<'_>) -> u8 {
    let plain: String = word.text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    let hash = plain.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    ALPHABET[(hash % 62) as usize]
}

/// Where the edge word of a fingerprint now stands. `prints` and `edge` both run away from the passage's edge.
fn locate(prints: &[u8], edge: &[u8], among: RangeInclusive<usize>, expected: usize, least: usize) -> Option<usize> {
    let shared = |at: usize| {
        // In order, with room for two words to have come in.
        let mut window = &prints[at..prints.len().min(at + edge.len() + 2)];
        let mut take = |print: &&u8| {
            window.iter().take(3).position(|it| it == *print).map(|found| window = &window[found + 1..]).is_some()
        };
        edge.iter().filter(&mut take).count()
    };
    let aligned = |at: usize| edge.iter().zip(&prints[at..]).filter(|(a, b)| a == b).count();
    let candidates = among.filter(|&at| at < prints.len() && shared(at) >= least.min(edge.len()));
    candidates
        .max_by_key(|&at| (shared(at), prints[at] == edge[0], aligned(at), std::cmp::Reverse(at.abs_diff(expected))))
}

impl<'a> Words<'a> {
    pub fn of(reading: &'a Reading) -> Self {
        let (mut words, mut speaker) = (Vec::new(), None);
        for paragraph in reading.paragraphs.iter().filter(|paragraph| !paragraph.text.is_empty()) {
            speaker = paragraph.speaker.as_deref().or(speaker);
            words.extend(paragraph.text.split(' ').enumerate().map(|(nth, text)| Said {
                number: paragraph.first_word + nth as u32,
                text,
                start: paragraph.starts.get(nth).copied(),
                speaker,
            }));
        }
        Self { reading, words }
    }

    /// From the first to the last of these words.
    pub fn between(&self, [first, last]: [u32; 2]) -> Result<Passage> {
        let from = self.words.partition_point(|word| word.number < first);
        self.passage(from, self.words.partition_point(|word| word.number <= last))
    }

    /// The words that start in this time. A clock shows whole seconds, so the last is taken whole.
    pub fn during(&self, [from, to]: [Millis; 2]) -> Result<Passage> {
        let within = |word: &Said<'_>| word.start.is_some_and(|start| from <= start && start < to + Millis(1000));
        let first = self.words.iter().position(within).unwrap_or(0);
        self.passage(first, self.words.iter().rposition(within).map_or(0, |last| last + 1))
    }

    fn passage(&self, from: usize, to: usize) -> Result<Passage> {
        let own = self.words.get(from..to).filter(|words| !words.is_empty());
        let own = own.ok_or_else(|| Error::Invalid("the transcript has no words there".into()))?;
        let (first, last) = (&own[0], &own[own.len() - 1]);
        let head: String = self.words[from..].iter().take(EDGE).map(|word| char::from(print(word))).collect();
        let tail: String = self.words[..to].iter().rev().take(EDGE).map(|word| char::from(print(word))).collect();
        let turns = own.chunk_by(|a, b| a.speaker == b.speaker).map(|turn| {
            let unbroken = turn.chunk_by(|a, b| a.number + 1 == b.number);
            let pieces: Vec<_> =
                unbroken.map(|run| run.iter().map(|word| word.text).collect::<Vec<_>>().join(" ")).collect();
            (turn[0].speaker.map(str::to_owned), pieces.join(&format!(" {} ", model::sealing::MARKER)))
        });
        Ok(Passage {
            words: [first.number, last.number],
            times: first.start.zip(last.start).map(Into::into),
            turns: turns.collect(),
            key: format!("{from}-{}-{head}-{tail}", own.len()),
        })
    }

    /// The passage that had this key and started at `time`, if its words can still be told.
    pub fn find(&self, key: &str, time: Option<Millis>) -> Option<Passage> {
        let [place, length, head, tail] = key.split('-').collect::<Vec<_>>().try_into().ok()?;
        let (place, length): (usize, usize) =
            (place.parse().ok()?, length.parse::<usize>().ok()?.min(self.words.len()));
        let (head, tail) = (head.as_bytes(), tail.as_bytes());
        let last =
            self.words.len().checked_sub(1).filter(|_| [head, tail].iter().all(|it| (1..=EDGE).contains(&it.len())))?;
        let mut prints: Vec<u8> = self.words.iter().map(print).collect();
        let at = |time: Millis| self.words.iter().position(|word| word.start >= Some(time)).unwrap_or(last);
        // The fewer the places to look in, the fewer words need agree to rule out chance.
        let from = match time.filter(|_| self.words.iter().any(|word| word.start.is_some())) {
            Some(time) => locate(&prints, head, at(time - NEARBY)..=at(time + NEARBY), at(time), 5),
            None => locate(&prints, head, 0..=last, place, 6),
        }?;
        prints.reverse();
        let expected = (from + length.max(1) - 1).min(last);
        let farthest = (expected + length / 2 + 2 * EDGE).min(last);
        let to = last - locate(&prints, tail, last - farthest..=last - from, last - expected, 5)?;
        self.passage(from, to + 1).ok()
    }

    /// `page` is the recording's.
    pub fn link(&self, page: &str, passage: &Passage) -> String {
        let page =
            passage.times.map_or_else(|| page.to_owned(), |[start, _]| lasting_moment(self.reading, page, start));
        links::with(page, [("passage", &*passage.key)])
    }
}

/// A link to a moment, by its time within its part, so that it holds if the parts are moved.
pub fn lasting_moment(reading: &Reading, page: &str, time: Millis) -> String {
    match reading.offsets.iter().rposition(|&offset| offset <= time).filter(|&part| part > 0) {
        Some(part) => {
            links::with(links::moment(page, time - reading.offsets[part]), [("part", &*(part + 1).to_string())])
        }
        None => links::moment(page, time),
    }
}

/// The time on the recording that a link's `t` and `part` stand for.
pub fn moment(reading: &Reading, seconds: &str, part: &str) -> Option<Millis> {
    let offset = part.parse::<usize>().ok().and_then(|part| reading.offsets.get(part.checked_sub(1)?));
    Some(Millis::from_seconds(seconds.trim().parse().ok()?)? + offset.copied().unwrap_or_default())
}
