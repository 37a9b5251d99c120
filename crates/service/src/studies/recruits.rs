//! Block lists, one-use links, and the end of keeping worker ids.

use crate::{Error, Result, Service, Viewer, now};
use model::{StudyId, links};
use sqlx::types::Json;

const MOST_LINKS_AT_ONCE: u32 = 100_000;

impl Service {
    pub async fn blocked_workers(&self, viewer: &Viewer, id: &StudyId) -> Result<Vec<String>> {
        let blocked = sqlx::query_scalar("SELECT worker FROM blocked_worker WHERE study = ?");
        Ok(blocked.bind(self.study(viewer, id).await?.key).fetch_all(self.database.read()).await?)
    }

    /// `typed` holds ids parted by spaces, commas, semicolons or lines. They replace the list, or are added to it.
    pub async fn block_workers(&self, viewer: &Viewer, id: &StudyId, typed: &str, replace: bool) -> Result<()> {
        let study = self.study(viewer, id).await?.key;
        let workers: Vec<&str> =
            typed.split(|c: char| c.is_whitespace() || ",;\"".contains(c)).filter(|id| !id.is_empty()).collect();
        if let Some(other) = workers.iter().find(|id| !study::is_id(id)) {
            return Err(Error::Invalid(format!("{other:?} is not a worker id")));
        }
        let mut write = self.database.write().await?;
        sqlx::query(
            "DELETE FROM blocked_worker WHERE study = ?1 AND ?2;
             INSERT OR IGNORE INTO blocked_worker SELECT ?1, value FROM json_each(?3)",
        )
        .bind(study)
        .bind(replace)
        .bind(Json(workers))
        .execute(&mut *write)
        .await?;
        write.commit().await
    }

    /// Makes `more` links, and gives the path of every one that is still unused, oldest first.
    pub async fn one_use_links(&self, viewer: &Viewer, id: &StudyId, more: u32) -> Result<Vec<String>> {
        let study = self.study(viewer, id).await?.key;
        if more > MOST_LINKS_AT_ONCE {
            return Err(Error::Invalid(format!("at most {MOST_LINKS_AT_ONCE} links can be made at once")));
        }
        if more > 0 {
            let secrets: Vec<String> = (0..more).map(|_| uuid::Uuid::new_v4().simple().to_string()).collect();
            let mut write = self.database.write().await?;
            let add = sqlx::query("INSERT INTO one_use_link SELECT value, ? FROM json_each(?)");
            add.bind(study).bind(Json(secrets)).execute(&mut *write).await?;
            write.commit().await?;
        }
        let unused = sqlx::query_scalar(
            "SELECT json_group_array(secret ORDER BY rowid) FROM one_use_link
             WHERE study = ? AND NOT EXISTS (SELECT 1 FROM assignment WHERE link = secret)",
        );
        let Json::<Vec<String>>(unused) = unused.bind(study).fetch_one(self.database.read()).await?;
        Ok(unused.iter().map(|secret| links::with(links::take(id), [("link", &**secret)])).collect())
    }

    /// Closes each study whose retention date has passed, and erases all that names its workers.
    /// Pseudonyms stay.
    pub async fn purge_worker_ids(&self) -> Result<()> {
        let at = now();
        if sqlx::query("SELECT 1 FROM study WHERE purge_at <= ?")
            .bind(at)
            .fetch_optional(self.database.read())
            .await?
            .is_none()
        {
            return Ok(());
        }
        let mut write = self.database.write().await?;
        sqlx::query(
            "UPDATE assignment SET worker = NULL, session = NULL, link = NULL WHERE study IN (SELECT key FROM study WHERE purge_at <= ?1);
             DELETE FROM one_use_link WHERE study IN (SELECT key FROM study WHERE purge_at <= ?1);
             DELETE FROM blocked_worker WHERE study IN (SELECT key FROM study WHERE purge_at <= ?1);
             UPDATE study SET state = 'closed', purge_at = NULL WHERE purge_at <= ?1",
        )
        .bind(at)
        .execute(&mut *write)
        .await?;
        write.commit().await?;
        self.database.empty_log().await
    }
}
