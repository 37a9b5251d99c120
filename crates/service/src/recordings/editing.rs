//! A librarian's edits to a recording's metadata and index.

use super::{Description, revise};
use crate::{Error, Result, Role, Service, Viewer, history::Deed};
use model::{CollectionId, Metadata, RecordingId};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use std::collections::BTreeSet;

const LONGEST_NAME: usize = 100;

/// A description as it was at one time.
#[derive(Debug, Clone)]
pub struct Edition {
    /// An edit names the edition that it began from.
    pub number: i64,
    pub description: Description,
}

/// What staff have edited, and an import must not undo unasked.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Edited {
    fields: BTreeSet<String>,
    index: bool,
}

impl Edited {
    fn between(old: &Description, new: &Description) -> Self {
        let names = [old, new].into_iter().flat_map(|it| it.metadata.fields()).map(|it| it.name.to_ascii_lowercase());
        let fields = names.filter(|name| old.metadata.values(name) != new.metadata.values(name)).collect();
        Self { fields, index: old.topics != new.topics }
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && !self.index
    }

    fn both(&self, other: &Self) -> Self {
        Self { fields: &self.fields & &other.fields, index: self.index && other.index }
    }

    fn names(&self) -> Vec<String> {
        self.fields.iter().map(|name| format!("\"{name}\"")).chain(self.index.then(|| "the index".into())).collect()
    }

    /// Gives `to` these parts of `from`.
    fn copy(&self, from: Description, to: &mut Description) {
        let Description { mut metadata, topics } = from;
        metadata.retain(|field| self.fields.contains(&field.name.to_ascii_lowercase()));
        self.fields.iter().filter(|name| metadata.values(name).is_empty()).for_each(|name| to.metadata.remove(name));
        to.metadata.update(metadata);
        if self.index {
            to.topics = topics;
        }
    }

    /// Takes back what `new` changes of these, and names it.
    pub fn restore(&self, old: Description, new: &mut Description) -> Vec<String> {
        let undone = self.both(&Self::between(&old, new));
        undone.copy(old, new);
        undone.names()
    }
}

fn require_sound(metadata: &Metadata) -> Result<()> {
    let is_sound = |name: &str| (1..=LONGEST_NAME).contains(&name.chars().count()) && !name.contains('=');
    metadata.fields().iter().find(|field| !is_sound(&field.name)).map_or(Ok(()), |field| {
        let value = field.values.first().map_or("", String::as_str);
        Err(Error::Invalid(format!(
            "the field for {value:?} needs a name, of up to {LONGEST_NAME} characters and with no ="
        )))
    })
}

impl Service {
    /// With no `number`, the current one.
    pub async fn edition(
        &self,
        viewer: &Viewer,
        (collection, id): (&CollectionId, &RecordingId),
        number: Option<i64>,
    ) -> Result<Edition> {
        let row = sqlx::query_as(
            "SELECT d.key, d.metadata, d.topics FROM recording r
             JOIN description d ON d.recording = r.key AND d.key = coalesce(?, r.description) WHERE r.key = ?",
        );
        let row = row.bind(number).bind(self.holding(viewer, collection, id).await?.key);
        let (number, Json(metadata), Json(topics)) =
            row.fetch_optional(self.database.read()).await?.ok_or_else(|| {
                Error::NotFound(
                    "this form is for another recording, or one that has been erased; open it afresh".into(),
                )
            })?;
        Ok(Edition { number, description: Description { metadata, topics } })
    }

    /// Applies what `change` does to the edition `base`. If someone has changed the same field since, it is refused.
    pub async fn edit(
        &self,
        viewer: &Viewer,
        (collection, id): (&CollectionId, &RecordingId),
        base: i64,
        change: impl FnOnce(&mut Description),
    ) -> Result<()> {
        let staff = viewer.require(Role::Librarian)?;
        let base = self.edition(viewer, (collection, id), Some(base)).await?.description;
        let mut new = base.clone();
        change(&mut new);
        new.topics.sort_by_key(|topic| topic.start);
        let mut base_in_order = base.clone();
        base_in_order.topics.sort_by_key(|topic| topic.start);
        let own = Edited::between(&base_in_order, &new);
        let mut touched = new.metadata.clone();
        touched.retain(|field| own.fields.contains(&field.name.to_ascii_lowercase()));
        require_sound(&touched)?;

        let collection = self.collection(viewer, collection).await?.key;
        let mut write = self.database.write().await?;
        let mut clash = Edited::default();
        let (recording, changed) = revise(&mut write, collection, id, |current| {
            clash = own.both(&Edited::between(&base, current)).both(&Edited::between(&new, current));
            own.copy(new, current);
        })
        .await?;
        if !clash.is_empty() {
            return Err(Error::Conflict(format!(
                "someone else changed {} while you were editing, so nothing was saved",
                clash.names().join(", ")
            )));
        }
        if changed {
            let before = sqlx::query_scalar("SELECT edited FROM recording WHERE key = ?").bind(recording);
            let Json::<Edited>(before) = before.fetch_one(&mut *write).await?;
            let all = Edited { fields: &before.fields | &own.fields, index: before.index || own.index };
            let note = sqlx::query("UPDATE recording SET edited = ? WHERE key = ?");
            note.bind(Json(all)).bind(recording).execute(&mut *write).await?;
            let was = own.fields.iter().filter(|name| !base.metadata.values(name).is_empty());
            let was: String =
                was.map(|name| format!(" \"{name}\" was: {}.", base.metadata.values(name).join("; "))).collect();
            Deed::on_recording(recording, format!("Edited {}.{was}", own.names().join(", ")))
                .note(&mut write, staff)
                .await?;
        }
        write.commit().await
    }
}
