//! What a worker has to search with.

use model::{
    LayerName, SetName,
    assignment::Tools,
    search::{Aids, Rule},
};
use serde::{Deserialize, Serialize};

/// Unless it asks otherwise, it searches as the paper did: that rule, and no aids.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Condition {
    pub name: String,
    pub layer: Option<LayerName>,
    /// The set that the layer's recogniser was trained on, so that a check can keep it out of the study.
    pub trained_on: Option<SetName>,
    keyword_search: Option<bool>,
    metadata_search: bool,
    transcripts: Option<bool>,
    rule: Rule,
    inflections: bool,
    sound_alikes: bool,
    completions: bool,
    confidence_control: bool,
    index_segments: bool,
}

impl Default for Condition {
    fn default() -> Self {
        let Aids { rule, inflections, sound_alikes, completions, confidence_control, index_segments } = Aids::PAPER;
        Self {
            name: String::new(),
            layer: None,
            trained_on: None,
            keyword_search: None,
            metadata_search: false,
            transcripts: None,
            rule,
            inflections,
            sound_alikes,
            completions,
            confidence_control,
            index_segments,
        }
    }
}

impl Condition {
    pub(super) fn paper(layer: Option<&LayerName>, metadata_search: bool) -> Self {
        let name = match (layer, metadata_search) {
            (Some(layer), true) => format!("{layer} + metadata"),
            (Some(layer), false) => layer.to_string(),
            (None, _) => "metadata only".into(),
        };
        Self { name, layer: layer.cloned(), metadata_search, ..Self::default() }
    }

    /// As in the paper, a layer brings keyword search, and keyword search brings transcripts.
    pub fn tools(&self) -> Tools {
        let keyword_search = self.keyword_search.unwrap_or(self.layer.is_some());
        Tools {
            keyword_search,
            metadata_search: self.metadata_search,
            transcripts: self.transcripts.unwrap_or(keyword_search),
        }
    }

    pub fn aids(&self) -> Aids {
        let Self { rule, inflections, sound_alikes, completions, confidence_control, index_segments, .. } = *self;
        Aids { rule, inflections, sound_alikes, completions, confidence_control, index_segments }
    }
}
