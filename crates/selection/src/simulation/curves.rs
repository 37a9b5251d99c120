//! AUC against hours (the paper's figure 1), with intervals from resampling both runs and terms.

use super::{Arm, Run, mean};
use crate::Class;
use scoring::evaluation::ByWord;
use serde::Serialize;

/// A class with fewer gets no curve.
pub const FEWEST_TERMS: f64 = 30.0;
const RESAMPLES: usize = 2000;

/// With its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Panel {
    /// `None` for all terms.
    pub class: Option<Class>,
    /// The mean over the runs, whose seed texts differ.
    pub terms: f64,
    /// The seed model's AUC. `None`, with no curves, if there are too few terms.
    pub start: Option<Estimate>,
    pub curves: Vec<Curve>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Curve {
    pub strategy: &'static str,
    pub points: Vec<Point>,
    /// The mean of the points' `over_random`.
    pub over_random: Estimate,
}

#[derive(Debug, Clone, Serialize)]
pub struct Point {
    pub hours: f64,
    pub auc: Estimate,
    pub over_seed: Estimate,
    pub over_random: Estimate,
    /// The hours at which this curve reaches random's AUC here, as a share of `hours`. Infinite if it
    /// never does, and NaN, which ranks last, if random has gained nothing to match. Both are null in JSON.
    pub share_to_match: Estimate,
}

/// One run's terms of a class, each with its number and its average precision under every model.
type Terms = Vec<(usize, Vec<f64>)>;

impl Panel {
    pub(super) fn of(runs: &[Run], class: Option<Class>, arms: &[Arm], budgets: &[f64]) -> Self {
        let own: Vec<Terms> = runs.iter().map(|run| terms(run, class)).collect();
        let terms = mean(own.iter().map(|terms| terms.len() as f64)).unwrap_or(0.0);
        if terms < FEWEST_TERMS {
            return Self { class, terms, start: None, curves: Vec::new() };
        }
        let (all, models) = (runs[0].start.scores.average_precision.len(), 1 + arms.len() * budgets.len());
        let observed = aucs(own.iter(), &vec![1.0; all], models);
        let mut random = fastrand::Rng::with_seed(0);
        let resample = |_| {
            let mut times = vec![0.0; all];
            (0..all).for_each(|_| times[random.usize(..all)] += 1.0);
            aucs((0..own.len()).map(|_| &own[random.usize(..own.len())]), &times, models)
        };
        let resamples: Vec<Vec<f64>> = (0..RESAMPLES).map(resample).collect();
        let estimate = |measure: &dyn Fn(&[f64]) -> f64| {
            let mut values: Vec<f64> = resamples.iter().map(|aucs| measure(aucs)).collect();
            values.sort_by(|a, b| a.is_nan().cmp(&b.is_nan()).then(a.total_cmp(b)));
            Estimate { value: measure(&observed), low: values[RESAMPLES / 40], high: values[RESAMPLES * 39 / 40] }
        };
        let at = |arm: usize, budget: usize| 1 + arm * budgets.len() + budget;
        let curves = arms.iter().enumerate().map(|(arm, Arm { name, .. })| {
            let lead = |aucs: &[f64], budget| aucs[at(arm, budget)] - aucs[at(0, budget)];
            let points = budgets.iter().enumerate().map(|(budget, &hours)| Point {
                hours,
                auc: estimate(&|aucs| aucs[at(arm, budget)]),
                over_seed: estimate(&|aucs| aucs[at(arm, budget)] - aucs[0]),
                over_random: estimate(&|aucs| lead(aucs, budget)),
                share_to_match: estimate(&|aucs| {
                    hours_to_reach(aucs[at(0, budget)], aucs[0], budgets, &aucs[at(arm, 0)..]) / hours
                }),
            });
            let over_random = estimate(&|aucs| mean((0..budgets.len()).map(|it| lead(aucs, it))).unwrap_or(0.0));
            Curve { strategy: name, points: points.collect(), over_random }
        });
        Self { class, terms, curves: curves.collect(), start: Some(estimate(&|aucs| aucs[0])) }
    }
}

fn terms(run: &Run, class: Option<Class>) -> Terms {
    let cells = run.cells.iter().flatten().map(|cell| &cell.scores);
    let models: Vec<&ByWord> = [&run.start.scores].into_iter().chain(cells).collect();
    let all = run.start.scores.average_precision.keys().enumerate();
    let own = all.filter(|(_, term)| class.is_none_or(|class| run.start.class(term) == class));
    let precision = |model: &ByWord, term: &str| model.average_precision.get(term).copied().unwrap_or(0.0);
    own.map(|(number, term)| (number, models.iter().map(|model| precision(model, term)).collect())).collect()
}

/// Each model's AUC over some runs, where each term counts so many `times`.
fn aucs<'a>(runs: impl Iterator<Item = &'a Terms>, times: &[f64], models: usize) -> Vec<f64> {
    let (mut sums, mut count) = (vec![0.0; models], 0.0_f64);
    for (term, precisions) in runs.flatten() {
        sums.iter_mut().zip(precisions).for_each(|(sum, precision)| *sum += times[*term] * precision);
        count += times[*term];
    }
    sums.into_iter().map(|sum| sum / count.max(1.0)).collect()
}

/// Where the straight lines from `start`, at no hours, through `aucs` at `budgets` first reach `goal`.
fn hours_to_reach(goal: f64, start: f64, budgets: &[f64], aucs: &[f64]) -> f64 {
    if goal <= start {
        return f64::NAN;
    }
    let mut last = (0.0, start);
    for (&hours, &auc) in budgets.iter().zip(aucs) {
        if auc >= goal {
            return last.0 + (hours - last.0) * (goal - last.1) / (auc - last.1);
        }
        last = (hours, auc);
    }
    f64::INFINITY
}
