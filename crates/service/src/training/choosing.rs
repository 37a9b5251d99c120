//! Selection from a layer, allowing for what is already transcribed or under way.

use super::{Material, State, Utterance};
use crate::{
    Error, Result, Role, Service, Viewer, blocking,
    collections::{Collection, Layer},
};
use model::{CollectionId, LayerName, Millis, RecordingId, SetName, Span, search::counted};
use selection::{Counts, Pool, Reason, Selector, Strategy, Transcriber};
use serde::Serialize;
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// More than any archive has.
const MOST_HOURS: f64 = 100_000.0;

#[derive(Debug, Clone)]
pub struct Selection {
    pub collection: CollectionId,
    pub layer: LayerName,
    pub set: Option<SetName>,
    /// What has been transcribed already. It settles which words are rare.
    pub seed_text: String,
    pub hours: f64,
    pub strategy: Strategy,
    /// Seeds the random strategy.
    pub shuffle: u64,
    /// A layer that stands in for the transcriber.
    pub feedback: Option<LayerName>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Chosen {
    pub recording: RecordingId,
    #[serde(flatten)]
    pub span: Span,
    /// By equation 1, whatever the strategy.
    pub score: f64,
    pub channel: u8,
    /// The mean posterior of its words.
    pub confidence: f64,
    /// What the recogniser wrote.
    pub text: String,
    pub words: Vec<Reason>,
    #[serde(skip)]
    pub(super) key: i64,
    #[serde(skip)]
    pub(super) clip: Span,
}

#[derive(Debug, Clone, Serialize)]
pub struct Selected {
    pub utterances: Vec<Chosen>,
    pub hours: f64,
    pub pool_hours: f64,
    pub warnings: Vec<String>,
}

/// A pool, numbered by its recordings.
pub(super) struct Stock {
    provenance: Provenance,
    materials: Vec<Material>,
    pool: Pool,
    /// The words of the recordings that were left out because people have transcribed them.
    transcribed: Counts,
    /// The recordings that have a transcript with nothing to select by.
    unusable: usize,
}

/// What a stock was made from: the generation, the layer, the reference and the recordings.
type Provenance = (i64, i64, Option<i64>, Vec<i64>);

/// The last stock, which the queue needs again after every correction.
#[derive(Clone, Default)]
pub(crate) struct Pools(Arc<tokio::sync::Mutex<Option<Arc<Stock>>>>);

/// What a pick's recording must have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audio {
    Unneeded,
    Playable,
    HeldHere,
}

pub(super) fn check_hours(hours: f64) -> Result<()> {
    let fault = || Error::Invalid(format!("a budget must be more than 0 hours, and at most {MOST_HOURS}"));
    (hours > 0.0 && hours <= MOST_HOURS).then_some(()).ok_or_else(fault)
}

fn hours_of(spans: impl Iterator<Item = Span>) -> f64 {
    spans.fold(0.0, |sum, span| sum + span.duration().seconds()) / 3600.0
}

impl Collection {
    pub fn named_layer(&self, name: &LayerName) -> Result<&Layer> {
        self.layer(Some(name))?.ok_or_else(|| Error::Invalid("the collection has no layers".into()))
    }
}

impl Service {
    pub async fn select(&self, viewer: &Viewer, request: &Selection) -> Result<Selected> {
        self.choose(viewer, request, None, Audio::Unneeded).await
    }

    /// Recordings that `reference` has count as seed text, and are not picked from.
    pub(super) async fn choose(
        &self,
        viewer: &Viewer,
        request: &Selection,
        reference: Option<&Layer>,
        audio: Audio,
    ) -> Result<Selected> {
        viewer.require(Role::Librarian)?;
        check_hours(request.hours)?;
        let collection = self.collection(viewer, &request.collection).await?;
        let stock = self.stock(viewer, &collection, request, reference).await?;
        let (mut answers, mut warnings) = (Vec::new(), Vec::new());
        if let Some(name) = &request.feedback {
            for material in &stock.materials {
                answers.push(self.usable_transcript(viewer, material, collection.named_layer(name)?).await?);
            }
        }
        if stock.unusable > 0 {
            warnings.push(format!("{} of the transcripts have no times or no confidences", stock.unusable));
        }
        let heard =
            sqlx::query_scalar("SELECT DISTINCT recording FROM part WHERE file NOTNULL OR ? ORDER BY recording");
        let heard: Vec<i64> = heard.bind(audio == Audio::Playable).fetch_all(self.database.read()).await?;
        let mut audible: Vec<bool> =
            stock.materials.iter().map(|it| audio == Audio::Unneeded || heard.binary_search(&it.key).is_ok()).collect();
        let is_empty = |audible: &[bool]| !stock.pool.utterances().iter().any(|it| audible[it.recording]);
        if is_empty(&audible) {
            return Err(Error::Invalid("none of these recordings has its audio here; import it first".into()));
        }
        // Nothing is trained on these, so transcribing them would be wasted.
        let held_out = sqlx::query_scalar(
            "SELECT recording FROM set_member WHERE collection = ? AND name IN (prefix || 'dev', prefix || 'eval')",
        );
        let held_out: HashSet<i64> =
            held_out.bind(collection.key).fetch_all(self.database.read()).await?.into_iter().collect();
        let mut pass_over = |why: &str, is_meant: &dyn Fn(&Material) -> bool| {
            let meant =
                stock.materials.iter().zip(&mut audible).filter(|(material, audible)| **audible && is_meant(material));
            let count = meant.fold(0, |count, (_, audible)| count + u64::from(std::mem::take(audible)));
            warnings.extend((count > 0).then(|| format!("passed over {} {why}", counted(count, "recording"))));
        };
        pass_over("of the dev and eval sets", &|it| request.set.is_none() && held_out.contains(&it.key));
        pass_over("that a librarian has restricted and not cleared for workers", &|it| {
            audio == Audio::HeldHere && it.restricted
        });
        if is_empty(&audible) {
            return Err(Error::Invalid(format!("there is nothing to pick from: {}", warnings.join("; "))));
        }
        let (taken, request) = (self.utterances(viewer, &collection).await?, request.clone());
        blocking(move || {
            let Stock { materials, pool, .. } = &*stock;
            let mut selector = stock.selector(&request, &taken, &audible);
            let transcribers: Vec<_> = answers.iter().map(|it| it.as_ref().and_then(Transcriber::new)).collect();
            let (mut utterances, mut unanswered) = (Vec::new(), 0);
            selector.choose(request.hours * 3600.0, |selector, pick, it| {
                let Material { key, id, .. } = &materials[it.recording];
                utterances.push(Chosen {
                    recording: id.clone(),
                    span: it.span,
                    score: pick.score,
                    channel: it.channel,
                    confidence: it.confidence,
                    text: it.text.clone(),
                    words: selector.reasons(pick.utterance),
                    key: *key,
                    clip: it.clip,
                });
                let transcriber = transcribers.get(it.recording)?.as_ref();
                unanswered += usize::from(transcriber.is_none());
                Some(selection::either_way(transcriber?.hear(it.channel, it.clip)))
            });
            if unanswered > 0 {
                warnings.push(format!("the feedback layer has no timed transcript for {unanswered} of the picks"));
            }
            let hours = hours_of(utterances.iter().map(|it| it.span));
            if hours + Millis(1).seconds() / 3600.0 < request.hours {
                warnings.push(format!("there are only {hours:.3} hours that {} can pick", request.strategy));
            }
            let pool_hours = hours_of(pool.utterances().iter().map(|it| it.span));
            Ok(Selected { utterances, hours, pool_hours, warnings })
        })
        .await
    }

    async fn stock(
        &self,
        viewer: &Viewer,
        collection: &Collection,
        Selection { layer, set, .. }: &Selection,
        reference: Option<&Layer>,
    ) -> Result<Arc<Stock>> {
        let (layer, mut last) = (collection.named_layer(layer)?, self.pools.0.lock().await);
        let generation = sqlx::query_scalar("SELECT number FROM generation").fetch_one(self.database.read()).await?;
        let materials = self.materials(viewer, collection, set.as_ref()).await?;
        let keys = materials.iter().map(|material| material.key).collect();
        let provenance = (generation, layer.key, reference.map(|it| it.key), keys);
        if let Some(stock) = last.as_ref().filter(|stock| stock.provenance == provenance) {
            return Ok(stock.clone());
        }
        *last = None;
        let (mut transcribed, mut done) = (Counts::default(), Vec::new());
        if let Some(reference) = reference {
            for material in self.materials(viewer, collection, None).await? {
                let Some(transcript) = self.usable_transcript(viewer, &material, reference).await? else { continue };
                transcribed.extend(
                    transcript
                        .segments
                        .iter()
                        .flat_map(|segment| selection::either_way(selection::said(segment.text()))),
                );
                done.push(material.id);
            }
        }
        let (mut pool, mut unusable, mut timed) = (Pool::default(), 0, false);
        for (number, material) in materials.iter().enumerate().filter(|(_, it)| done.binary_search(&it.id).is_err()) {
            let Some(transcript) = self.usable_transcript(viewer, material, layer).await? else { continue };
            let (before, has_words) = (pool.utterances().len(), !transcript.segments.is_empty());
            timed |= transcript.end().is_some();
            let add = move || {
                pool.add(number, &transcript);
                Ok(pool)
            };
            pool = blocking(add).await?;
            unusable += usize::from(has_words && pool.utterances().len() == before);
        }
        if pool.utterances().is_empty() {
            let why = match (unusable, timed) {
                (0, _) if done.is_empty() => "has nothing here to select from",
                (0, _) => "has only recordings that people have already transcribed; include those to go on",
                (_, false) => "has no times and no confidences, and selection needs both; use a recogniser's layer",
                (_, true) => {
                    "has no confidences, so nothing says which words are in doubt; use `transcribe`, or import a \
                     recogniser's CTM, JSON or lattices"
                }
            };
            return Err(Error::Invalid(format!("layer \"{}\" {why}", layer.name)));
        }
        Ok(last.insert(Arc::new(Stock { provenance, materials, pool, transcribed, unusable })).clone())
    }
}

impl Stock {
    /// What is done counts by its true words, and what is under way by its expected ones.
    fn selector(&self, request: &Selection, taken: &[Utterance], audible: &[bool]) -> Selector<'_> {
        let mut seed = self.transcribed.clone();
        seed.extend(selection::either_way(selection::said(&request.seed_text)));
        let mut selector = Selector::new(&self.pool, &seed, request.strategy, request.shuffle);
        let all = self.pool.utterances().iter().enumerate();
        all.filter(|(_, it)| !audible[it.recording]).for_each(|(at, _)| selector.exclude(at));
        let numbers: HashMap<i64, usize> = self.materials.iter().map(|it| it.key).zip(0..).collect();
        for it in taken.iter().filter(|it| it.state != State::Recalled) {
            selector.learn(&selection::either_way(selection::said(&it.text)));
            let number = numbers.get(&it.recording_key);
            for at in number.into_iter().flat_map(|&number| self.pool.overlapping(number, it.channel, it.span())) {
                selector.exclude(at);
                if matches!(it.state, State::Held | State::Sent) {
                    selector.expect(at);
                }
            }
        }
        selector
    }
}
