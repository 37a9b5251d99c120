//! Takes out of a transcript what two faithful transcribers could write differently.
//!
//! Numbers are first spelled out and then read back as digits, so that "10:30", "1.5 million" and
//! "1500" each end up the same as the words that they stand for, however those were grouped.

use crate::Names;
use std::ops::Range;
use text::numbers;

/// What `evaluate` says that it did.
pub const DESCRIPTION: &str = "Both sides were normalised: case, punctuation, accents, bracketed notes and fillers \
    were removed, and numbers, contractions and titles were written one way.";

const FILLERS: [&str; 13] = ["ah", "eh", "er", "erm", "hm", "hmm", "mhm", "mm", "mmm", "uh", "uhm", "um", "umm"];

/// These come before [`CLITICS`], which would make "ai not" of "ain't".
const SPELLINGS: [(&str, &str); 21] = [
    ("ain't", "ain't"),
    ("alright", "all right"),
    ("can't", "can not"),
    ("cannot", "can not"),
    ("dollar", "dollars"),
    ("dr", "doctor"),
    ("em", "them"),
    ("gonna", "going to"),
    ("gotta", "got to"),
    ("kinda", "kind of"),
    ("let's", "let us"),
    ("mr", "mister"),
    ("mrs", "missus"),
    ("ok", "okay"),
    ("shan't", "shall not"),
    ("sorta", "sort of"),
    ("til", "until"),
    ("till", "until"),
    ("wanna", "want to"),
    ("won't", "will not"),
    ("y'know", "you know"),
];

const CLITICS: [(&str, &str); 6] =
    [("n't", "not"), ("'re", "are"), ("'ll", "will"), ("'ve", "have"), ("'m", "am"), ("'d", "would")];

/// After any other word, 's is as likely to be a possessive.
const TAKE_IS: [&str; 10] = ["he", "here", "how", "it", "she", "that", "there", "what", "where", "who"];

/// A bracket that does not close within this many words is a slip, and hides nothing.
const NOTE_WORDS: usize = 30;
/// No number takes more.
const NUMBER_WORDS: usize = 32;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Normalised {
    pub words: Vec<u32>,
    /// For each, the position of the written word that it starts in.
    pub sources: Vec<u32>,
}

/// Works out each distinct written word once.
#[derive(Default)]
pub struct Normaliser {
    words: Names,
    /// Whether each of `words` can start a number, or the words around one.
    numeric: Vec<bool>,
    written: Names,
    expansions: Vec<Range<usize>>,
    expanded: Vec<u32>,
}

impl Normaliser {
    pub fn word(&self, id: u32) -> &str {
        self.words.name(id)
    }

    pub fn run(&mut self, written: &[&str]) -> Normalised {
        let mut spelled = Normalised::default();
        for (at, word) in spoken(written) {
            let id = self.written.add(word) as usize;
            if id == self.expansions.len() {
                self.expand(word);
            }
            for &word in &self.expanded[self.expansions[id].clone()] {
                spelled.words.push(word);
                spelled.sources.push(at as u32);
            }
        }
        self.with_digits(spelled)
    }

    fn add(&mut self, word: &str) -> u32 {
        let id = self.words.add(word);
        if id as usize == self.numeric.len() {
            self.numeric.push(matches!(word, "a" | "$" | "per") || numbers::is_numeric(word));
        }
        id
    }

    fn expand(&mut self, written: &str) {
        let mut words: Vec<&str> = Vec::new();
        let tokens = text::words(&written.replace('%', " percent ").replace('&', " and "));
        let cents =
            tokens.first().and_then(|it| it.strip_prefix("0.")).filter(|it| written.contains('$') && it.len() == 2);
        if let Some(cents) = cents {
            spell(cents.strip_prefix('0').unwrap_or(cents), &mut words);
            words.push("cents");
        } else if written.contains('$') {
            words.push("$");
        }
        for token in &tokens[usize::from(cents.is_some())..] {
            spell(token, &mut words);
        }
        let from = self.expanded.len();
        for word in words {
            let id = self.add(word);
            self.expanded.push(id);
        }
        self.expansions.push(from..self.expanded.len());
    }

    /// In place: a number is never longer than its words, and "dollars" takes the room of its "$".
    fn with_digits(&mut self, mut text: Normalised) -> Normalised {
        let (mut at, mut kept, mut in_dollars) = (0, 0, false);
        while at < text.words.len() {
            let (mut word, source, mut taken) = (text.words[at], text.sources[at], 1);
            if self.numeric[word as usize] {
                if self.word(word) == "per" && text.words.get(at + 1).is_some_and(|&it| self.word(it) == "cent") {
                    (word, taken) = (self.add("percent"), 2);
                }
                if self.word(word) == "$" {
                    (at, in_dollars) = (at + 1, true);
                    continue;
                }
                let ahead: Vec<&str> =
                    text.words[at..].iter().take(self.reach(&text.words[at..])).map(|&it| self.word(it)).collect();
                if let Some(reading) = numbers::read(&ahead) {
                    (word, taken) = (self.add(&reading.digits), reading.words);
                }
            }
            at += taken;
            let dollars = std::mem::take(&mut in_dollars).then(|| self.add("dollars"));
            for word in std::iter::once(word).chain(dollars.filter(|it| text.words.get(at) != Some(it))) {
                (text.words[kept], text.sources[kept], kept) = (word, source, kept + 1);
            }
        }
        text.words.truncate(kept);
        text.sources.truncate(kept);
        text
    }

    /// How many words a number at the front could take.
    fn reach(&self, words: &[u32]) -> usize {
        let in_number = |&&word: &&u32| {
            self.numeric[word as usize] || matches!(self.word(word), "and" | "point" | "oh" | "o" | "aught" | "half")
        };
        words.iter().take(NUMBER_WORDS).take_while(in_number).count()
    }
}

pub(crate) fn is_filler(token: &str) -> bool {
    FILLERS.contains(&token)
}

/// The words outside notes such as `[laughs]`, `<unk>` and `(tape ends)`, with their positions.
pub fn spoken<'a>(written: &[&'a str]) -> impl Iterator<Item = (usize, &'a str)> {
    let mut resume = 0;
    written.iter().enumerate().filter_map(move |(at, &word)| {
        if at < resume {
            return None;
        }
        let Some(open) = word.bytes().position(|byte| matches!(byte, b'[' | b'<' | b'(')) else {
            return Some((at, word));
        };
        let closer = match word.as_bytes()[open] {
            b'[' => ']',
            b'<' => '>',
            _ => ')',
        };
        let Some(length) = written[at..].iter().take(NOTE_WORDS).position(|word| word.contains(closer)) else {
            return Some((at, word));
        };
        resume = at + length + 1;
        Some((at, &word[..open]))
    })
}

fn spell<'a>(token: &'a str, words: &mut Vec<&'a str>) {
    if token.bytes().any(|byte| byte.is_ascii_digit()) {
        if let Some(usual) = numbers::spellings(token).first() {
            return words.extend(usual);
        }
        // "q3" is "q three".
        let mut rest = token;
        while let Some(first) = rest.chars().next() {
            let end = rest.find(|it: char| it.is_ascii_digit() != first.is_ascii_digit()).unwrap_or(rest.len());
            let (run, later) = rest.split_at(end);
            match numbers::spellings(run).first() {
                Some(usual) => words.extend(usual),
                None => words.extend(Some(run.trim_matches(['.', '\''])).filter(|run| !run.is_empty())),
            }
            rest = later;
        }
    } else if let Some((_, usual)) = SPELLINGS.iter().find(|(variant, _)| *variant == token) {
        words.extend(usual.split(' '));
    } else if let Some((host, full)) = CLITICS.iter().find_map(|(end, full)| Some((token.strip_suffix(end)?, *full))) {
        words.extend([host, full].into_iter().filter(|word| !word.is_empty()));
    } else if let Some(host) = token.strip_suffix("'s").filter(|host| TAKE_IS.contains(host)) {
        words.extend([host, "is"]);
    } else if !is_filler(token) {
        words.push(token);
    }
}
