//! What the paper's simulation records of each model, and the figure and tables that are made of that.

mod curves;
mod regression;
mod tables;

pub use curves::{Curve, Estimate, FEWEST_TERMS, Panel, Point};
pub use regression::{Evidence, Regression};
pub use tables::{ErrorRates, Gain};

use crate::{Class, Counts, Strategy};
use scoring::evaluation::ByWord;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// One way of selecting that is put to the test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Arm {
    pub name: &'static str,
    pub strategy: Strategy,
    /// Whether the counts follow the transcriptions, or only the posteriors.
    pub feedback: bool,
}

/// The first is the one that the others are compared with.
pub const ARMS: [Arm; 5] = [
    Arm { name: "random", strategy: Strategy::Random, feedback: true },
    Arm { name: "confidence", strategy: Strategy::Confidence, feedback: true },
    Arm { name: "delta-auc", strategy: Strategy::DeltaAuc, feedback: true },
    Arm { name: "delta-auc-no-feedback", strategy: Strategy::DeltaAuc, feedback: false },
    Arm { name: "delta-auc-rescaled", strategy: Strategy::DeltaAucRescaled, feedback: true },
];

/// The seed model of one run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Start {
    pub scores: ByWord,
    pub counts: Counts,
    /// The counts again, of words as the word error rate normalises them.
    pub normalised: Counts,
    /// The terms outside its dictionary, if it was given one.
    pub unlisted: BTreeSet<String>,
}

/// The model of one run, arm and budget.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cell {
    pub scores: ByWord,
    /// The words that the picks turned out to hold.
    pub added: Counts,
    /// What the seed model made of each term in the picks.
    pub evidence: BTreeMap<String, Evidence>,
}

/// One draw of the seed set.
#[derive(Debug, Clone)]
pub struct Run {
    pub start: Start,
    /// By arm and then budget.
    pub cells: Vec<Vec<Cell>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Results {
    pub runs: usize,
    /// The mean number of terms outside the dictionary.
    pub oov_terms: f64,
    /// All terms, and then OOT, RIT and FIT.
    pub panels: Vec<Panel>,
    pub gains: Vec<Gain>,
    pub error_rates: Vec<ErrorRates>,
    pub regressions: Vec<Regression>,
}

impl Start {
    fn class(&self, term: &str) -> Class {
        if self.unlisted.contains(term) { Class::Oov } else { self.counts.class(term) }
    }
}

impl Results {
    /// Every run has a cell for each of `arms` and of the rising `budgets`, scored on the same terms.
    /// The gains and regressions are of the first arm at the last budget.
    pub fn of(runs: &[Run], arms: &[Arm], budgets: &[f64]) -> Self {
        let classes = [None, Some(Class::Oot), Some(Class::Rit), Some(Class::Fit)];
        Self {
            runs: runs.len(),
            oov_terms: mean(runs.iter().map(|run| run.start.unlisted.len() as f64)).unwrap_or(0.0),
            panels: classes.into_iter().map(|class| Panel::of(runs, class, arms, budgets)).collect(),
            gains: tables::gains(runs),
            error_rates: tables::error_rates(runs, arms, budgets),
            regressions: regression::all(runs),
        }
    }
}

impl Run {
    /// The model that the paper's tables 1 and 3 set against the seed model.
    fn largest_random(&self) -> &Cell {
        self.cells[0].last().expect("there is a budget")
    }
}

fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
