//! A researcher's studies: designing, opening, watching and reading them.

mod checking;
mod decisions;
mod digests;
mod drafts;
pub(crate) mod events;
mod evidence;
mod export;
mod grading;
mod hits;
mod live;
mod opening;
mod payment;
mod question_sheet;
mod recognition;
mod recruits;
mod report;
mod review;
mod trials;

pub use checking::Checked;
pub use decisions::{Decision, Matter};
pub use events::Event;
pub use export::ExportOptions;
pub use formats::table::time as read_time;
pub use grading::{Grading, ToGrade};
pub use hits::{HitRecord, Status};
pub use live::{Cell, Live};
pub use opening::Opening;
pub(crate) use opening::require_no_leak;
pub use payment::Settlement;
pub use question_sheet::{read_design, read_questions};
pub use recognition::recognition;
pub use report::{Report, ReportOptions};
pub use review::{PastDecision, Replay};
pub use trials::WorkedHit;

use crate::{Error, Result, Role, Service, Viewer, assignments::Kind};
use model::{LayerName, StudyId, links};
use std::sync::Arc;
use study::Design;

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(rename_all = "lowercase")]
pub enum State {
    /// Pinned, but only for pilots, previews and simulated workers.
    Rehearsal,
    Open,
    Closed,
}

#[derive(Debug)]
pub struct Study {
    pub(crate) key: i64,
    pub(crate) owner: Option<i64>,
    pub(crate) rehearsal_key: String,
    pub toml: String,
    pub design: Design,
    pub state: State,
    /// The layer that says what was really said, if there is one.
    pub reference: Option<LayerName>,
}

#[derive(sqlx::FromRow)]
pub(crate) struct StudyRow {
    key: i64,
    owner: Option<i64>,
    rehearsal_key: String,
    design: String,
    state: State,
    reference: Option<String>,
}

impl TryFrom<StudyRow> for Study {
    type Error = Error;
    fn try_from(StudyRow { key, owner, rehearsal_key, design: toml, state, reference }: StudyRow) -> Result<Self> {
        let design =
            Design::read(&toml).map_err(|error| Error::Fault(format!("a stored design is damaged: {error}")))?;
        Ok(Self {
            key,
            owner,
            rehearsal_key,
            toml,
            design,
            state,
            reference: reference.map(|name| name.parse()).transpose()?,
        })
    }
}

impl Study {
    /// The path at which workers of a kind enter. A preview also needs its `condition`.
    pub fn entrance(&self, kind: Kind) -> String {
        let key = if kind == Kind::Real { "" } else { &self.rehearsal_key };
        links::with(
            links::take(&self.design.id),
            [("pilot", key), ("simulated", if kind == Kind::Simulated { "1" } else { "" })],
        )
    }
}

/// Whether a study or a draft with this owner is the viewer's to run.
fn is_run_by(owner: Option<i64>, viewer: &Viewer) -> bool {
    viewer.require(Role::Researcher).is_ok_and(|staff| staff.role == Role::Administrator || staff.account == owner)
}

pub(crate) fn no_such(id: &StudyId) -> Error {
    Error::NotFound(format!("there is no study \"{id}\""))
}

fn taken(id: &StudyId) -> Error {
    Error::Conflict(format!("the id \"{id}\" is taken; choose another"))
}

impl Service {
    /// The studies that the viewer runs, newest first.
    pub async fn studies(&self, viewer: &Viewer) -> Result<Vec<Arc<Study>>> {
        viewer.require(Role::Researcher)?;
        Ok(self.catalog().await?.studies.iter().filter(|study| is_run_by(study.owner, viewer)).cloned().collect())
    }

    pub async fn study(&self, viewer: &Viewer, id: &StudyId) -> Result<Arc<Study>> {
        self.studies(viewer).await?.into_iter().find(|study| &study.design.id == id).ok_or_else(|| no_such(id))
    }
}
