//! How a running study stands.

use super::{HitRecord, hits};
use crate::{
    Result, Service, Viewer,
    assignments::{Kind, fills, hits_charged},
};
use model::StudyId;
use study::Money;

pub struct Live {
    /// For each scored question, for each condition.
    pub cells: Vec<Vec<Cell>>,
    pub hits: Vec<HitRecord>,
    pub withdrawn: u32,
    /// What the HITs so far may cost, with fees.
    pub committed: Option<Money>,
}

#[derive(Debug, Clone)]
pub struct Cell {
    /// At each position after the control's.
    pub usable: Vec<u32>,
    pub under_way: u32,
    /// How many more usable answers it needs.
    pub lacking: u32,
}

impl Service {
    /// Whether simulated workers have been through it.
    pub async fn is_rehearsed(&self, viewer: &Viewer, id: &StudyId) -> Result<bool> {
        let any = sqlx::query(
            "SELECT 1 FROM assignment WHERE study = ? AND kind = 'simulated' AND condition NOTNULL LIMIT 1",
        );
        Ok(any.bind(self.study(viewer, id).await?.key).fetch_optional(self.database.read()).await?.is_some())
    }

    pub async fn live(&self, viewer: &Viewer, id: &StudyId, kind: Kind) -> Result<Live> {
        let study = self.study(viewer, id).await?;
        let design = &study.design;
        let mut snapshot = self.database.read().begin().await?;
        let [usable, claimed] = fills(&mut snapshot, &study, kind).await?;
        let cells = design.scored().map(|question| {
            let cells = design.conditions.iter().map(|condition| {
                let [done, all] = [&usable, &claimed].map(|fill| fill.counts(design, condition, question).split_off(1));
                let under_way = all.iter().sum::<u32>() - done.iter().sum::<u32>();
                Cell { usable: done, under_way, lacking: usable.lacking(design, condition, question) }
            });
            cells.collect()
        });
        let mut hits = hits::page(&mut snapshot, &study, kind != Kind::Real, 0, u32::MAX).await?;
        hits.retain(|hit| hit.kind == kind);
        let withdrawn =
            sqlx::query_scalar("SELECT count(*) FROM assignment WHERE study = ? AND kind = ? AND finish = 'withdrawn'");
        let withdrawn = withdrawn.bind(study.key).bind(kind).fetch_one(&mut *snapshot).await?;
        let charged = hits_charged(&mut snapshot, &study, kind).await?;
        Ok(Live {
            cells: cells.collect(),
            hits,
            withdrawn,
            committed: design.pay.as_ref().map(|pay| pay.cost(charged)),
        })
    }
}
