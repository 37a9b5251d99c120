//! Named sets of a collection's recordings, and the partitioning that makes them.

use crate::{Error, Result, Role, Service, Viewer, blocking, collections::Collection};
use model::{CollectionId, Metadata, RecordingId, SetName};
use scoring::partition::{self, Partition, Plan};
use serde::Serialize;
use sqlx::types::Json;

#[derive(Debug, Clone, Serialize, sqlx::FromRow)]
pub struct NamedSet {
    #[sqlx(try_from = "String")]
    pub name: SetName,
    /// That of the partition which made it.
    #[serde(skip)]
    pub prefix: String,
    #[sqlx(json)]
    pub recordings: Vec<RecordingId>,
}

#[derive(Debug, Clone, Default)]
pub struct PartitionRequest {
    pub plan: Plan,
    /// Put before each set's name, so that two partitions can be kept.
    pub prefix: String,
    pub replace: bool,
    pub dry_run: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Partitioned {
    #[serde(flatten)]
    pub partition: Partition,
    /// The recordings of each set.
    pub members: Vec<NamedSet>,
    /// Recordings with neither media nor times, whose length is unknown. They follow their speaker.
    pub unmeasured: usize,
}

/// A recording, with what is needed to group it.
#[derive(sqlx::FromRow)]
pub(crate) struct Member {
    pub key: i64,
    #[sqlx(try_from = "String")]
    pub id: RecordingId,
    #[sqlx(json)]
    pub metadata: Metadata,
    /// From its media, or else the last time in any layer.
    pub duration_ms: Option<u32>,
    /// Whether workers may be given it.
    pub cleared: bool,
    #[sqlx(json(nullable))]
    pub release: Option<crate::access::Release>,
}

impl Service {
    pub async fn named_sets(&self, viewer: &Viewer, collection: &CollectionId) -> Result<Vec<NamedSet>> {
        self.sets_of(&self.collection(viewer, collection).await?).await
    }

    async fn sets_of(&self, collection: &Collection) -> Result<Vec<NamedSet>> {
        let sets = sqlx::query_as(
            "SELECT m.name, m.prefix, json_group_array(r.id ORDER BY r.id) AS recordings
             FROM set_member m JOIN recording r ON r.key = m.recording WHERE m.collection = ? AND r.taken_down_at IS NULL GROUP BY m.name",
        );
        Ok(sets.bind(collection.key).fetch_all(self.database.read()).await?)
    }

    /// The recordings of a set, or with no set of the whole collection, by id. None is taken down.
    pub(crate) async fn members(&self, collection: &Collection, set: Option<&SetName>) -> Result<Vec<Member>> {
        let members: Vec<Member> = sqlx::query_as(
            "SELECT r.key, r.id, r.cleared, r.release, d.metadata, coalesce(
                 (SELECT offset_ms + duration_ms FROM part WHERE recording = r.key ORDER BY number DESC LIMIT 1),
                 (SELECT max(end_ms) FROM revision v JOIN transcript t ON t.revision = v.key WHERE v.recording = r.key)
             ) AS duration_ms
             FROM recording r JOIN description d ON d.key = r.description
             WHERE r.collection = ?1 AND r.taken_down_at IS NULL
                 AND (?2 IS NULL OR r.key IN (SELECT recording FROM set_member WHERE (collection, name) = (?1, ?2)))
             ORDER BY r.id",
        )
        .bind(collection.key)
        .bind(set.map(SetName::as_str))
        .fetch_all(self.database.read())
        .await?;
        let Some(name) = set.filter(|_| members.is_empty()) else { return Ok(members) };
        let known: Vec<String> = self.sets_of(collection).await?.iter().map(|set| set.name.to_string()).collect();
        let known = if known.is_empty() { "none; `partition` makes them".into() } else { known.join(", ") };
        Err(Error::NotFound(format!("collection \"{}\" has no set \"{name}\"; it has {known}", collection.id)))
    }

    pub async fn partition(
        &self,
        viewer: &Viewer,
        collection: &CollectionId,
        request: PartitionRequest,
    ) -> Result<Partitioned> {
        viewer.require(Role::Researcher)?;
        let collection = self.collection(viewer, collection).await?;
        let PartitionRequest { plan, prefix, replace, dry_run } = request;
        let all = self.members(&collection, None).await?;
        let (mut partition, all) = blocking(move || {
            let hours: Vec<f64> = all.iter().map(|it| f64::from(it.duration_ms.unwrap_or(0)) / 3_600_000.0).collect();
            let made = partition::partition(&all.iter().map(|it| &it.metadata).collect::<Vec<_>>(), &hours, &plan);
            Ok((made.map_err(|error| Error::Invalid(error.to_string()))?, all))
        })
        .await?;
        let mut members = Vec::new();
        for set in &mut partition.sets {
            set.name.insert_str(0, &prefix);
            let recordings = set.members.iter().map(|&at| all[at].id.clone()).collect();
            members.push(NamedSet { name: set.name.parse()?, prefix: prefix.clone(), recordings });
        }
        if !dry_run {
            let keys = partition.sets.iter().map(|set| set.members.iter().map(|&at| all[at].key).collect());
            self.store_partition(&collection, &prefix, members.iter().map(|set| &set.name).zip(keys), replace).await?;
        }
        let unmeasured = all.iter().filter(|it| it.duration_ms.is_none()).count();
        Ok(Partitioned { partition, members, unmeasured })
    }

    /// A partition is replaced whole: a training set left over from the last one could share
    /// speakers with the new eval set.
    async fn store_partition(
        &self,
        collection: &Collection,
        prefix: &str,
        sets: impl Iterator<Item = (&SetName, Vec<i64>)>,
        replace: bool,
    ) -> Result<()> {
        let mut write = self.database.write().await?;
        let clear = sqlx::query("DELETE FROM set_member WHERE collection = ? AND prefix = ?");
        if clear.bind(collection.key).bind(prefix).execute(&mut *write).await?.rows_affected() > 0 && !replace {
            return Err(Error::Conflict(format!(
                "collection \"{}\" is already partitioned; keep both with another --prefix, or use --replace",
                collection.id
            )));
        }
        for (name, recordings) in sets {
            sqlx::query("INSERT INTO set_member SELECT ?, ?, value, ? FROM json_each(?)")
                .bind(collection.key)
                .bind(name.as_str())
                .bind(prefix)
                .bind(Json(recordings))
                .execute(&mut *write)
                .await?;
        }
        write.commit().await
    }
}
