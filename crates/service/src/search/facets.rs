//! Picks the metadata fields that make useful filters, and counts their values.

use super::{
    Target,
    table::{Column, Passing, Table},
    timeline::Timeline,
};
use crate::{Result, Service, Viewer, scope::Scope};
use index::{Options, Query, Window};
use model::{
    Facts,
    search::{Aids, Facet, FacetValue, Search},
};
use std::cmp::Reverse;

const MOST_LISTS: usize = 6;
const MOST_RANGES: usize = 3;
const MOST_VALUES: usize = 500;
const LONGEST_VALUE: usize = 60;

/// The ways to narrow a search.
#[derive(Debug, Clone, Default)]
pub struct Overview {
    pub facets: Vec<Facet>,
    pub timeline: Option<Timeline>,
}

/// A table's facets, laid out so that counting costs no more than the recordings found.
pub(super) struct Browser {
    offered: Vec<Offered>,
    /// The field that gives dates, and each slot's year.
    years: Option<(String, Vec<Option<i64>>)>,
    /// Of all the recordings.
    whole: Overview,
}

struct Offered {
    field: String,
    range: Option<[f64; 2]>,
    values: Vec<String>,
    /// Each slot's places in `values` are `held[starts[slot]..starts[slot + 1]]`.
    starts: Vec<usize>,
    held: Vec<u32>,
}

impl Offered {
    fn new(column: &Column, range: Option<[f64; 2]>, recordings: usize) -> Self {
        let listed = || column.values.values().filter(|_| range.is_none());
        let pairs = listed().zip(0..).flat_map(|(value, place)| value.slots.iter().map(move |&slot| (slot, place)));
        let mut pairs: Vec<(u32, u32)> = pairs.collect();
        pairs.sort_unstable();
        Self {
            field: column.name.clone(),
            range,
            values: listed().map(|value| value.text.clone()).collect(),
            starts: (0..=recordings as u32).map(|slot| pairs.partition_point(|pair| pair.0 < slot)).collect(),
            held: pairs.into_iter().map(|(_, place)| place).collect(),
        }
    }

    /// Values that none of the slots has are left out.
    fn count(&self, slots: &[usize]) -> Facet {
        let (mut counts, mut met) = (vec![0; self.values.len()], Vec::new());
        for &place in slots.iter().flat_map(|&slot| &self.held[self.starts[slot]..self.starts[slot + 1]]) {
            met.extend((counts[place as usize] == 0).then_some(place as usize));
            counts[place as usize] += 1;
        }
        let order = |&place: &usize| (Reverse(counts[place]), place);
        if met.len() > MOST_VALUES {
            met.select_nth_unstable_by_key(MOST_VALUES, order);
            met.truncate(MOST_VALUES);
        }
        met.sort_unstable_by_key(order);
        let values = met.into_iter().map(|at| FacetValue { value: self.values[at].clone(), count: Some(counts[at]) });
        Facet { field: self.field.clone(), values: values.collect(), range: self.range }
    }
}

impl Browser {
    pub fn new(table: &Table) -> Self {
        let offered = choose(&table.columns).into_iter().map(|(it, range)| Offered::new(it, range, table.recordings));
        let years = table.least(Facts::Date, |value| Some(value.point.filter(|it| it.is_year())?.ordinal().0));
        let years = table.column_for(Facts::Date).map(|column| (column.name.clone(), years));
        let mut browser = Self { offered: offered.collect(), years, whole: Overview::default() };
        browser.whole = browser.overview(Some(&(0..table.recordings).collect::<Vec<_>>()), &Passing::new());
        browser
    }

    /// `found` are the slots that the words of a search find, if it has any.
    fn overview(&self, found: Option<&[usize]>, passing: &Passing) -> Overview {
        // `None` for all of them.
        let narrowed = |except: Option<&str>| -> Option<Vec<usize>> {
            let mut filters =
                passing.iter().filter(|(field, _)| Some(field.as_str()) != except).map(|(_, flags)| flags);
            let mut slots = match found {
                Some(found) => found.to_vec(),
                None => {
                    filters.next()?.iter().enumerate().filter(|(_, passes)| **passes).map(|(slot, _)| slot).collect()
                }
            };
            filters.for_each(|flags| slots.retain(|&slot| flags[slot]));
            Some(slots)
        };
        let Some(all) = narrowed(None) else { return self.whole.clone() };
        let facets = self.offered.iter().enumerate().map(|(at, offered)| match offered.field.to_lowercase() {
            own if passing.contains_key(&own) => {
                narrowed(Some(&own)).map_or_else(|| self.whole.facets[at].clone(), |slots| offered.count(&slots))
            }
            _ => offered.count(&all),
        });
        let timeline =
            self.years.as_ref().and_then(|(field, years)| Timeline::new(field, all.iter().filter_map(|&it| years[it])));
        Overview { facets: facets.collect(), timeline }
    }
}

impl Service {
    /// Each value is counted among the recordings that the search finds, leaving aside the filters on
    /// its own field, so that the count is what ticking it would add. Those with none are left out.
    pub async fn overview(&self, viewer: &Viewer, target: &Target, search: &Search) -> Result<Overview> {
        let scope = self.visible_scope(viewer, target).await?;
        let unfiltered = Search { filters: Vec::new(), ..search.clone() };
        let mut found = self.matching_metadata(&scope, &unfiltered, Aids::ALL).await?;
        if search.uses_keywords() {
            let (query, options) =
                (Query::parse(&search.q)?, Options { aids: Aids::ALL, confidence: search.confidence });
            let (window, allowed) = (Window { offset: 0, limit: 0, hits_each: 0 }, found.map(|it| flags(&scope, &it)));
            let ranking =
                self.with_view(&scope, move |view| view.search(&query, options, allowed.as_deref(), window)).await?;
            found = Some(ranking.matching.into_iter().map(|slot| slot as usize).collect());
        }
        let table = self.table(&scope).await?;
        Ok(table.browser().overview(found.as_deref(), &table.passing(&search.filters)?))
    }

    /// With no counts, in the order of the alphabet.
    pub(crate) async fn scope_facets(&self, scope: &Scope) -> Result<Vec<Facet>> {
        let facet = |offered: &Offered| {
            let values =
                offered.values.iter().take(MOST_VALUES).map(|it| FacetValue { value: it.clone(), count: None });
            Facet { field: offered.field.clone(), values: values.collect(), range: offered.range }
        };
        Ok(self.table(scope).await?.browser().offered.iter().map(facet).collect())
    }
}

/// A flag for each slot.
pub(super) fn flags(scope: &Scope, slots: &[usize]) -> Vec<bool> {
    let mut flags = vec![false; scope.entries.len()];
    slots.iter().for_each(|&slot| flags[slot] = true);
    flags
}

/// The fields to list, and then those to give a range of, with their lowest and highest numbers.
fn choose(columns: &[Column]) -> Vec<(&Column, Option<[f64; 2]>)> {
    let uses = |column: &Column| column.values.values().map(|value| value.slots.len()).sum::<usize>();
    let (mut lists, mut ranges) = (Vec::new(), Vec::new());
    for column in columns.iter().filter(|column| column.values.len() >= 2) {
        let (values, distinct) = (column.values.values(), column.values.len());
        // Identifiers, titles and descriptions are each a recording's own.
        let is_shared = uses(column) * 2 >= distinct * 3;
        let is_label = |text: &str| text.chars().count() <= LONGEST_VALUE && !text.contains("://");
        let points = || values.clone().filter_map(|value| value.point);
        let most = |count: usize| count * 5 >= distinct * 4;
        let is_dated = most(points().filter(|point| point.is_year()).count()) && !names_one_thing(&column.name);
        let is_age = text::words(&column.name).iter().any(|word| word == "age");
        if distinct >= 3 && most(points().count()) && (is_dated || is_age || is_shared && distinct > 12) {
            let numbers = points().map(|point| point.number);
            let ends = [numbers.clone().fold(f64::INFINITY, f64::min), numbers.fold(f64::NEG_INFINITY, f64::max)];
            // A year that was derived from a date would only repeat it.
            if ranges.iter().all(|(_, other)| *other != Some(ends)) {
                ranges.push((column, Some(ends)));
            }
        } else if is_shared
            && most(values.clone().filter(|value| is_label(&value.text)).count())
            && !names_one_thing(&column.name)
        {
            lists.push((column, None));
        }
    }
    // Subjects and places, which come several to a recording, lead.
    lists.sort_by_key(|(column, _)| Reverse(uses(column)));
    lists.into_iter().take(MOST_LISTS).chain(ranges.into_iter().take(MOST_RANGES)).collect()
}

/// A catalogue's own keys and file names mean nothing to a reader, even where recordings share them.
fn names_one_thing(field: &str) -> bool {
    const KEYS: &str = "id objectid personid identifier title file filename image link url pdf template map count";
    text::words(field).iter().any(|word| KEYS.split(' ').any(|key| key == word))
}
