//! The dev set, and the search for the language model's weight and penalties on it.

use anyhow::Result;
use model::{Metadata, Segment, Transcript};
use ngram::Sentence;
use rayon::prelude::*;
use scoring::evaluation::{ByWord, Recording};
use serde::{Deserialize, Serialize};
use speech::{Balance, Example, Language, OutputLayer, Posteriors, States};

/// Utterances are decoded and scored in runs of this many.
const RUN: usize = 40;
/// The weight, the insertion penalty and the spelling penalty move by these steps, and then by half of them.
const STEPS: [f32; 3] = [0.2, 1.0, 0.4];
const MOST_TRIALS: usize = 40;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Figures {
    pub wer: f64,
    pub auc: Option<f64>,
}

impl Figures {
    /// Both papers care for search as well as for words.
    pub fn cost(self) -> f64 {
        self.wer - self.auc.unwrap_or(0.0)
    }
}

pub struct Dev {
    pub sentences: Vec<Sentence>,
    references: Vec<Recording>,
    states: Vec<States>,
}

impl Dev {
    /// `None` for no examples.
    pub fn new(examples: &[Example]) -> Option<Self> {
        let run = |examples: &[Example]| {
            let (states, spans) = States::of_excerpts(examples.iter().map(|example| &example.states));
            let segments =
                examples.iter().zip(spans).map(|(it, span)| Segment::from_text(&it.words.join(" "), Some(span)));
            let (id, reference) = ("dev".parse().expect("a valid id"), Transcript::new(segments.collect()));
            (Recording { id, metadata: Metadata::default(), duration: None, reference }, states)
        };
        let (references, states) = examples.chunks(RUN).map(run).unzip();
        let sentences = examples.iter().map(|example| example.words.clone()).collect();
        (!examples.is_empty()).then_some(Self { sentences, references, states })
    }

    pub fn posteriors(&self, layer: &OutputLayer) -> Vec<Posteriors> {
        self.states.par_iter().map(|states| layer.posteriors(states)).collect()
    }

    pub fn score(
        &self,
        posteriors: &[Posteriors],
        decode: impl Fn(&Posteriors) -> Transcript + Sync,
    ) -> Result<Figures> {
        let scores = ByWord::of(&self.references, &posteriors.par_iter().map(&decode).collect::<Vec<_>>())?;
        Ok(Figures { wer: scores.wer(|_| true).unwrap_or(0.0), auc: scores.auc() })
    }

    /// A compass search: one setting at a time, for as long as a step helps.
    pub fn tune(&self, posteriors: &[Posteriors], language: &Language) -> Result<(Balance, Figures)> {
        let Balance { weight, insertion_penalty, spelling_penalty, posterior_scale } = Balance::default();
        let (start, mut tried) =
            ([weight, insertion_penalty, spelling_penalty], Vec::<([i32; 3], Balance, Figures)>::new());
        // A place is a number of half steps along each setting.
        let mut visit = |place: [i32; 3]| -> Result<Option<(Balance, Figures)>> {
            let [weight, insertion_penalty, spelling_penalty] =
                [0, 1, 2].map(|at| ((start[at] + place[at] as f32 * STEPS[at] / 2.0) * 100.0).round() / 100.0);
            if weight < 0.0
                || spelling_penalty < 0.0
                || tried.len() >= MOST_TRIALS
                || tried.iter().any(|it| it.0 == place)
            {
                return Ok(None);
            }
            let balance = Balance { weight, insertion_penalty, spelling_penalty, posterior_scale };
            let figures = self.score(posteriors, |it| it.decode_with(language, balance))?;
            tried.push((place, balance, figures));
            Ok(Some((balance, figures)))
        };
        let (mut place, mut best) = ([0; 3], visit([0; 3])?.expect("the start is allowed"));
        for stride in [2, 1] {
            let mut moved = true;
            while std::mem::take(&mut moved) {
                for (at, step) in (0..3).flat_map(|at| [(at, -stride), (at, stride)]) {
                    let mut next = place;
                    next[at] += step;
                    if let Some(better) = visit(next)?.filter(|it| it.1.cost() < best.1.cost()) {
                        (place, best, moved) = (next, better, true);
                    }
                }
            }
        }
        Ok(best)
    }
}
