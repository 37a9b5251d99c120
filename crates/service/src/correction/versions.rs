//! A transcript's earlier revisions: what each changed, and going back to one.

use super::steps;
use crate::{Error, Result, Role, Service, Viewer, history::minute};
use model::{CollectionId, LayerName, Millis, RecordingId, Segment};
use similar::DiffOp;

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Version {
    pub number: i64,
    /// Unix milliseconds.
    pub at: i64,
    /// `import`, `alignment`, `program` or `correction`.
    pub origin: String,
    /// Who made a correction.
    pub corrector: Option<String>,
    pub words: u32,
}

/// Neighbouring segments that a revision changed.
pub struct Difference {
    pub start: Option<Millis>,
    pub before: String,
    pub after: String,
}

fn written(segments: &[Segment]) -> String {
    let line = |it: &Segment| {
        it.speaker.as_ref().map_or_else(|| it.text().to_owned(), |name| format!("{name}: {}", it.text()))
    };
    segments.iter().map(line).collect::<Vec<_>>().join("\n")
}

impl Service {
    /// The current one first.
    pub async fn versions(
        &self,
        viewer: &Viewer,
        name: (&CollectionId, &RecordingId),
        layer: &LayerName,
    ) -> Result<Vec<Version>> {
        let current = self.current(viewer, name, Some(layer)).await?;
        let all = sqlx::query_as(
            "SELECT key AS number, created_at AS at, origin, iif(origin = 'correction', source, NULL) AS corrector, words
             FROM revision WHERE recording = ? AND layer = ? ORDER BY key DESC",
        );
        Ok(all.bind(current.recording).bind(current.layer.key).fetch_all(self.database.read()).await?)
    }

    /// What a version changed of the one before it.
    pub async fn differences(
        &self,
        viewer: &Viewer,
        name: (&CollectionId, &RecordingId),
        layer: &LayerName,
        number: i64,
    ) -> Result<Vec<Difference>> {
        let current = self.current(viewer, name, Some(layer)).await?;
        let new = self.revision_of(&current, number).await?.segments;
        let Some(before) = self.versions(viewer, name, layer).await?.into_iter().find(|it| it.number < number) else {
            return Ok(Vec::new());
        };
        let old = self.revision_of(&current, before.number).await?.segments;
        let changed = steps(&old, &new).into_iter().filter(|step| !matches!(step, DiffOp::Equal { .. })).map(|step| {
            let (old, new) = (&old[step.old_range()], &new[step.new_range()]);
            let start = new.iter().chain(old).find_map(|segment| Some(segment.span?.start));
            Difference { start, before: written(old), after: written(new) }
        });
        Ok(changed.collect())
    }

    /// Makes a copy of version `number` the current one, so that this too can be undone. `base` is the version
    /// that the librarian took for current.
    pub async fn go_back(
        &self,
        viewer: &Viewer,
        name: (&CollectionId, &RecordingId),
        layer: &LayerName,
        [base, number]: [i64; 2],
    ) -> Result<()> {
        let staff = viewer.require(Role::Librarian)?;
        let (current, versions) =
            (self.current(viewer, name, Some(layer)).await?, self.versions(viewer, name, layer).await?);
        let transcript = self.revision_of(&current, number).await?;
        let retimed = versions.iter().any(|it| it.number > number && it.corrector.is_none());
        let at = versions.iter().find(|it| it.number == number).map_or(0, |it| it.at);
        let deed = format!("Took layer {layer} back to its version of {} UTC.", minute(at));
        let done = if current.revision == base {
            self.supersede(staff, &current, &transcript, &deed, retimed).await?
        } else {
            None
        };
        done.map(drop).ok_or_else(|| {
            Error::Conflict("someone else has changed this transcript meanwhile; look again first".into())
        })
    }
}
