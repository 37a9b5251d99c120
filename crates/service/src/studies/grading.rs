//! Grading answers. A grader learns nothing of the condition, the worker or another's grade.

use super::{Study, is_run_by, no_such};
use crate::{Error, Result, Service, Viewer, now};
use model::{QuestionId, StudyId, assignment::Answer};
use sqlx::{SqliteConnection, types::Json};
use std::{collections::BTreeMap, sync::Arc};
use study::{Agreement, AnswerKey, Grades, Outcome};

pub struct Grading {
    pub study: Arc<Study>,
    /// Each distinct answer once, by question.
    pub answers: Vec<ToGrade>,
    pub agreement: Vec<Agreement>,
}

pub struct ToGrade {
    pub key: AnswerKey,
    /// Its place in the design.
    pub question: usize,
    pub answer: Answer,
    pub times_given: usize,
    pub suggested: Outcome,
    /// The viewer's.
    pub grade: Option<Outcome>,
    pub disputed: bool,
}

/// The HIT, position, question and answer of each trial to grade, or of those that had `only` one question.
async fn given(
    db: &mut SqliteConnection,
    study: &Study,
    pilot: bool,
    only: Option<&str>,
) -> Result<Vec<(i64, u32, QuestionId, Answer)>> {
    let rows = sqlx::query_scalar(
        "SELECT json_group_array(json_array(a.key, position, question, json(answer)))
         FROM assignment a JOIN trial t ON t.assignment = a.key
         WHERE a.study = ? AND a.pilot = ? AND question = coalesce(?, question)
             AND a.include IS NOT false AND position > 1 AND ending IN ('answered', 'found_only')",
    );
    let Json(rows) = rows.bind(study.key).bind(pilot).bind(only).fetch_one(db).await?;
    Ok(rows)
}

pub(super) async fn load(db: &mut SqliteConnection, study: &Study, pilot: bool) -> Result<Grades> {
    let rows = sqlx::query_scalar(
        "SELECT json_group_array(json_array(question, json(answer), name, outcome) ORDER BY graded_at) FROM (
             SELECT t.question, t.answer, c.name, g.outcome, max(g.graded_at) AS graded_at
             FROM assignment a JOIN grade g ON g.assignment = a.key JOIN trial t USING (assignment, position)
             JOIN account c ON c.key = g.grader WHERE a.study = ? AND a.pilot = ? GROUP BY 1, 2, 3)",
    );
    let Json::<Vec<(QuestionId, Answer, String, Outcome)>>(rows) =
        rows.bind(study.key).bind(pilot).fetch_one(db).await?;
    let mut grades = Grades::default();
    rows.into_iter().for_each(|(question, answer, grader, outcome)| {
        grades.add(AnswerKey::new(&question, &answer), grader, outcome)
    });
    Ok(grades)
}

impl Service {
    /// Those that the viewer runs, or has been asked to grade.
    pub async fn gradable_studies(&self, viewer: &Viewer) -> Result<Vec<Arc<Study>>> {
        let Viewer::Staff(staff) = viewer else { return Err(Error::SignInNeeded) };
        let asked = sqlx::query_scalar("SELECT study FROM study_grader WHERE account = ?").bind(staff.account);
        let asked: Vec<i64> = asked.fetch_all(self.database.read()).await?;
        Ok(self
            .catalog()
            .await?
            .studies
            .iter()
            .filter(|it| is_run_by(it.owner, viewer) || asked.contains(&it.key))
            .cloned()
            .collect())
    }

    async fn gradable_study(&self, viewer: &Viewer, id: &StudyId) -> Result<Arc<Study>> {
        self.gradable_studies(viewer).await?.into_iter().find(|study| &study.design.id == id).ok_or_else(|| no_such(id))
    }

    /// The answers to scored questions, in HITs that are included.
    pub async fn grading(&self, viewer: &Viewer, id: &StudyId, pilot: bool) -> Result<Grading> {
        let study = self.gradable_study(viewer, id).await?;
        let censor = self.censor(&study).await?;
        let mut db = self.database.read().begin().await?;
        let (grades, rows) = (load(&mut db, &study, pilot).await?, given(&mut db, &study, pilot, None).await?);
        let mut answers = BTreeMap::new();
        for (hit, _, id, answer) in rows {
            let Some(question) = study.design.questions.iter().position(|question| question.id == id) else { continue };
            if censor.as_ref().is_some_and(|censor| censor.withholds(hit, &id, &answer)) {
                continue;
            }
            let key = AnswerKey::new(&id, &answer);
            let entry = answers.entry((question, key.clone())).or_insert_with(|| {
                let verdicts = grades.verdicts(&key);
                let own =
                    verdicts.iter().find(|(grader, _)| matches!(viewer, Viewer::Staff(staff) if staff.name == *grader));
                let disputed = verdicts.iter().any(|(_, outcome)| *outcome != verdicts[0].1);
                let suggested = study::suggest(&study.design.questions[question], &answer);
                ToGrade { grade: own.map(|own| own.1), disputed, key, question, answer, times_given: 0, suggested }
            });
            entry.times_given += 1;
        }
        Ok(Grading { answers: answers.into_values().collect(), agreement: grades.agreement(), study })
    }

    /// Grades every trial that gave this answer, and any that gives it later.
    pub async fn grade(
        &self,
        viewer: &Viewer,
        id: &StudyId,
        pilot: bool,
        answer: &AnswerKey,
        outcome: Outcome,
    ) -> Result<()> {
        let (study, mut db) = (self.gradable_study(viewer, id).await?, self.database.read().acquire().await?);
        let rivals = given(&mut db, &study, pilot, Some(answer.question())).await?.into_iter();
        drop(db);
        let same = rivals.filter(|(_, _, question, given)| AnswerKey::new(question, given) == *answer);
        let trials: Vec<_> = same.map(|(hit, position, ..)| (hit, position)).collect();
        if trials.is_empty() {
            return Err(Error::Conflict("that answer has been excluded or withdrawn, and needs no grade".into()));
        }
        let grader = if let Viewer::Staff(staff) = viewer { staff.account } else { None };
        if grader.is_none() || !Outcome::GRADES.contains(&outcome) {
            return Err(Error::Invalid(
                "a grade is correct, partial recall, partial precision or incorrect, and is given from an account"
                    .into(),
            ));
        }
        let mut write = self.database.write().await?;
        let grade = sqlx::query(
            "INSERT OR REPLACE INTO grade SELECT assignment, position, ?, ?, ?
             FROM json_each(?) JOIN trial ON (assignment, position) = (value ->> 0, value ->> 1)",
        );
        grade.bind(grader).bind(outcome.name()).bind(now()).bind(Json(trials)).execute(&mut *write).await?;
        write.commit().await
    }

    pub async fn graders(&self, viewer: &Viewer, id: &StudyId) -> Result<Vec<String>> {
        let names = sqlx::query_scalar(
            "SELECT name FROM study_grader JOIN account ON account.key = account WHERE study = ? ORDER BY 1",
        );
        Ok(names.bind(self.study(viewer, id).await?.key).fetch_all(self.database.read()).await?)
    }

    /// The accounts that may grade the study beside its researcher. Grades already given stand.
    pub async fn set_graders(&self, viewer: &Viewer, id: &StudyId, names: &[&str]) -> Result<()> {
        let study = self.study(viewer, id).await?.key;
        let mut write = self.database.write().await?;
        sqlx::query("DELETE FROM study_grader WHERE study = ?").bind(study).execute(&mut *write).await?;
        for name in names {
            let add = sqlx::query("INSERT OR REPLACE INTO study_grader SELECT ?, key FROM account WHERE name = ?");
            if add.bind(study).bind(name).execute(&mut *write).await?.rows_affected() == 0 {
                return Err(Error::Invalid(format!(
                    "there is no account {name:?}; an administrator can invite them as a grader"
                )));
            }
        }
        write.commit().await
    }
}
