//! How many trials each cell of a study has. Triggers keep the table `fill`, since it is read for every
//! worker who enters, while all others wait for the writer.

use super::Kind;
use crate::{Result, Service, now, studies::Study};
use model::QuestionId;
use sqlx::{SqliteConnection, types::Json};
use study::Fill;

/// The usable trials, and then those together with the ones that may yet become so.
pub(crate) async fn fills(db: &mut SqliteConnection, study: &Study, kind: Kind) -> Result<[Fill; 2]> {
    // Time passing fires no trigger, so the HITs that have run out since the last upkeep are taken off here.
    let Json::<Vec<(String, QuestionId, u32, u32, u32)>>(cells) = sqlx::query_scalar(
        "SELECT json_group_array(json_array(condition, question, position, ended, claimed)) FROM (
             SELECT condition, question, position, sum(ended) AS ended, sum(claimed) AS claimed FROM (
                 SELECT condition, question, position, ended, claimed FROM fill WHERE study = ?1 AND kind = ?2
                 UNION ALL SELECT condition, question, position, 0, -1 FROM filling
                 WHERE +study = ?1 AND +kind = ?2 AND NOT ended AND assignment IN
                     (SELECT key FROM assignment WHERE finish ISNULL AND NOT lapsed AND abandoned_at <= ?3))
             GROUP BY 1, 2, 3)",
    )
    .bind(study.key)
    .bind(kind)
    .bind(now())
    .fetch_one(db)
    .await?;
    let [mut usable, mut all] = <[Fill; 2]>::default();
    for (condition, question, position, ended, claimed) in cells {
        usable.add(condition.clone(), question.clone(), position, ended);
        all.add(condition, question, position, claimed);
    }
    Ok([usable, all])
}

impl Service {
    /// Marks the HITs that have run out, and says whether any other is under way.
    pub(crate) async fn lapse_hits(&self) -> Result<bool> {
        let open = "SELECT total(abandoned_at <= ?1) > 0, total(abandoned_at > ?1) > 0 FROM assignment WHERE finish ISNULL AND NOT lapsed";
        let (any_lapsed, any_left) = sqlx::query_as(open).bind(now()).fetch_one(self.database.read()).await?;
        if any_lapsed {
            let mut write = self.database.write().await?;
            let lapse = sqlx::query(
                "UPDATE assignment SET lapsed = true WHERE finish ISNULL AND NOT lapsed AND abandoned_at <= ?",
            );
            lapse.bind(now()).execute(&mut *write).await?;
            write.commit().await?;
        }
        Ok(any_left)
    }
}
