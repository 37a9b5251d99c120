//! Transcribed speech, as sentences for a language model and examples for an acoustic one.

use super::Hearing;
use anyhow::Result;
use formats::Utterances;
use model::{Millis, Segment, SetName, Span, Timing, Transcript, WordDetail};
use ngram::Sentence;
use service::{
    Service, Viewer,
    collections::{Collection, Layer},
    training::{Material, Sources},
};
use speech::Example;
use std::collections::HashSet;

/// The CTC loss takes memory by the square of an utterance's length, so a longer one gives only its text.
const LONGEST: Millis = Millis(40_000);
const MOST_WORDS: usize = 250;

#[derive(Default)]
pub struct Corpus {
    /// Utterances that have audio.
    pub examples: Vec<Example>,
    /// Those that have none, or no times.
    pub unheard: Vec<Sentence>,
    pub sources: Sources,
    /// How many were dropped for occurring in a set that is held out.
    pub repeated: usize,
}

/// The dev and eval sets, which nothing is trained on.
#[derive(Default)]
pub struct HeldOut {
    pub recordings: Vec<(SetName, Material)>,
    sentences: HashSet<Sentence>,
}

pub fn sentence(text: &str) -> Sentence {
    selection::spelled_out(selection::said(text))
}

impl HeldOut {
    pub async fn of(
        service: &Service,
        collection: &Collection,
        reference: Option<&Layer>,
        sets: impl IntoIterator<Item = &SetName>,
    ) -> Result<Self> {
        let (viewer, mut held) = (Viewer::command_line(), Self::default());
        for set in sets {
            for material in service.materials(&viewer, collection, Some(set)).await? {
                held.require_apart(set, std::slice::from_ref(&material))?;
                if let Some(layer) = reference {
                    let transcript = service.usable_transcript(&viewer, &material, layer).await?.unwrap_or_default();
                    held.sentences.extend(cut(transcript).segments.iter().map(|segment| sentence(segment.text())));
                }
                held.recordings.push((set.clone(), material));
            }
        }
        Ok(held)
    }

    pub fn set_of(&self, material: &Material) -> Option<&SetName> {
        self.recordings.iter().find(|(_, held)| held.id == material.id).map(|(set, _)| set)
    }

    pub fn require_apart(&self, name: &SetName, materials: &[Material]) -> Result<()> {
        let shared = materials.iter().find_map(|material| Some((self.set_of(material)?, &material.id)));
        let Some((set, id)) = shared else { return Ok(()) };
        anyhow::bail!(
            "sets \"{name}\" and \"{set}\" both have \"{id}\", which would flatter the result; `partition` makes sets that are apart"
        )
    }

    pub fn has(&self, sentence: &Sentence) -> bool {
        self.sentences.contains(sentence)
    }
}

/// Cuts each long turn whose words have their own times at its pauses (Salesky et al. 2016, section 3.3).
pub fn cut(transcript: Transcript) -> Transcript {
    let pieces = |segment: Segment| {
        let words = segment.words();
        if segment.span.is_none_or(|it| it.duration() <= LONGEST) || words.iter().all(|it| it.timing != Timing::PerWord)
        {
            return vec![segment];
        }
        let mut utterances = Utterances::default();
        for word in words {
            utterances.push(word.text, WordDetail { span: word.span, confidence: None }, None, segment.channel);
        }
        utterances.finish().segments
    };
    Transcript::new(transcript.segments.into_iter().flat_map(pieces).collect())
}

impl Corpus {
    /// Each segment's text, with its clip if it has times.
    pub fn utterances(transcript: Transcript) -> Vec<(Sentence, Option<Span>)> {
        let transcript = cut(transcript);
        let timed = selection::clips(&transcript).into_iter().map(|(segment, _, clip)| (segment, Some(clip)));
        let untimed = transcript.segments.iter().filter(|it| it.span.is_none_or(|span| span.start == span.end));
        timed.chain(untimed.map(|segment| (segment, None))).map(|(it, clip)| (sentence(it.text()), clip)).collect()
    }

    /// Whether an acoustic model can be trained on so many words at once.
    pub fn is_trainable(words: &Sentence) -> bool {
        (1..=MOST_WORDS).contains(&words.len())
    }

    /// With no `hearing`, only the text is taken.
    pub async fn add(
        &mut self,
        (service, hearing): (&Service, Option<&Hearing>),
        material: &Material,
        mut utterances: Vec<(Sentence, Option<Span>)>,
        held_out: &HeldOut,
    ) -> Result<()> {
        utterances.retain(|(words, _)| !words.is_empty());
        self.repeated += utterances.extract_if(.., |(words, _)| held_out.has(words)).count();
        if utterances.is_empty() {
            return Ok(());
        }
        self.sources.add(material);
        let short = |(words, clip): &(Sentence, Option<Span>)| {
            Self::is_trainable(words) && clip.is_some_and(|clip| clip.duration() <= LONGEST)
        };
        let (short, rest): (Vec<_>, Vec<_>) = utterances.into_iter().partition(short);
        self.unheard.extend(rest.into_iter().map(|(words, _)| words));
        let heard = match hearing.filter(|_| !short.is_empty()) {
            Some(hearing) => hearing.of(service, material).await?,
            None => None,
        };
        let excerpts = heard.map(|heard| heard.excerpts(short.iter().filter_map(|(_, clip)| *clip))).transpose()?;
        let mut excerpts = excerpts.into_iter().flatten();
        for (words, _) in short {
            match excerpts.next().flatten() {
                Some(states) => self.examples.push(Example { states, words }),
                None => self.unheard.push(words),
            }
        }
        Ok(())
    }

    /// The transcripts of some recordings in one layer.
    pub async fn of(
        (service, hearing): (&Service, Option<&Hearing>),
        (materials, layer): (&[Material], &Layer),
        held_out: &HeldOut,
    ) -> Result<Self> {
        let mut corpus = Self::default();
        for material in materials {
            let transcript = service.usable_transcript(&Viewer::command_line(), material, layer).await?;
            corpus
                .add((service, hearing), material, Self::utterances(transcript.unwrap_or_default()), held_out)
                .await?;
        }
        Ok(corpus)
    }

    pub fn sentences(&self) -> impl Iterator<Item = &Sentence> + Clone {
        self.examples.iter().map(|example| &example.words).chain(&self.unheard)
    }

    pub fn hours(&self) -> f64 {
        self.examples.iter().fold(0.0, |sum, example| sum + example.states.duration().seconds()) / 3600.0
    }
}
