//! Narrows a scope by its metadata.

use super::rows::{self, Item};
use crate::{Result, Service, access::no_recording, scope::Scope};
use index::{Query, Term};
use model::search::{Aids, Rule, Search};
use sqlx::types::Json;
use std::collections::HashMap;
use text::Language;

impl Service {
    /// The slots that pass, best first. `None` if the search lets all pass.
    pub(super) async fn matching_metadata(
        &self,
        scope: &Scope,
        search: &Search,
        aids: Aids,
    ) -> Result<Option<Vec<usize>>> {
        if !search.uses_metadata() && search.recording.is_none() {
            return Ok(None);
        }
        let mut slots = match search.metadata.trim() {
            "" => (0..scope.entries.len()).collect(),
            typed => self.described_by(scope, &Query::parse(typed)?, aids).await?,
        };
        if !search.filters.is_empty() {
            let passing = self.table(scope).await?.passing(&search.filters)?;
            passing.values().for_each(|flags| slots.retain(|&slot| flags[slot]));
        }
        if let Some(id) = &search.recording {
            let collections = scope
                .by_name
                .chunk_by(|&a, &b| scope.entries[a as usize].name().0 == scope.entries[b as usize].name().0);
            let named = |own: &[u32]| scope.find_in(scope.entries[own[0] as usize].name().0, id);
            let named: Vec<usize> = collections.filter_map(named).collect();
            if named.is_empty() {
                return Err(no_recording(id));
            }
            slots.retain(|slot| named.contains(slot));
        }
        Ok(Some(slots))
    }

    /// The slots that show one of `terms`, each with how well: the lower the better.
    async fn full_text(&self, scope: &Scope, terms: &[Term], aids: Aids) -> Result<HashMap<usize, f64>> {
        // One row: sqlx hands rows across threads one at a time.
        let matches = sqlx::query_scalar(
            "SELECT json_group_array(json_array(rowid, rank)) FROM description_text WHERE description_text MATCH ?",
        );
        let Json::<Vec<(i64, f64)>>(matches) =
            matches.bind(any_of(terms, aids)).fetch_one(self.database.read()).await?;
        let mut found = HashMap::new();
        for ((description, item), rank) in matches.into_iter().map(|(rowid, rank)| (rows::read(rowid), rank)) {
            let shows = |&&slot: &&usize| match item {
                Item::Title => true,
                Item::Field(key) => scope.entries[slot].shows_field(key),
                Item::Topic(place) => aids.index_segments && scope.entries[slot].shows_topic(place),
            };
            if let Some(&slot) = scope.slot_of_description.get(&description).filter(shows) {
                *found.entry(slot).or_default() += rank;
            }
        }
        Ok(found)
    }

    async fn described_by(&self, scope: &Scope, query: &Query, aids: Aids) -> Result<Vec<usize>> {
        let mut found: Vec<(usize, f64)> = match query.clauses.first() {
            Some(first) => self.full_text(scope, &first.terms, aids).await?.into_iter().collect(),
            None if query.excluded.is_empty() => Vec::new(),
            None => (0..scope.entries.len()).map(|slot| (slot, 0.0)).collect(),
        };
        for clause in query.clauses.iter().skip(1) {
            let also = self.full_text(scope, &clause.terms, aids).await?;
            found = found.into_iter().filter_map(|(slot, rank)| Some((slot, rank + also.get(&slot)?))).collect();
        }
        if !query.excluded.is_empty() {
            let unwanted = self.full_text(scope, &query.excluded, aids).await?;
            found.retain(|(slot, _)| !unwanted.contains_key(slot));
        }
        found.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        Ok(found.into_iter().map(|(slot, _)| slot).collect())
    }
}

/// Only quoted tokens reach FTS5, so nothing typed is read as its syntax.
fn any_of(terms: &[Term], aids: Aids) -> String {
    let phrases = terms.iter().flat_map(|term| {
        let spellings = term.spellings(aids.rule == Rule::Reader, aids.inflections.then_some(Language::English));
        let star = if term.prefix { "*" } else { "" };
        spellings.into_iter().map(move |(tokens, _)| format!("\"{}\"{star}", tokens.join(" ").replace('"', " ")))
    });
    format!("({})", phrases.collect::<Vec<_>>().join(" OR "))
}
