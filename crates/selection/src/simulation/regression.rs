//! How well each factor of the reward predicts a rare term's gain in AUC (the paper's table 3).

use super::{Run, mean};
use crate::{
    Class, Pick, Pool,
    reward::{IDEAL_CONFIDENCE, closeness},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const BINS: usize = 20;
/// The paper's check: a confidence that should be of less use.
const POOR_CONFIDENCE: f64 = 0.3;
const PREDICTORS: [&str; 4] = ["prior", "posterior", "closeness to 0.7", "closeness to 0.3"];

/// A term's prior, and the other factors summed over its instances, as equation 1 sums them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence(pub [f64; 4]);

impl Evidence {
    /// Of each word in the picks that is `wanted`.
    pub fn of(pool: &Pool, picks: &[Pick], wanted: impl Fn(&str) -> bool) -> BTreeMap<String, Self> {
        let mut all = BTreeMap::<String, Self>::new();
        for it in picks.iter().flat_map(|pick| pool.instances(&pool.utterances()[pick.utterance])) {
            let (word, posterior) = (pool.words().name(it.word), f64::from(it.posterior));
            if wanted(word) {
                let Self([prior, sum, ideal, poor]) = all.entry(word.into()).or_default();
                *prior = pool.prior(it.word);
                *sum += posterior;
                *ideal += closeness(posterior, IDEAL_CONFIDENCE);
                *poor += closeness(posterior, POOR_CONFIDENCE);
            }
        }
        all
    }
}

/// Least squares on the means of the bins. With fewer terms than bins there is no fit.
#[derive(Debug, Clone, Serialize)]
pub struct Regression {
    pub predictor: &'static str,
    /// A term counts once for each run.
    pub terms: usize,
    pub slope: Option<f64>,
    pub r: Option<f64>,
    /// On the terms themselves. Binning inflates r.
    pub unbinned_r: Option<f64>,
}

pub(super) fn all(runs: &[Run]) -> Vec<Regression> {
    let mut terms = Vec::new();
    for run in runs {
        let cell = run.largest_random();
        for (term, evidence) in cell.evidence.iter().filter(|(term, _)| run.start.class(term) != Class::Fit) {
            let scores = run.start.scores.average_precision.get(term).zip(cell.scores.average_precision.get(term));
            terms.extend(scores.map(|(before, after)| (evidence.0, after - before)));
        }
    }
    terms.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    let regression = |(factor, predictor): (usize, &'static str)| {
        let points: Vec<(f64, f64)> = terms.iter().map(|(factors, gain)| (factors[factor], *gain)).collect();
        let bins = (0..BINS).map(|bin| centre(&points[bin * points.len() / BINS..(bin + 1) * points.len() / BINS]));
        let (slope, r) = bins.collect::<Option<Vec<_>>>().and_then(|bins| fit(&bins)).unzip();
        Regression { predictor, terms: points.len(), slope, r, unbinned_r: r.and(fit(&points)).map(|(_, r)| r) }
    };
    PREDICTORS.into_iter().enumerate().map(regression).collect()
}

fn centre(points: &[(f64, f64)]) -> Option<(f64, f64)> {
    mean(points.iter().map(|it| it.0)).zip(mean(points.iter().map(|it| it.1)))
}

/// The slope and Pearson's r.
fn fit(points: &[(f64, f64)]) -> Option<(f64, f64)> {
    let (x, y) = centre(points)?;
    let sum = |of: fn(f64, f64) -> f64| points.iter().map(|it| of(it.0 - x, it.1 - y)).sum::<f64>();
    let (xx, xy, yy) = (sum(|x, _| x * x), sum(|x, y| x * y), sum(|_, y| y * y));
    (xx > 0.0 && yy > 0.0).then(|| (xy / xx, xy / (xx * yy).sqrt()))
}
