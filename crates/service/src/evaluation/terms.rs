//! Where an evaluation's terms come from.

use super::{cohort, invalid, require_evaluator};
use crate::{Result, Service, Viewer, blocking};
use index::Query;
use model::{CollectionId, LayerName, SetName, StudyId};
use scoring::{evaluation::Evaluator, keywords};
use std::sync::Arc;

const MOST_TERMS: usize = 200_000;

#[derive(Debug, Clone)]
pub enum Terms {
    /// From the reference of the recordings that are evaluated.
    Drawn { count: usize, seed: u64 },
    /// Words and phrases, as plain text.
    Given(Vec<String>),
    /// What a study's workers searched for.
    Study { id: StudyId, pilot: bool },
}

impl Default for Terms {
    fn default() -> Self {
        Self::Drawn { count: keywords::USUAL_COUNT, seed: 0 }
    }
}

/// Each word and quoted phrase of a query, folded, less lone stop words and prefixes.
pub(crate) fn sought_terms(typed: &str) -> Vec<String> {
    let clauses = Query::parse(typed).into_iter().flat_map(|query| query.clauses);
    let terms = clauses.flat_map(|clause| clause.terms).filter(|term| !term.prefix);
    let terms = terms.filter(|term| !matches!(&term.tokens[..], [word] if keywords::is_stop_word(word)));
    terms.map(|term| term.tokens.join(" ")).collect()
}

impl Service {
    /// The terms that an evaluation of the reference's recordings would search for, folded.
    pub async fn keywords(
        &self,
        viewer: &Viewer,
        collection: &CollectionId,
        reference: Option<&LayerName>,
        set: Option<&SetName>,
        terms: &Terms,
    ) -> Result<Vec<String>> {
        require_evaluator(viewer)?;
        let collection = self.collection(viewer, collection).await?;
        let reference = cohort::reference_layer(&collection, reference)?;
        let (_, recordings) = self.cohort(self.members(&collection, set).await?, &reference, &[], false, None).await?;
        self.term_list(viewer, terms, Arc::new(Evaluator::new(recordings, &[], None).map_err(invalid)?)).await
    }

    /// What a study's workers sought, each term once.
    pub async fn study_terms(&self, viewer: &Viewer, id: &StudyId, pilot: bool) -> Result<Vec<String>> {
        let queries = sqlx::query_as(
            "SELECT e.detail ->> 'q', min(a.key) FROM event e JOIN assignment a ON a.key = e.assignment
             WHERE a.study = ? AND a.pilot = ? AND e.kind = 'query' AND e.detail ->> 'q' != '' GROUP BY 1 ORDER BY 1",
        );
        let study = self.study(viewer, id).await?;
        let mut queries: Vec<(String, i64)> =
            queries.bind(study.key).bind(pilot).fetch_all(self.database.read()).await?;
        if let Some(censor) = self.censor(&study).await? {
            queries.iter_mut().filter(|(_, hit)| censor.applies_to(*hit)).for_each(|(query, _)| censor.query(query));
        }
        let terms = keywords::folded(queries.iter().flat_map(|(typed, _)| sought_terms(typed)));
        if terms.is_empty() {
            let whose = if pilot { "pilot" } else { "real" };
            return Err(invalid(format!("no {whose} HIT of study \"{id}\" has searched for any words yet")));
        }
        Ok(terms)
    }

    pub(super) async fn term_list(
        &self,
        viewer: &Viewer,
        terms: &Terms,
        evaluator: Arc<Evaluator>,
    ) -> Result<Vec<String>> {
        let count = match terms {
            Terms::Drawn { count, .. } => *count,
            Terms::Given(terms) => terms.len(),
            Terms::Study { .. } => 1,
        };
        if !(1..=MOST_TERMS).contains(&count) {
            return Err(invalid(format!("a list must have from 1 to {MOST_TERMS} terms, not {count}")));
        }
        match *terms {
            Terms::Drawn { count, seed } => {
                blocking(move || Ok(keywords::draw(evaluator.recordings().iter().map(|it| &it.reference), count, seed)))
                    .await
            }
            Terms::Given(ref terms) => Ok(keywords::folded(terms)),
            Terms::Study { ref id, pilot } => self.study_terms(viewer, id, pilot).await,
        }
    }
}
