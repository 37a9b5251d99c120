//! HITs to look over, and the whole story of one.

use super::{
    Matter,
    events::Event,
    trials::{TrialReader, WorkedHit},
};
use crate::{Error, Result, Service, Viewer};
use model::StudyId;

pub struct Replay {
    pub hit: WorkedHit,
    pub events: Vec<Event>,
    pub decisions: Vec<PastDecision>,
}

#[derive(sqlx::FromRow)]
pub struct PastDecision {
    pub matter: Matter,
    pub verdict: bool,
    pub reason: String,
    pub decider: String,
    /// UTC, to the minute.
    pub at: String,
}

impl Service {
    /// Oldest first, less those withdrawn.
    pub async fn worked_hits(&self, viewer: &Viewer, id: &StudyId, pilot: bool) -> Result<Vec<WorkedHit>> {
        TrialReader::new(self, &self.study(viewer, id).await?, pilot).await?.all().await
    }

    /// `hit` is its id or its code.
    pub async fn replay(&self, viewer: &Viewer, id: &StudyId, hit: &str) -> Result<Replay> {
        let study = self.study(viewer, id).await?;
        let key = self.hit_keys(study.key, &[hit.into()]).await?[0];
        let pilot: Option<bool> = sqlx::query_scalar("SELECT pilot FROM assignment WHERE key = ?")
            .bind(key)
            .fetch_one(self.database.read())
            .await?;
        let mut reader = TrialReader::new(self, &study, pilot.unwrap_or_default()).await?.explaining().await?;
        reader.after = key - 1;
        let hit = reader.next(1).await?.pop().filter(|hit| hit.record.key == key);
        let hit = hit.ok_or_else(|| {
            Error::NotFound("that HIT was withdrawn or was a preview, so there is nothing to show".into())
        })?;
        let decisions = sqlx::query_as(
            "SELECT matter, verdict, reason, decider, strftime('%F %R', decided_at / 1000, 'unixepoch') AS at
             FROM decision WHERE assignment = ? ORDER BY key",
        );
        let decisions = decisions.bind(key).fetch_all(&mut *reader.snapshot).await?;
        Ok(Replay { hit, events: reader.events(&[key]).await?, decisions })
    }
}
