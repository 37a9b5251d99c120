//! Makes a simulated layer from a reference.

use super::{LeftOut, cohort, invalid};
use crate::{Error, Result, Role, Service, Viewer, blocking, collections::LayerKind};
use model::{CollectionId, LayerName, SetName};
use scoring::wer::Tally;
use serde::Serialize;

#[derive(Debug, Clone)]
pub struct DegradeRequest {
    pub collection: CollectionId,
    pub reference: Option<LayerName>,
    pub layer: LayerName,
    /// A fraction.
    pub wer: f64,
    pub set: Option<SetName>,
    pub seed: u64,
    /// Allows the layer to be one that was simulated before.
    pub replace: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Degraded {
    pub layer: LayerName,
    pub kind: LayerKind,
    pub recordings: usize,
    pub wer: Option<f64>,
    #[serde(flatten)]
    pub tally: Tally,
    pub left_out: Vec<LeftOut>,
}

impl Service {
    pub async fn degrade(&self, viewer: &Viewer, request: DegradeRequest) -> Result<Degraded> {
        viewer.require(Role::Researcher)?;
        let DegradeRequest { collection, reference, layer, wer, set, seed, replace } = request;
        if !(0.0..=1.0).contains(&wer) {
            return Err(invalid("the WER must be from 0% to 100%"));
        }
        let collection = self.collection(viewer, &collection).await?;
        let reference = cohort::reference_layer(&collection, reference.as_ref())?;
        match collection.layers.iter().find(|it| it.name == layer) {
            Some(it) if it.kind != LayerKind::Simulated || it.key == reference.key => {
                return Err(Error::Conflict(format!(
                    "layer \"{layer}\" would lose its own transcripts; choose another name"
                )));
            }
            Some(_) if !replace => {
                return Err(Error::Conflict(format!(
                    "layer \"{layer}\" exists; choose another name, or use --replace"
                )));
            }
            _ => {}
        }
        // The name goes wherever the layer does: into addresses, study designs, logs and exports.
        if !layer.as_str().to_lowercase().contains("simulated") {
            return Err(invalid(format!("the layer's name must say what it is; try \"simulated-{layer}\"")));
        }
        let members = self.members(&collection, set.as_ref()).await?;
        let (cohort, recordings) = self.cohort(members, &reference, &[], false, None).await?;
        let (ids, references): (Vec<_>, Vec<_>) = recordings.into_iter().map(|it| (it.id, it.reference)).unzip();
        let (made, tally) =
            blocking(move || scoring::degrade::degrade(&references, wer, seed).map_err(invalid)).await?;
        let kind = LayerKind::Simulated;
        for (id, transcript) in ids.iter().zip(&made) {
            self.store_unindexed(viewer, &collection.id, &layer, kind, id, transcript).await?;
        }
        self.index_pending().await?;
        Ok(Degraded { layer, kind, recordings: ids.len(), wer: tally.wer(), tally, left_out: cohort.left_out })
    }
}
