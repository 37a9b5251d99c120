//! The selector against equation 1 as it is printed, with every utterance scored again at every pick.

use crate::{segment, span};
use model::{Alternative, Probability, Transcript};
use proptest::prelude::*;
use selection::{Counts, Pool, Selector};
use std::collections::HashMap;

#[derive(Debug, Clone)]
struct Said {
    millis: u32,
    best: Vec<(String, f32)>,
    others: Vec<(String, f32)>,
    /// `None` where there is no transcript to give feedback.
    truth: Option<Vec<String>>,
}

fn said() -> impl Strategy<Value = Said> {
    // Few values, so that there are ties.
    let posterior = || prop_oneof![Just(0.7), Just(1.0), 0.0..=1.0_f32];
    let words = |count| prop::collection::vec(("[a-l]", posterior()), count);
    let truth = prop::option::of(prop::collection::vec("[a-n]", 0..5));
    (prop_oneof![Just(1000), 100..9000_u32], words(1..4), words(0..4), truth)
        .prop_map(|(millis, best, others, truth)| Said { millis, best, others, truth })
}

fn pool(all: &[Said], lattices: bool) -> Pool {
    let mut pool = Pool::default();
    for (recording, own) in all.chunks(4).enumerate() {
        let mut transcript = Transcript::default();
        for (start, it) in (0..).step_by(10_000).zip(own) {
            let span = span(start, start + it.millis);
            transcript.segments.push(segment(span, &it.best));
            let alternative = |text: String, posterior| Alternative {
                text,
                channel: 0,
                span,
                posterior: Probability::new(posterior).unwrap(),
            };
            for (word, posterior) in it.best.iter().chain(&it.others).filter(|_| lattices) {
                transcript
                    .alternatives
                    .extend([alternative(word.clone(), *posterior), alternative(format!("{word} a"), 0.5)]);
            }
        }
        pool.add(recording, &transcript);
    }
    pool
}

proptest! {
    #[test]
    fn selection_is_equation_one(
        all in prop::collection::vec(said(), 1..30),
        seed in prop::collection::vec("[a-f]", 0..30),
        (budget, lattices, feedback) in (1..120_000_u32, any::<bool>(), any::<bool>()),
    ) {
        let instances = |it: &Said| -> Vec<(String, f64)> {
            it.best.iter().chain(it.others.iter().filter(|_| lattices)).map(|(word, p)| (word.clone(), f64::from(*p))).collect()
        };
        let everything: Vec<_> = all.iter().flat_map(instances).collect();
        let mass = |word: Option<&String>| everything.iter().filter(|it| word.is_none_or(|word| *word == it.0)).map(|it| it.1).sum::<f64>();
        let in_seed = |word: &String| seed.iter().filter(|it| *it == word).count() as f64;
        let score = |it: &Said, added: &HashMap<String, f64>| -> f64 {
            let rare = instances(it).into_iter().filter(|(word, _)| in_seed(word) < 5.0);
            rare.map(|(word, p)| {
                let importance = 2_f64.powf(-(in_seed(&word) + added.get(&word).unwrap_or(&0.0)));
                let closeness = (-(0.7 - p).powi(2) / (1.0 / 15.0)).exp();
                importance / (f64::from(it.millis) / 1000.0) * (0.3 * p + 0.3 * closeness + 0.4 * mass(Some(&word)) / mass(None))
            })
            .sum()
        };

        let (pool, counts) = (pool(&all, lattices), seed.iter().cloned().collect::<Counts>());
        let truth = |at: usize| all[at].truth.clone().filter(|_| feedback);
        let picks = Selector::new(&pool, &counts, Default::default(), 0)
            .choose(f64::from(budget) / 1000.0, |_, pick, _| truth(pick.utterance));

        let (mut left, mut added, mut spent) = ((0..all.len()).collect::<Vec<_>>(), HashMap::new(), 0);
        for pick in picks {
            prop_assert!(spent < budget);
            let best = left.iter().map(|&at| score(&all[at], &added)).fold(0.0, f64::max);
            // Sums in another order may differ in their last bits, and so break a tie another way.
            let close = |score: f64| (score - best).abs() <= 1e-12 * best;
            prop_assert!(close(pick.score) && close(score(&all[pick.utterance], &added)));
            let twin = |at: usize| instances(&all[at]) == instances(&all[pick.utterance]) && all[at].millis == all[pick.utterance].millis;
            prop_assert_eq!(left.iter().find(|&&at| best == 0.0 || twin(at)), Some(&pick.utterance));
            left.retain(|&at| at != pick.utterance);
            spent += all[pick.utterance].millis;
            let true_counts = truth(pick.utterance).map(|words| words.into_iter().map(|word| (word, 1.0)).collect());
            for (word, count) in true_counts.unwrap_or_else(|| instances(&all[pick.utterance])) {
                *added.entry(word).or_insert(0.0) += count;
            }
        }
        prop_assert!(spent >= budget || left.is_empty());
    }
}
