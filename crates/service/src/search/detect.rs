//! Batch keyword search under the paper's rule, for evaluation.

use super::Target;
use crate::{Result, Role, Service, Viewer, access::Audience, scope::Scope};
pub use index::Detection;
use model::{CollectionId, LayerName, RecordingId};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Detections {
    /// A detection's `slot` is a place in this list.
    pub recordings: Vec<RecordingId>,
    /// For each term, every hit, YES or NO, by falling score.
    pub terms: Vec<Vec<Detection>>,
}

impl Service {
    /// Each term is a word or a phrase as plain text. Scores are normalised over the whole layer. What is
    /// sealed or taken down is left out for everyone, as it is of the reference.
    pub async fn detect(
        &self,
        viewer: &Viewer,
        collection: &CollectionId,
        layer: Option<&LayerName>,
        terms: Vec<String>,
    ) -> Result<Detections> {
        if !viewer.has_role(Role::Librarian) {
            viewer.require(Role::Researcher)?;
        }
        let target = Target { collection: Some(collection.clone()), layer: layer.cloned() };
        let scope = self.scope_for(&*self.catalog().await?, viewer, Audience::Researchers, &target).await?;
        self.detect_in(&scope, terms).await
    }

    pub(crate) async fn detect_in(&self, scope: &Scope, terms: Vec<String>) -> Result<Detections> {
        let terms: Arc<[String]> = terms.into();
        let terms = self.with_view(scope, move |view| terms.iter().map(|term| view.detect(term)).collect()).await?;
        Ok(Detections { recordings: scope.entries.iter().map(|entry| entry.id.clone()).collect(), terms })
    }
}
