//! Reads a line at a time, since an archive of lattices can be larger than memory.

use crate::Malformed;
use std::{fmt::Display, io::BufRead, str::FromStr};

const LONGEST_LINE: usize = 16 << 20;
/// Links, or nodes, in one lattice. An unpruned hour of speech has about ten million links.
const MOST_PARTS: usize = 30_000_000;

pub(crate) struct Lines<R> {
    source: R,
    buffer: Vec<u8>,
    number: usize,
    /// The last line ended in a carriage return, so a line feed that comes next belongs to it.
    after_return: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Trimmed.
    pub text: &'a str,
    pub number: usize,
}

impl<R: BufRead> Lines<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), number: 0, after_return: false }
    }

    /// A line ends in LF, CRLF or CR.
    pub fn advance(&mut self) -> Result<Option<Line<'_>>, Malformed> {
        self.buffer.clear();
        self.number += 1;
        let number = self.number;
        let unreadable =
            |error: &dyn Display| Malformed::at(number, format!("the file cannot be read as UTF-8 text: {error}"));
        loop {
            let ready = self.source.fill_buf().map_err(|error| unreadable(&error))?;
            match ready {
                [] if self.buffer.is_empty() => return Ok(None),
                [] => break,
                [first, ..] if std::mem::take(&mut self.after_return) && *first == b'\n' => {
                    self.source.consume(1);
                    continue;
                }
                _ => {}
            }
            let end = memchr::memchr2(b'\n', b'\r', ready);
            let taken = end.map_or(ready.len(), |end| end + 1);
            if self.buffer.len() + taken > LONGEST_LINE {
                return Err(Malformed::at(number, "the line is over 16 MB long"));
            }
            self.buffer.extend(&ready[..taken]);
            self.after_return = ready[taken - 1] == b'\r';
            self.source.consume(taken);
            if end.is_some() {
                break;
            }
        }
        let text = str::from_utf8(&self.buffer).map_err(|error| unreadable(&error))?;
        Ok(Some(Line { text: text.strip_prefix('\u{feff}').unwrap_or(text).trim_ascii(), number }))
    }
}

impl Line<'_> {
    pub fn fault(self, reason: impl Into<String>) -> Malformed {
        Malformed::at(self.number, reason)
    }

    pub fn require_room(self, parts: usize) -> Result<(), Malformed> {
        if parts < MOST_PARTS { Ok(()) } else { Err(self.fault("the lattice has over 30 million links; prune it")) }
    }

    pub fn parse<T: FromStr>(self, text: &str, what: &str) -> Result<T, Malformed> {
        text.parse().map_err(|_| self.fault(format!("\"{}\" is not {what}", text.chars().take(40).collect::<String>())))
    }

    /// Infinities pass, since a score may stand for an impossible link.
    pub fn real(self, text: &str, what: &str) -> Result<f64, Malformed> {
        let value: f64 = self.parse(text, what)?;
        if value.is_nan() { Err(self.fault(format!("\"{text}\" is not {what}"))) } else { Ok(value) }
    }
}
