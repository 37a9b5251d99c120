//! A librarian's list of a collection's recordings, and their decisions on access to each.

use super::{Access, Downloads, Opens, Release};
use crate::{Error, Result, Role, Service, Viewer, history::Deed, now};
use model::{CollectionId, RecordingId};
use sqlx::types::Json;
use std::collections::HashSet;

/// Whatever is not given stays as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct AccessChange {
    pub record: Option<Opens>,
    pub transcript: Option<Opens>,
    pub media: Option<Opens>,
    pub downloads: Option<Downloads>,
    pub cleared: Option<bool>,
    pub taken_down: Option<bool>,
}

impl AccessChange {
    pub fn opening(opens: Opens) -> Self {
        Self { record: Some(opens), transcript: Some(opens), media: Some(opens), ..Self::default() }
    }

    fn apply(self, old: Access) -> Access {
        let Self { record, transcript, media, downloads, cleared, taken_down } = self;
        let base = old.release.unwrap_or(Release::PRIVATE);
        let release = Release {
            record: record.unwrap_or(base.record),
            transcript: transcript.unwrap_or(base.transcript),
            media: media.unwrap_or(base.media),
        };
        let decides = record.or(transcript).or(media).is_some();
        Access {
            release: if decides { Some(release) } else { old.release },
            downloads: downloads.unwrap_or(old.downloads),
            cleared: cleared.unwrap_or(old.cleared),
            taken_down: taken_down.unwrap_or(old.taken_down),
        }
    }
}

fn described(old: Access, new: Access) -> String {
    let either = |flag: bool, yes: &str, no: &str| if flag { yes } else { no }.to_owned();
    let release = new.release.filter(|_| new.release != old.release);
    let each = [
        release.map(|it| format!("Set access: {it}.")),
        (new.downloads != old.downloads).then(|| format!("Set downloads: {}.", new.downloads.name())),
        (new.cleared != old.cleared).then(|| either(new.cleared, "Cleared for workers.", "Withdrew it from workers.")),
        (new.taken_down != old.taken_down).then(|| either(new.taken_down, "Took it down.", "Lifted its takedown.")),
    ];
    each.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

#[derive(Debug, Clone, sqlx::FromRow, serde::Serialize)]
pub struct Holding {
    #[serde(skip)]
    pub(crate) key: i64,
    #[sqlx(try_from = "String")]
    pub id: RecordingId,
    pub title: String,
    #[sqlx(flatten)]
    #[serde(flatten)]
    pub access: Access,
    pub seals: u32,
    /// It is withheld until its seals are confirmed.
    pub unconfirmed: bool,
}

/// Some of a collection's recordings.
#[derive(Debug, Clone, Default)]
pub struct Shelf {
    /// Part of the id or the title.
    pub containing: String,
    pub offset: u32,
    /// With none, all.
    pub limit: Option<u32>,
}

pub struct Holdings {
    /// Those that are withheld, then the undecided, then the rest, each by id.
    pub recordings: Vec<Holding>,
    pub total: u32,
}

/// Completes a query for [`Holding`]s.
macro_rules! holdings {
    ($rest:literal) => {
        concat!(
            "SELECT r.key, r.id, d.title, r.release, r.downloads, r.cleared, r.taken_down_at NOTNULL AS taken_down, r.unconfirmed,
                 (SELECT count(*) FROM seal WHERE recording = r.key) AS seals
             FROM recording r JOIN description d ON d.key = r.description ",
            $rest
        )
    };
}

pub(crate) fn no_recording(id: &RecordingId) -> Error {
    Error::NotFound(format!("there is no recording \"{id}\""))
}

impl Service {
    pub async fn holdings(&self, viewer: &Viewer, collection: &CollectionId, shelf: &Shelf) -> Result<Holdings> {
        viewer.require(Role::Librarian)?;
        let collection = self.collection(viewer, collection).await?;
        let containing = shelf.containing.trim();
        let total = sqlx::query_scalar(
            "SELECT count(*) FROM recording r JOIN description d ON d.key = r.description
             WHERE r.collection = ? AND instr(lower(r.id || ' ' || d.title), lower(?))",
        );
        let total = match containing {
            "" => collection.recordings,
            _ => total.bind(collection.key).bind(containing).fetch_one(self.database.read()).await?,
        };
        let page = sqlx::query_as(holdings!(
            "WHERE r.collection = ? AND instr(lower(r.id || ' ' || d.title), lower(?))
             ORDER BY NOT r.unconfirmed, r.release NOTNULL, r.id LIMIT coalesce(?, -1) OFFSET ?"
        ));
        let page = page.bind(collection.key).bind(containing).bind(shelf.limit).bind(shelf.offset);
        Ok(Holdings { recordings: page.fetch_all(self.database.read()).await?, total })
    }

    pub async fn holding(&self, viewer: &Viewer, collection: &CollectionId, id: &RecordingId) -> Result<Holding> {
        viewer.require(Role::Librarian)?;
        let found = sqlx::query_as(holdings!("WHERE r.collection = ? AND r.id = ?"));
        let found = found.bind(self.collection(viewer, collection).await?.key).bind(id.as_str());
        found.fetch_optional(self.database.read()).await?.ok_or_else(|| no_recording(id))
    }

    /// Of these recordings, or with `None` of all. Returns how many changed. It applies at once, in running studies too.
    pub async fn change_access(
        &self,
        viewer: &Viewer,
        collection: &CollectionId,
        ids: Option<&[RecordingId]>,
        change: AccessChange,
    ) -> Result<usize> {
        let staff = viewer.require(Role::Librarian)?;
        let collection = self.collection(viewer, collection).await?.key;
        let mut write = self.database.write().await?;
        let chosen = sqlx::query_as(holdings!(
            "WHERE r.collection = ?1 AND (?2 IS NULL OR r.id IN (SELECT value FROM json_each(?2)))"
        ));
        let chosen: Vec<Holding> = chosen.bind(collection).bind(ids.map(Json)).fetch_all(&mut *write).await?;
        let found: HashSet<&RecordingId> = chosen.iter().map(|it| &it.id).collect();
        if let Some(id) = ids.into_iter().flatten().find(|id| !found.contains(id)) {
            return Err(no_recording(id));
        }
        let changes = chosen.iter().map(|it| (it.key, it.access, change.apply(it.access)));
        let changes: Vec<_> = changes.filter(|(_, old, new)| old != new).collect();
        sqlx::query(
            "UPDATE recording SET release = value ->> '$[1].release', cleared = value ->> '$[1].cleared', changed_at = ?1,
                 downloads = value ->> '$[1].downloads',
                 taken_down_at = iif(value ->> '$[1].taken_down', coalesce(taken_down_at, ?1), NULL)
             FROM json_each(?2) WHERE recording.key = value ->> 0",
        )
        .bind(now())
        .bind(Json(changes.iter().map(|(key, _, new)| (key, new)).collect::<Vec<_>>()))
        .execute(&mut *write)
        .await?;
        Deed::each(&mut write, staff, changes.iter().map(|&(key, old, new)| (key, described(old, new)))).await?;
        write.commit().await?;
        Ok(changes.len())
    }
}
