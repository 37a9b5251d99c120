//! What a running server does between requests.

use crate::{Result, Service, clock, now};

impl Service {
    /// Once, at the start: finishes what a crash may have cut short.
    pub async fn recover(&self) -> Result<()> {
        self.database.empty_log().await
    }

    /// Every minute.
    pub async fn upkeep(&self) -> Result<()> {
        let timed = sqlx::query("SELECT 1 FROM assignment WHERE finish ISNULL AND abandoned_at > ? LIMIT 1");
        clock::follow_machine(timed.bind(now()).fetch_optional(self.database.read()).await?.is_some());
        self.start_sealed_copies();
        self.store_tallies().await?;
        self.purge_worker_ids().await?;
        self.digest_ended_hits().await?;
        self.database.empty_log_if_owed().await
    }
}
