//! Lays out one recording for reading and listening.

use crate::{
    Result, Service, Viewer,
    access::{Audience, Downloads},
    blocking,
    collections::{Collection, Layer},
    scope::{Entry, Scope},
    seals::Withholding,
    search::Target,
};
use index::{Hit, Options, Query};
use model::{
    CollectionId, LayerName, RecordingId, Span, Topic, links,
    reading::{Paragraph, Part, Reading},
    sealing::{self, Run},
    search::{Aids, Search, possibly},
    stored,
};
use std::{collections::BTreeMap, sync::Arc};

/// Cues are joined into a paragraph until it has this many words and a sentence ends.
const PARAGRAPH_WORDS: usize = 70;

/// A reading, with what the reading room shows around it.
pub struct Interview {
    pub reading: Reading,
    pub collection: Arc<Collection>,
    /// That of the transcript, if there is one.
    pub layer: Option<Layer>,
    /// Those that have a transcript of it.
    pub layers: Vec<Layer>,
    pub downloads: Downloads,
}

impl Service {
    /// The words that `search` matches are marked. With no `layer`, it is the first that has the recording.
    pub async fn read(
        &self,
        viewer: &Viewer,
        collection: &CollectionId,
        id: &RecordingId,
        layer: Option<&LayerName>,
        search: &Search,
    ) -> Result<Interview> {
        let scope = self.reading_scope(viewer, collection, id, layer).await?;
        self.interview(&scope, id, search, &links::collection(collection)).await
    }

    pub(crate) async fn reading_scope(
        &self,
        viewer: &Viewer,
        collection: &CollectionId,
        id: &RecordingId,
        layer: Option<&LayerName>,
    ) -> Result<Arc<Scope>> {
        let target = Target { collection: Some(collection.clone()), layer: layer.cloned() };
        let scope = self.visible_scope(viewer, &target).await?;
        let entry = &scope.entries[scope.find(id)?];
        if layer.is_none() && entry.revision.is_none() && entry.sight.transcript {
            for other in self.layers_holding(&entry.collection, entry.recording).await? {
                let scope = self.visible_scope(viewer, &Target { layer: Some(other.name), ..target.clone() }).await?;
                if scope.entries[scope.find(id)?].revision.is_some() {
                    return Ok(scope);
                }
            }
        }
        Ok(scope)
    }

    pub(crate) async fn interview(
        &self,
        scope: &Scope,
        id: &RecordingId,
        search: &Search,
        base: &str,
    ) -> Result<Interview> {
        let options = Options { aids: Aids::ALL, confidence: search.confidence };
        let (reading, entry) =
            (self.read_in_scope(scope, id, Some(&search.q), options, base).await?, &scope.entries[scope.find(id)?]);
        let mut layers = self.layers_holding(&entry.collection, entry.recording).await?;
        layers.retain(|_| entry.sight.transcript);
        let (collection, layer) = (entry.collection.clone(), entry.layer().cloned());
        Ok(Interview { reading, collection, layer, layers, downloads: entry.sight.downloads })
    }

    /// Its media, or why there is none for the audience.
    async fn parts(&self, entry: &Entry, base: &str) -> Result<Result<Vec<Part>, &'static str>> {
        let parts = match self.parts_under(entry.recording, entry.seals()).await? {
            Ok(parts) if parts.is_empty() => parts,
            _ if !entry.sight.media => return Ok(Err("Its audio or video is not open here.")),
            Ok(parts) => parts,
            Err(Withholding::Preparing) => {
                return Ok(Err("Its audio or video is being prepared. Try again in a few minutes."));
            }
            Err(_) => return Ok(Err("Its audio or video is withheld, because a passage of it is sealed.")),
        };
        let parts = parts.into_iter().map(|part| {
            // A sealed copy has an address of its own, so that no browser joins bytes of two files.
            let name = part.path.as_ref().and_then(|path| path.file_name()?.to_str());
            let copy = name.filter(|&name| part.file.as_deref() != Some(name)).unwrap_or_default();
            let here = links::with(links::media(base, &entry.id, part.number), [("copy", copy)]);
            let video = part.is_video();
            Part { url: part.url.unwrap_or(here), offset: part.offset, video, media_type: part.media_type }
        });
        Ok(Ok(parts.collect()))
    }

    pub(crate) async fn topics(&self, entry: &Entry) -> Result<Vec<Topic>> {
        let topics = sqlx::query_scalar("SELECT topics FROM description WHERE key = ?").bind(entry.description);
        let topics: Option<sqlx::types::Json<Vec<Topic>>> = topics.fetch_optional(self.database.read()).await?;
        let each = topics.unwrap_or_default().0.into_iter().enumerate();
        Ok(each.filter(|&(place, _)| entry.shows_topic(place)).map(|(_, topic)| topic).collect())
    }

    /// With no `q`, the transcript is left out. `base` is where the viewer may fetch media.
    pub(crate) async fn read_in_scope(
        &self,
        scope: &Scope,
        id: &RecordingId,
        q: Option<&str>,
        options: Options,
        base: &str,
    ) -> Result<Reading> {
        let slot = scope.find(id)?;
        let entry = &scope.entries[slot];
        let parts = self.parts(entry, base).await?;
        let closed = (!entry.sight.transcript).then_some("Its transcript is not open here.");
        let silenced =
            (!entry.seals().is_empty()).then_some("Part of this interview is sealed, and has been left out.");
        let notices = [silenced, entry.doubt().or(closed).filter(|_| q.is_some()), parts.as_ref().err().copied()];
        let mut reading = Reading {
            id: id.clone(),
            title: entry.title.clone(),
            metadata: self.metadata(scope, vec![slot]).await?.pop().unwrap_or_default(),
            duration: entry.duration(),
            parts: parts.unwrap_or_default(),
            offsets: self.stored_parts(entry.recording).await?.iter().map(|part| part.offset).collect(),
            topics: if options.aids.index_segments { self.topics(entry).await? } else { Vec::new() },
            paragraphs: Vec::new(),
            hit_count: 0,
            notices: notices.into_iter().flatten().map(str::to_owned).collect(),
        };
        if let Some((revision, q)) = entry.revision.zip(q) {
            let query = Query::parse(q)?;
            let hits = if query.is_empty() {
                Vec::new()
            } else {
                self.with_view(scope, move |view| view.hits(slot, &query, options)).await?
            };
            reading.hit_count = hits.len();
            let marked = marks(hits);
            let body = self.revision_body(revision).await?;
            let unsealed = scope.audience == Audience::Librarians;
            let seals: Vec<Span> = match unsealed {
                true => self.listed_seals(entry.recording).await?.iter().map(|seal| seal.span).collect(),
                false => entry.seals().to_vec(),
            };
            let runs = move || Ok::<_, crate::Error>(sealing::runs(stored::decode_visible(&body)?.segments, &seals));
            reading.paragraphs = blocking(move || Ok(paragraphs(runs()?, marked, unsealed))).await?;
        }
        Ok(reading)
    }
}

/// Each word to mark, with a caveat if it is marked only for a possible hit.
fn marks(mut hits: Vec<Hit>) -> BTreeMap<u32, Option<String>> {
    hits.sort_by_key(|hit| std::cmp::Reverse(hit.kind));
    let each = hits.iter().flat_map(|hit| {
        let caveat = hit.heard.as_deref().map(|heard| possibly(heard, hit.score));
        hit.words.iter().map(move |&word| (word, caveat.clone()))
    });
    each.collect()
}

/// Sealed words are given only if `unsealed`.
fn paragraphs(runs: Vec<Run>, marked: BTreeMap<u32, Option<String>>, unsealed: bool) -> Vec<Paragraph> {
    let mut marked = marked.into_iter().peekable();
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    let mut previous = None;
    for &Run { first_word: mut number, sealed, ref segment } in runs.iter().filter(|run| !run.segment.text().is_empty())
    {
        if sealed && !unsealed {
            let is_first = paragraphs.last().is_none_or(|last| !last.sealed);
            paragraphs.extend(is_first.then(|| Paragraph { sealed, first_word: number, ..Paragraph::default() }));
            previous = None;
            continue;
        }
        let voice = (segment.speaker.as_ref(), segment.channel);
        let same_voice = previous.replace(voice) == Some(voice);
        // An untimed segment is a paragraph as someone typed it.
        let continues = paragraphs.last().is_some_and(|open| {
            let length = open.starts.len();
            let full =
                length >= 2 * PARAGRAPH_WORDS || (length >= PARAGRAPH_WORDS && open.text.ends_with(['.', '?', '!']));
            same_voice && open.sealed == sealed && length > 0 && segment.span.is_some() && !full
        });
        let mut paragraph = match paragraphs.pop_if(|_| continues) {
            Some(open) => Paragraph { text: open.text + " ", ..open },
            None => Paragraph {
                speaker: segment.speaker.clone().filter(|_| !same_voice),
                first_word: number,
                sealed,
                ..Paragraph::default()
            },
        };
        paragraph.text.push_str(segment.text());
        for word in segment.words() {
            paragraph.starts.extend(word.span.map(|span| span.start));
            if let Some((_, caveat)) = marked.next_if(|(word, _)| *word == number) {
                paragraph.marked.push(number);
                paragraph.possible.extend(caveat.map(|caveat| (number, caveat)));
            }
            number += 1;
        }
        paragraphs.push(paragraph);
    }
    paragraphs
}
