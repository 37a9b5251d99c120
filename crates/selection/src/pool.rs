//! The utterances that could be transcribed, with every word that the recogniser may have heard in them.

use crate::clip::{clips, middle};
use model::{Span, Transcript};
use scoring::Names;
use std::ops::Range;

/// A segment of a layer.
#[derive(Debug, Clone)]
pub struct Utterance {
    /// The caller's number for it.
    pub recording: usize,
    pub channel: u8,
    pub span: Span,
    pub clip: Span,
    /// The best path.
    pub text: String,
    /// The mean posterior of its words.
    pub confidence: f64,
    instances: Range<usize>,
}

/// One place where a word may have been said.
#[derive(Debug, Clone, Copy)]
pub struct Instance {
    pub word: u32,
    pub posterior: f32,
}

#[derive(Debug, Default)]
pub struct Pool {
    words: Names,
    /// Each word's summed posteriors, and the sum of those.
    expected: Vec<f64>,
    total: f64,
    utterances: Vec<Utterance>,
    instances: Vec<Instance>,
}

impl Pool {
    /// Adds the segments that have times and confidences. Ties go to the recording that was added first.
    pub fn add(&mut self, recording: usize, transcript: &Transcript) {
        let singles = transcript.alternatives.iter().filter(|it| !it.text.contains(' '));
        let mut singles: Vec<_> = singles.map(|it| ((it.channel, middle(it.span)), it)).collect();
        singles.sort_by_key(|&(place, _)| place);
        let mut clips = clips(transcript);
        clips.sort_by_key(|(_, span, _)| span.start);
        for (segment, span, clip) in clips {
            let sure = segment.text().split(' ').zip(segment.details());
            let sure: Vec<_> = sure.filter_map(|(word, detail)| Some((word, detail.confidence?.get()))).collect();
            if sure.is_empty() {
                continue;
            }
            // A lattice's alternatives take in the best path.
            let at = |time| singles.partition_point(|&(place, _)| place < (segment.channel, time));
            let (first, others) = (self.instances.len(), &singles[at(clip.start)..at(clip.end)]);
            match others {
                [] => sure.iter().for_each(|&(word, posterior)| self.hear(word, posterior)),
                _ => others.iter().for_each(|(_, it)| self.hear(&it.text, it.posterior.get())),
            }
            self.instances[first..].sort_by_key(|it| it.word);
            self.utterances.push(Utterance {
                recording,
                channel: segment.channel,
                span,
                clip,
                text: segment.text().into(),
                confidence: sure.iter().map(|&(_, it)| f64::from(it)).sum::<f64>() / sure.len() as f64,
                instances: first..self.instances.len(),
            });
        }
    }

    fn hear(&mut self, written: &str, posterior: f32) {
        // Nobody types `[noise]` or `<unk>` as a word, so it would stay rare for ever.
        let spoken = scoring::normalise::spoken(&[written]).next().map_or("", |(_, word)| word);
        let mut tokens = text::Tokens::new(spoken);
        while let Some(token) = tokens.advance() {
            let word = self.words.add(token.folded);
            self.expected.resize(self.words.count(), 0.0);
            self.expected[word as usize] += f64::from(posterior);
            self.total += f64::from(posterior);
            self.instances.push(Instance { word, posterior });
        }
    }

    /// By recording and then start.
    pub fn utterances(&self) -> &[Utterance] {
        &self.utterances
    }

    /// Those of one word stand together.
    pub fn instances(&self, utterance: &Utterance) -> &[Instance] {
        &self.instances[utterance.instances.clone()]
    }

    pub fn words(&self) -> &Names {
        &self.words
    }

    /// The paper's rho: a word's share of all the posteriors in the pool.
    pub fn prior(&self, word: u32) -> f64 {
        self.expected[word as usize] / self.total.max(f64::MIN_POSITIVE)
    }

    /// The numbers of the utterances that share any time with a span. Recordings must have been added in order.
    pub fn overlapping(&self, recording: usize, channel: u8, span: Span) -> impl Iterator<Item = usize> {
        let at = |recording| self.utterances.partition_point(|it| it.recording < recording);
        (at(recording)..at(recording + 1))
            .filter(move |&at| self.utterances[at].channel == channel && self.utterances[at].span.overlaps(span))
    }
}
