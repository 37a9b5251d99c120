//! The selector against rescoring every utterance at each pick. Times are CPU seconds, the least of a few tries.

mod generated;

use cpu_time::ProcessTime;
use selection::{Class, Counts, Pick, Pool, Selector, Strategy};

const TRIES: usize = 5;
/// The rescoring is timed on this many picks.
const FIRST: usize = 20;

fn least<T>(mut work: impl FnMut() -> T) -> (f64, T) {
    let timed = |_| {
        let start = ProcessTime::now();
        let result = work();
        (start.elapsed().as_secs_f64(), result)
    };
    (0..TRIES).map(timed).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a try")
}

/// Equation 1 for every utterance, with the words numbered and each one's prior and importance looked up.
fn rescoring(pool: &Pool, seed: &Counts) -> impl Fn() -> Vec<usize> {
    let counts: Vec<f64> = pool.words().iter().map(|word| seed.get(word).into()).collect();
    let prior = |(number, word)| (seed.class(word) != Class::Fit).then(|| pool.prior(number));
    let priors: Vec<Option<f64>> = (0..).zip(pool.words().iter()).map(prior).collect();
    move || {
        let (mut importance, mut picks): (Vec<f64>, _) = (counts.iter().map(|it| (-it).exp2()).collect(), Vec::new());
        for _ in 0..FIRST {
            let mut best = (-1.0, 0);
            for (at, utterance) in pool.utterances().iter().enumerate() {
                let rewards = pool.instances(utterance).iter().filter_map(|it| {
                    let (prior, p) = (priors[it.word as usize]?, f64::from(it.posterior));
                    Some(
                        importance[it.word as usize]
                            * (0.3 * p + 0.3 * (-15.0 * (0.7 - p).powi(2)).exp() + 0.4 * prior),
                    )
                });
                let score = rewards.sum::<f64>() / utterance.span.duration().seconds();
                if score > best.0 && !picks.contains(&at) {
                    best = (score, at);
                }
            }
            for it in pool.instances(&pool.utterances()[best.1]) {
                importance[it.word as usize] *= (-f64::from(it.posterior)).exp2();
            }
            picks.push(best.1);
        }
        picks
    }
}

fn main() {
    let mut speaker = generated::Speaker::new();
    let seed = speaker.seed(20);
    println!(
        "| Pool, h | Utterances | Budget, h | Picks | Selector, s | Rescoring, ms a pick | Rescoring, s in all | Ratio |"
    );
    for (hours, budgets) in [(178, &[20.0][..]), (1780, &[20.0, 200.0])] {
        let pool = speaker.pool(hours);
        let (seconds, first) = least(rescoring(&pool, &seed));
        for budget in budgets {
            let choose = || Selector::new(&pool, &seed, Strategy::DeltaAuc, 0).choose(budget * 3600.0, |_, _, _| None);
            let (ours, picks) = least(choose);
            assert_eq!(picks[..FIRST].iter().map(|&Pick { utterance, .. }| utterance).collect::<Vec<_>>(), first);
            let (each, count, utterances) = (seconds / FIRST as f64, picks.len(), pool.utterances().len());
            let all = each * count as f64;
            println!(
                "| {hours} | {utterances} | {budget} | {count} | {ours:.3} | {:.1} | {all:.0} | {:.0} |",
                1000.0 * each,
                all / ours
            );
        }
    }
}
