//! The orders in which a scope's recordings can be listed.

use super::table::Table;
use crate::scope::Scope;
use model::{Facts, search::Sort};
use std::cmp::Reverse;

/// One order of all the slots.
pub(super) struct Order {
    pub slots: Vec<u32>,
    /// Where each slot stands in it.
    places: Vec<u32>,
}

/// `Ada Quill` is filed as `Quill, Ada` is.
fn surname_first(name: &str) -> String {
    let turned = name.rsplit_once(' ').filter(|_| !name.contains(',')).map(|(given, last)| format!("{last} {given}"));
    text::words(turned.as_deref().unwrap_or(name)).join(" ")
}

impl Order {
    /// Ties, and those with no key, stay by title.
    fn by<K: Ord>(keys: Vec<Option<K>>) -> Self {
        let mut slots: Vec<u32> = (0..keys.len() as u32).collect();
        slots.sort_by_key(|&slot| (keys[slot as usize].is_none(), &keys[slot as usize]));
        let mut places = vec![0; slots.len()];
        (0..).zip(&slots).for_each(|(place, &slot)| places[slot as usize] = place);
        Self { slots, places }
    }

    pub fn new(scope: &Scope, table: &Table, sort: Sort) -> Self {
        let dates = || table.least(Facts::Date, |value| value.point.map(|point| point.ordinal()));
        match sort {
            Sort::Title => Self::by(vec![None::<()>; scope.entries.len()]),
            Sort::Narrator => Self::by(table.least(Facts::Narrators, |value| Some(surname_first(&value.text)))),
            Sort::Oldest => Self::by(dates()),
            Sort::Newest => Self::by(dates().into_iter().map(|date| date.map(Reverse)).collect()),
            Sort::Longest => Self::by(scope.entries.iter().map(|entry| entry.duration().map(Reverse)).collect()),
        }
    }

    pub fn place(&self, slot: usize) -> u32 {
        self.places[slot]
    }

    pub fn arrange(&self, slots: &mut [usize]) {
        slots.sort_unstable_by_key(|&slot| self.place(slot));
    }
}
