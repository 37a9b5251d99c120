//! WER, and ATWV on the workers' own queries, for each layer of a study.

use super::Study;
use crate::{
    Error, Result, Service, Viewer,
    evaluation::{EvaluationRequest, Grouping, Interval, Scores, Terms},
};
use model::LayerName;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use std::sync::Arc;
use study::{
    analysis::{LayerFigures, Recognition},
    stats::Estimate,
};

/// A field and its value; none for all recordings.
type Group = Option<(String, String)>;

#[derive(Default, Serialize, Deserialize)]
struct Measured {
    figures: Vec<(LayerName, Group, Recognition)>,
    notes: Vec<String>,
}

/// The recogniser's figures, in the form that every other estimate has.
pub fn recognition(scores: &Scores) -> Recognition {
    let estimate = |value: Option<f64>, interval: Option<Interval>, n: usize| {
        value.map(|value| Estimate { value, interval: interval.map(|it| (it.low, it.high)), n })
    };
    Recognition {
        wer: estimate(scores.wer, scores.wer_interval, scores.speakers),
        atwv: estimate(scores.keywords.atwv, scores.atwv_interval, scores.speakers),
    }
}

impl Service {
    /// Gives what a reader should know of the figures. Aligning transcripts is slow, so the last results
    /// are kept until the terms or the collection change.
    pub(super) async fn add_recognition(
        &self,
        viewer: &Viewer,
        study: &Arc<Study>,
        terms: Vec<String>,
        by: &[Grouping],
        layers: &mut [LayerFigures],
    ) -> Result<Vec<String>> {
        let inputs =
            blake3::hash(format!("{} {terms:?} {by:?}", self.catalog().await?.generation).as_bytes()).to_string();
        let kept = sqlx::query_scalar("SELECT figures FROM recognition WHERE study = ? AND inputs = ?")
            .bind(study.key)
            .bind(&inputs);
        let Json(Measured { figures, notes }) = match kept.fetch_optional(self.database.read()).await? {
            Some(kept) => kept,
            None => {
                let measured = Json(self.measure_recognition(viewer, study, terms, by).await?);
                let mut write = self.database.write().await?;
                sqlx::query(
                    "INSERT OR REPLACE INTO recognition (study, inputs, figures) VALUES (?, ?, ?);
                     DELETE FROM recognition WHERE key < last_insert_rowid() - 50",
                )
                .bind(study.key)
                .bind(&inputs)
                .bind(&measured)
                .execute(&mut *write)
                .await?;
                write.commit().await.map(|()| measured)?
            }
        };
        for row in layers {
            let own = figures.iter().find(|(layer, group, _)| (layer, group) == (&row.layer, &row.group));
            row.recognition = own.map(|&(.., figures)| figures).unwrap_or_default();
        }
        Ok(notes)
    }

    async fn measure_recognition(
        &self,
        viewer: &Viewer,
        study: &Arc<Study>,
        terms: Vec<String>,
        by: &[Grouping],
    ) -> Result<Measured> {
        let design = &study.design;
        let layers: Vec<_> =
            design.layers().into_iter().filter(|&layer| Some(layer) != study.reference.as_ref()).cloned().collect();
        if layers.is_empty() || study.reference.is_none() || terms.is_empty() {
            return Ok(Measured::default());
        }
        let request = EvaluationRequest {
            reference: study.reference.clone(),
            layers,
            pinned_by: Some(study.clone()),
            by: by.to_vec(),
            terms: Terms::Given(terms),
            ..EvaluationRequest::new(design.collection.clone())
        };
        let evaluation = match self.evaluate(viewer, &request).await {
            Err(Error::Invalid(why) | Error::NotFound(why)) => {
                return Ok(Measured {
                    notes: vec![format!("WER and ATWV could not be measured: {why}.")],
                    ..Measured::default()
                });
            }
            other => other?,
        };
        let mut measured = Measured {
            notes: evaluation.notes.iter().map(|note| format!("WER and ATWV: {note}")).collect(),
            figures: Vec::new(),
        };
        for judged in evaluation.layers {
            let groups =
                judged.assessment.groups.iter().map(|it| (Some((it.field.clone(), it.name.clone())), &it.scores));
            let all = [(None, &judged.assessment.overall)].into_iter().chain(groups);
            measured.figures.extend(all.map(|(group, scores)| (judged.layer.name.clone(), group, recognition(scores))));
        }
        Ok(measured)
    }
}
