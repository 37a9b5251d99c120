//! Numbers and dates in metadata, and ranges of them.

use crate::{Error, Result};
use std::cmp::Ordering;

/// A number, or a date whose number is its year.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Point {
    pub number: f64,
    month: Option<u8>,
    day: Option<u8>,
}

impl Point {
    /// `42`, `1,250.5`, `1976`, `1976-06` or `1976-06-08`.
    fn exactly(text: &str) -> Option<Self> {
        let in_thousands = text.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
        if let Some(number) = text.replace(',', "").parse().ok().filter(|it: &f64| it.is_finite() && in_thousands) {
            return Some(Self { number, month: None, day: None });
        }
        let mut parts = text.split(['T', ' ']).next()?.split('-');
        let year: u16 = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
        let part = |text: &str, most| text.parse().ok().filter(|it| (1..=most).contains(it));
        let month = part(parts.next()?, 12)?;
        let day = parts.next().map_or(Some(None), |day| part(day, 31).map(Some))?;
        Some(Self { number: year.into(), month: Some(month), day })
    }

    /// Also the first year in a short value such as `c. 1900` or `spring 1976`.
    pub fn within(text: &str) -> Option<Self> {
        Self::exactly(text).or_else(|| {
            let mut years = text.split(|it: char| !it.is_ascii_digit()).filter(|run| run.len() == 4);
            Self::exactly(years.next().filter(|_| text.len() <= 30)?).filter(|it| it.is_year())
        })
    }

    /// Rises with the date.
    pub fn ordinal(self) -> (i64, Option<u8>, Option<u8>) {
        (self.number as i64, self.month, self.day)
    }

    pub fn is_year(self) -> bool {
        (1400.0..2200.0).contains(&self.number)
    }

    /// Only as finely as both are known, so `1976-06-08` is neither before nor after `1976`.
    fn compare(self, other: Self) -> Ordering {
        let finer = |a: Option<u8>, b| a.zip(b).map_or(Ordering::Equal, |(a, b)| a.cmp(&b));
        self.number.total_cmp(&other.number).then(finer(self.month, other.month)).then(finer(self.day, other.day))
    }
}

/// It includes both ends.
pub(super) struct Range([Option<Point>; 2]);

impl Range {
    pub fn new(bounds: [&str; 2]) -> Result<Self> {
        let [from, to] = bounds.map(|bound| match Point::exactly(bound) {
            None if !bound.is_empty() => Err(Error::Invalid(format!(
                "\"{bound}\" cannot end a range; write a number, a year or a date like 1976-06-08"
            ))),
            point => Ok(point),
        });
        Ok(Self([from?, to?]))
    }

    pub fn holds(&self, point: Point) -> bool {
        let [from, to] = self.0;
        from.is_none_or(|from| point.compare(from).is_ge()) && to.is_none_or(|to| point.compare(to).is_le())
    }
}
