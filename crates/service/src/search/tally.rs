//! Counts what visitors search for, with nothing that could tie a search to a person.

use crate::{Result, Role, Service, Viewer, history::Deed};
use model::{
    CollectionId,
    search::{Results, Search},
};
use sqlx::types::Json;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

const LONGEST_QUERY: usize = 200;
/// The most different searches that are held, in memory and on disk. The rarest make room.
const MOST_KEPT: usize = 20_000;
const MOST_SHOWN: u32 = 100;

/// Searches, and those of them that found nothing, by collection and query. They wait here so that a visitor
/// never waits for the writer.
#[derive(Clone, Default)]
pub(crate) struct Pending(Arc<Mutex<Counts>>);

type Counts = HashMap<(String, String), [u32; 2]>;

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Tallied {
    /// Blank for a search of all.
    pub collection: String,
    pub query: String,
    pub searches: u32,
    pub fruitless: u32,
}

pub struct Tallies {
    pub commonest: Vec<Tallied>,
    pub fruitless: Vec<Tallied>,
}

impl Service {
    /// Staff are not counted, nor a later page or another order of the same results.
    pub fn tally_search(&self, viewer: &Viewer, within: Option<&CollectionId>, search: &Search, results: &Results) {
        let typed = [&search.q, &search.metadata].into_iter().flat_map(|text| text.split_whitespace());
        let query: String = typed.collect::<Vec<_>>().join(" ").to_lowercase().chars().take(LONGEST_QUERY).collect();
        if !matches!(viewer, Viewer::Visitor) || query.is_empty() || search.offset > 0 || search.sort.is_some() {
            return;
        }
        let key = (within.map(ToString::to_string).unwrap_or_default(), query);
        let mut pending = self.tallies.0.lock().unwrap_or_else(PoisonError::into_inner);
        if pending.len() < MOST_KEPT || pending.contains_key(&key) {
            let [searches, fruitless] = pending.entry(key).or_default();
            *searches += 1;
            *fruitless += u32::from(results.total_recordings == 0);
        }
    }

    pub async fn store_tallies(&self) -> Result<()> {
        let pending = std::mem::take(&mut *self.tallies.0.lock().unwrap_or_else(PoisonError::into_inner));
        if pending.is_empty() {
            return Ok(());
        }
        let mut write = self.database.write().await?;
        sqlx::query(
            "INSERT INTO search_tally SELECT value ->> '$[0][0]', value ->> '$[0][1]', value ->> '$[1][0]', value ->> '$[1][1]'
                 FROM json_each(?) WHERE true
                 ON CONFLICT DO UPDATE SET searches = searches + excluded.searches, fruitless = fruitless + excluded.fruitless;
             DELETE FROM search_tally WHERE (collection, query) IN
                 (SELECT collection, query FROM search_tally ORDER BY searches DESC, random() LIMIT -1 OFFSET ?)",
        )
        .bind(Json(pending.into_iter().collect::<Vec<_>>()))
        .bind(MOST_KEPT as i64)
        .execute(&mut *write)
        .await?;
        write.commit().await
    }

    pub async fn tallies(&self, viewer: &Viewer) -> Result<Tallies> {
        viewer.require(Role::Librarian)?;
        self.store_tallies().await?;
        let top = async |sql: &'static str| sqlx::query_as(sql).bind(MOST_SHOWN).fetch_all(self.database.read()).await;
        Ok(Tallies {
            commonest: top("SELECT * FROM search_tally ORDER BY searches DESC, query LIMIT ?").await?,
            fruitless: top("SELECT * FROM search_tally WHERE fruitless ORDER BY fruitless DESC, query LIMIT ?").await?,
        })
    }

    pub async fn clear_tallies(&self, viewer: &Viewer) -> Result<()> {
        let staff = viewer.require(Role::Librarian)?;
        self.store_tallies().await?;
        let mut write = self.database.write().await?;
        sqlx::query("DELETE FROM search_tally").execute(&mut *write).await?;
        Deed::on_site("Cleared the counts of searches.").note(&mut write, staff).await?;
        write.commit().await
    }
}
