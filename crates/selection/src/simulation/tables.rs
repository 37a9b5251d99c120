//! The paper's tables 1 and 2.

use super::{Arm, Run, mean};
use crate::Class;
use scoring::evaluation::ByWord;
use serde::Serialize;

/// The last row takes in any more.
const MOST_EXAMPLES: u32 = 3;

/// The OOT terms of which the picks held so many examples.
#[derive(Debug, Clone, Serialize)]
pub struct Gain {
    pub examples: u32,
    pub or_more: bool,
    /// The mean over the runs.
    pub terms: f64,
    pub seed_auc: Option<f64>,
    pub auc: Option<f64>,
}

/// Means over the runs.
#[derive(Debug, Clone, Serialize)]
pub struct ErrorRates {
    pub strategy: &'static str,
    pub hours: f64,
    /// The words that were transcribed in those hours.
    pub words_added: f64,
    pub wer: Option<f64>,
    pub fit_wer: Option<f64>,
    pub oot_wer: Option<f64>,
}

pub(super) fn gains(runs: &[Run]) -> Vec<Gain> {
    let gain = |examples: u32| {
        let mut pairs = Vec::new();
        for run in runs {
            let cell = run.largest_random();
            for (term, &before) in &run.start.scores.average_precision {
                if run.start.class(term) == Class::Oot && cell.added.get(term).min(MOST_EXAMPLES) == examples {
                    pairs.extend(cell.scores.average_precision.get(term).map(|&after| (before, after)));
                }
            }
        }
        Gain {
            examples,
            or_more: examples == MOST_EXAMPLES,
            terms: pairs.len() as f64 / runs.len() as f64,
            seed_auc: mean(pairs.iter().map(|pair| pair.0)),
            auc: mean(pairs.iter().map(|pair| pair.1)),
        }
    };
    (0..=MOST_EXAMPLES).map(gain).collect()
}

pub(super) fn error_rates(runs: &[Run], arms: &[Arm], budgets: &[f64]) -> Vec<ErrorRates> {
    let row = |strategy, hours, model: &dyn Fn(&Run) -> (&ByWord, u32)| {
        let wer = |class: Option<Class>| {
            let counts = |run: &Run, word: &str| class.is_none_or(|class| run.start.normalised.class(word) == class);
            mean(runs.iter().filter_map(|run| model(run).0.wer(|word| counts(run, word))))
        };
        ErrorRates {
            strategy,
            hours,
            words_added: mean(runs.iter().map(|run| model(run).1.into())).unwrap_or(0.0),
            wer: wer(None),
            fit_wer: wer(Some(Class::Fit)),
            oot_wer: wer(Some(Class::Oot)),
        }
    };
    let mut rows = vec![row("seed", 0.0, &|run| (&run.start.scores, 0))];
    for (budget, &hours) in budgets.iter().enumerate() {
        rows.extend(arms.iter().enumerate().map(|(arm, Arm { name, .. })| {
            row(name, hours, &|run| (&run.cells[arm][budget].scores, run.cells[arm][budget].added.total()))
        }));
    }
    rows
}
