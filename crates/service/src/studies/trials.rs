//! Reads a study's HITs with their trials and outcomes, a page at a time, from one snapshot.

use super::{HitRecord, Status, Study, events, evidence::Evidence, grading, hits};
use crate::{Error, Result, Service, assignments::Finish, seals::Censor};
use model::{
    QuestionId,
    assignment::{Answer, Ending},
};
use sqlx::{Sqlite, Transaction, types::Json};
use std::{collections::HashMap, sync::Arc};
use study::{AnswerKey, Flag, Grades, Outcome, Trial};
use tokio::sync::{Semaphore, SemaphorePermit};

/// Each holds a connection while it asks for others, so they must never hold them all.
static READERS: Semaphore = Semaphore::const_new(3);

pub struct WorkedHit {
    pub record: HitRecord,
    pub trials: Vec<Trial>,
}

impl WorkedHit {
    pub fn was_left(&self) -> bool {
        matches!(self.record.status(), Status::Ended(Finish::Abandoned | Finish::Stopped))
    }

    pub fn flags(&self) -> Vec<Flag> {
        study::flags(&self.trials, self.was_left())
    }
}

pub(super) struct TrialReader<'a> {
    service: &'a Service,
    study: &'a Arc<Study>,
    pilot: bool,
    pub snapshot: Transaction<'static, Sqlite>,
    pub grades: Grades,
    /// With none, why trials failed is not worked out.
    pub evidence: Option<Evidence<'a>>,
    pub censor: Option<Censor>,
    /// The key of the last HIT read.
    pub after: i64,
    _turn: Option<SemaphorePermit<'static>>,
}

type TrialRow = (i64, u32, QuestionId, Option<Ending>, Answer, Option<f64>);

impl<'a> TrialReader<'a> {
    pub async fn new(service: &'a Service, study: &'a Arc<Study>, pilot: bool) -> Result<Self> {
        let _turn = READERS.acquire().await.ok();
        let censor = service.censor(study).await?;
        let mut snapshot = service.database.read().begin().await?;
        let grades = grading::load(&mut snapshot, study, pilot).await?;
        Ok(Self { service, study, pilot, snapshot, grades, evidence: None, censor, after: 0, _turn })
    }

    pub async fn explaining(mut self) -> Result<Self> {
        self.evidence = Evidence::load(self.service, self.study).await?;
        Ok(self)
    }

    /// Empty at the end. Withdrawn HITs are left out.
    pub async fn next(&mut self, most: u32) -> Result<Vec<WorkedHit>> {
        let records = hits::page(&mut self.snapshot, self.study, self.pilot, self.after, most).await?;
        self.after = records.last().map_or(self.after, |last| last.key);
        let keys: Vec<i64> = records.iter().map(|record| record.key).collect();
        let mut logs = self.service.digests(&mut self.snapshot, self.study, &keys).await?;
        let rows = sqlx::query_scalar(
            "SELECT json_group_array(json_array(assignment, position, question, ending, json(answer), (ended_at - shown_at) / 1000.0))
             FROM trial WHERE assignment IN (SELECT value FROM json_each(?)) AND shown_at NOTNULL",
        );
        let Json::<Vec<TrialRow>>(mut rows) = rows.bind(Json(&keys)).fetch_one(&mut *self.snapshot).await?;
        rows.sort_unstable_by_key(|row| (row.0, row.1));
        let design = &self.study.design;
        let places: HashMap<_, _> = design.questions.iter().map(|question| &question.id).zip(0..).collect();

        let (mut rows, mut page) = (rows.into_iter().peekable(), Vec::with_capacity(records.len()));
        for record in records {
            let (mut logs, mut trials) = (logs.remove(&record.key).unwrap_or_default().into_iter(), Vec::new());
            while let Some((_, position, id, ending, answer, seconds)) = rows.next_if(|row| row.0 == record.key) {
                let question = *places.get(&id).ok_or_else(|| Error::Fault("a trial has lost its question".into()))?;
                let log = logs.next().unwrap_or_default();
                let mut trial = Trial {
                    question,
                    position,
                    ending,
                    answer,
                    outcome: None,
                    graded: false,
                    seconds,
                    log,
                    failure: None,
                };
                self.judge(&record, &mut trial).await?;
                if let Some(censor) = self.censor.as_ref().filter(|censor| censor.applies_to(record.key)) {
                    censor.answer(&id, &mut trial.answer);
                    trial.log.queries.iter_mut().for_each(|query| censor.query(query));
                }
                trials.push(trial);
            }
            page.push(WorkedHit { record, trials });
        }
        Ok(page)
    }

    async fn judge(&mut self, hit: &HitRecord, trial: &mut Trial) -> Result<()> {
        let question = &self.study.design.questions[trial.question];
        let has_grades = trial.is_answered() && !self.grades.is_empty();
        let grade = has_grades.then(|| self.grades.outcome(&AnswerKey::new(&question.id, &trial.answer))).flatten();
        trial.graded = grade.is_some();
        trial.outcome = match trial.ending {
            Some(Ending::Answered | Ending::FoundOnly) => {
                grade.or_else(|| Some(study::suggest(question, &trial.answer)))
            }
            Some(Ending::GaveUp) => Some(Outcome::GaveUp),
            Some(Ending::TimedOut) => Some(Outcome::TimedOut),
            Some(Ending::BrokenAudio | Ending::Distress) => Some(Outcome::Skipped),
            Some(Ending::Stopped) => Some(Outcome::Abandoned),
            None => matches!(hit.status(), Status::Ended(_)).then_some(Outcome::Abandoned),
        };
        if let Some(evidence) =
            self.evidence.as_mut().filter(|_| trial.is_usable() && trial.outcome != Some(Outcome::Correct))
        {
            trial.failure = Some(evidence.explain(hit, trial).await?);
        }
        Ok(())
    }

    pub async fn events(&mut self, hits: &[i64]) -> Result<Vec<events::Event>> {
        let mut events = events::of_hits(&mut self.snapshot, hits).await?;
        self.censor.as_ref().map(|censor| events::censor(&mut events, censor)).transpose()?;
        Ok(events)
    }

    pub async fn all(&mut self) -> Result<Vec<WorkedHit>> {
        let mut all = Vec::new();
        loop {
            match self.next(2000).await? {
                page if page.is_empty() => return Ok(all),
                page => all.extend(page),
            }
        }
    }
}
