//! The records that other systems collect. They are always the public's, whoever asks.

use crate::{Result, Service, Viewer, scope::Scope, search::Target};
use model::{CollectionId, Metadata, Millis, RecordingId};
use std::ops::RangeInclusive;

#[derive(Debug, Clone)]
pub struct Record {
    pub collection: CollectionId,
    pub collection_title: String,
    pub id: RecordingId,
    pub title: String,
    /// Empty unless it was asked for.
    pub metadata: Metadata,
    pub duration: Option<Millis>,
    pub playable: bool,
    /// Unix seconds.
    pub changed: i64,
}

/// Where a page of records starts. They are in the order of collection and id.
#[derive(Debug, Clone)]
pub enum Start {
    /// Records that come and go between pages then make no other be missed.
    After(CollectionId, RecordingId),
    Skipping(usize),
}

#[derive(Debug, Clone)]
pub struct Harvest {
    pub collection: Option<CollectionId>,
    /// Unix seconds.
    pub changed: RangeInclusive<i64>,
    pub start: Start,
    pub limit: usize,
    pub with_metadata: bool,
}

pub struct Records {
    pub records: Vec<Record>,
    pub more: bool,
    /// Of the collection or the site, whenever they changed.
    pub total: usize,
}

impl Service {
    pub async fn harvest(&self, harvest: &Harvest) -> Result<Records> {
        let target = Target { collection: harvest.collection.clone(), layer: None };
        let scope = self.visible_scope(&Viewer::Visitor, &target).await?;
        let first = match &harvest.start {
            Start::After(within, id) => {
                scope.by_name.partition_point(|&it| scope.entries[it as usize].name() <= (within, id))
            }
            Start::Skipping(count) => *count,
        };
        let slots = scope.by_name.iter().skip(first).map(|&slot| slot as usize);
        let mut slots = slots.filter(|&slot| harvest.changed.contains(&(scope.entries[slot].changed_at / 1000)));
        let page: Vec<usize> = slots.by_ref().take(harvest.limit).collect();
        let more = slots.next().is_some();
        Ok(Records {
            records: self.records(&scope, page, harvest.with_metadata).await?,
            more,
            total: scope.entries.len(),
        })
    }

    pub async fn public_record(&self, collection: &CollectionId, id: &RecordingId) -> Result<Record> {
        let scope =
            self.visible_scope(&Viewer::Visitor, &Target { collection: Some(collection.clone()), layer: None }).await?;
        Ok(self.records(&scope, vec![scope.find(id)?], true).await?.remove(0))
    }

    async fn records(&self, scope: &Scope, slots: Vec<usize>, with_metadata: bool) -> Result<Vec<Record>> {
        let mut metadata =
            self.metadata(scope, if with_metadata { slots.clone() } else { Vec::new() }).await?.into_iter();
        let records = slots.into_iter().map(|slot| &scope.entries[slot]).map(|entry| Record {
            collection: entry.collection.id.clone(),
            collection_title: entry.collection.title.clone(),
            id: entry.id.clone(),
            title: entry.title.clone(),
            metadata: metadata.next().unwrap_or_default(),
            duration: entry.duration(),
            playable: entry.playable,
            changed: entry.changed_at / 1000,
        });
        Ok(records.collect())
    }
}
