//! How many recordings were made in each stretch of years.

use model::search::Filter;
use std::collections::BTreeMap;

const MOST_PERIODS: i64 = 16;

#[derive(Debug, Clone)]
pub struct Timeline {
    /// Without a gap, from the first that has any recording to the last.
    pub periods: Vec<Period>,
}

#[derive(Debug, Clone)]
pub struct Period {
    /// Its first and last year.
    pub years: [i64; 2],
    pub recordings: u32,
    /// Narrows a search to it.
    pub filter: Filter,
}

impl Timeline {
    /// `None` unless there are two years to tell apart.
    pub(super) fn new(field: &str, years: impl Iterator<Item = i64>) -> Option<Self> {
        let mut counts = BTreeMap::<i64, u32>::new();
        years.for_each(|year| *counts.entry(year).or_default() += 1);
        let (&first, &last) =
            counts.keys().next().zip(counts.keys().next_back()).filter(|(first, last)| first < last)?;
        let step =
            [1, 2, 5, 10, 25, 50].into_iter().find(|step| last / step - first / step < MOST_PERIODS).unwrap_or(100);
        let periods = (first / step..=last / step).map(|nth| {
            let (from, to) = (nth * step, nth * step + step - 1);
            let filter = Filter { field: field.to_owned(), value: format!("{from}..{to}") };
            Period { years: [from, to], recordings: counts.range(from..=to).map(|(_, count)| count).sum(), filter }
        });
        Some(Self { periods: periods.collect() })
    }
}
