//! A recording's transcript as a file, for those who may read it.

use crate::{Error, Result, Service, Viewer, access::Downloads, blocking, collections::LayerKind};
pub use formats::write::Output;
use model::{CollectionId, LayerName, RecordingId, stored};

const SIMULATED: &str = "This transcript is simulated: errors were put into it on purpose, for research.";

/// A file outlives the page that it came from, so it must say for itself that nobody said these words.
fn marked_as_simulated(output: Output, text: &str) -> String {
    match output {
        Output::Json => text.replacen('{', &format!("{{\"simulated\":\"{SIMULATED}\","), 1),
        Output::Vtt => text.replacen('\n', &format!("\n\nNOTE {SIMULATED}\n"), 1),
        Output::Srt => format!("0\n00:00:00,000 --> 00:00:03,000\n[{SIMULATED}]\n\n{}", text.trim_start()),
        Output::Txt => format!("[{SIMULATED}]\n\n{text}"),
        Output::Ctm => format!(";; {SIMULATED}\n{text}"),
    }
}

impl Service {
    pub async fn download(
        &self,
        viewer: &Viewer,
        collection: &CollectionId,
        id: &RecordingId,
        layer: Option<&LayerName>,
        output: Output,
    ) -> Result<String> {
        let scope = self.reading_scope(viewer, collection, id, layer).await?;
        let entry = &scope.entries[scope.find(id)?];
        let revision = entry.revision.filter(|_| entry.sight.downloads >= Downloads::Transcript);
        let revision =
            revision.ok_or_else(|| Error::NotFound(format!("there is no such transcript of \"{id}\" to download")))?;
        let (body, id, seals) = (self.revision_body(revision).await?, id.clone(), entry.seals().to_vec());
        let write = move || {
            // A scorer would count the marker as a word.
            let (transcript, _) = stored::decode(&body)?.without(&seals, output != Output::Ctm);
            formats::write::one(output, &id, &transcript).map_err(|it| Error::Conflict(it.to_string()))
        };
        let (text, kind) = (blocking(write).await?, entry.layer().map(|layer| layer.kind));
        Ok(if kind == Some(LayerKind::Simulated) { marked_as_simulated(output, &text) } else { text })
    }
}
