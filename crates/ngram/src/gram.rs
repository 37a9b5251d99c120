//! A run of words in one integer.

use crate::Word;

pub const MAX_ORDER: usize = 5;
const BITS: usize = 25;
/// A word's number plus one has to fit.
pub(crate) const MAX_WORDS: usize = (1 << BITS) - 1;

/// Up to [`MAX_ORDER`] words, the last in the lowest bits. They sort by length, and then word by word.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gram(u128);

impl Gram {
    pub(crate) const EMPTY: Self = Self(0);

    pub(crate) fn len(self) -> usize {
        (128 - self.0.leading_zeros() as usize).div_ceil(BITS)
    }

    pub(crate) fn then(self, word: Word) -> Self {
        Self(self.0 << BITS | u128::from(word + 1))
    }

    /// Its last `count` words.
    pub(crate) fn tail(self, count: usize) -> Self {
        Self(self.0 & ((1 << (count * BITS)) - 1))
    }

    /// Without its first word.
    pub(crate) fn shortened(self) -> Self {
        self.tail(self.len().saturating_sub(1))
    }

    /// Without its last word.
    pub(crate) fn context(self) -> Self {
        Self(self.0 >> BITS)
    }

    pub(crate) fn last(self) -> Word {
        self.tail(1).0 as Word - 1
    }

    pub(crate) fn words(self) -> impl Iterator<Item = Word> {
        (0..self.len()).rev().map(move |back| Self(self.0 >> (back * BITS)).last())
    }
}

impl FromIterator<Word> for Gram {
    fn from_iter<I: IntoIterator<Item = Word>>(words: I) -> Self {
        words.into_iter().fold(Self::EMPTY, Self::then)
    }
}
