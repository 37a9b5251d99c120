//! A statistic with its influences, and the interval that follows from them.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

const WIDEST_FACTOR: f64 = 10.0;

/// Who answered what, each numbered from 0. No worker has a question twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unit {
    pub worker: u32,
    pub question: u32,
}

/// What values a statistic can take, which decides the shape of its interval.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// From 0 to 1: Wilson's interval, at the effective sample size.
    Share,
    /// Above 0 and skewed: symmetric in its logarithm.
    Positive,
    Any,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    /// None where there are too few workers or questions to give one.
    pub interval: Option<(f64, f64)>,
    /// How many trials, or HITs, it rests on.
    pub n: usize,
}

impl Estimate {
    /// In another unit.
    pub fn times(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            interval: self.interval.map(|(low, high)| (low * factor, high * factor)),
            ..self
        }
    }
}

#[derive(Debug, Clone)]
pub struct Fit {
    pub value: f64,
    influences: Vec<(Unit, f64)>,
}

/// The variance if only these clusters mattered, and how many there are.
fn one_way(influences: &[(Unit, f64)], cluster: impl Fn(Unit) -> u32) -> (f64, usize) {
    let mut sums = vec![None; influences.iter().map(|&(unit, _)| cluster(unit) as usize + 1).max().unwrap_or(0)];
    for &(unit, influence) in influences {
        *sums[cluster(unit) as usize].get_or_insert(0.0) += influence;
    }
    corrected(sums.into_iter().flatten())
}

fn corrected(sums: impl Iterator<Item = f64>) -> (f64, usize) {
    let (squares, count) = sums.fold((0.0, 0), |(squares, count), sum| (squares + sum * sum, count + 1));
    (squares * count as f64 / (count as f64 - 1.0), count)
}

impl Fit {
    pub(super) fn new(value: f64, influences: Vec<(Unit, f64)>) -> Self {
        Self { value, influences }
    }

    /// The sum of the first numbers over that of the second; with every second one 1, a mean.
    pub fn ratio(parts: impl Iterator<Item = (Unit, f64, f64)> + Clone) -> Option<Self> {
        let (above, below) = parts.clone().fold((0.0, 0.0), |(above, below), (_, y, x)| (above + y, below + x));
        let value = Some(above / below).filter(|value| value.is_finite())?;
        Some(Self { value, influences: parts.map(|(unit, y, x)| (unit, (y - value * x) / below)).collect() })
    }

    /// The two must rest on different trials.
    fn combine(&self, other: &Self, value: f64, slopes: (f64, f64)) -> Self {
        let scaled = |slope: f64| move |&(unit, influence): &(Unit, f64)| (unit, influence * slope);
        let influences =
            self.influences.iter().map(scaled(slopes.0)).chain(other.influences.iter().map(scaled(slopes.1)));
        Self { value, influences: influences.collect() }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.combine(other, self.value - other.value, (1.0, -1.0))
    }

    pub fn over(&self, other: &Self) -> Option<Self> {
        let value = Some(self.value / other.value).filter(|value| value.is_finite())?;
        Some(self.combine(other, value, (1.0 / other.value, -value / other.value)))
    }

    /// The variance, and the number of workers or of questions, whichever is less.
    pub fn variance(&self) -> Option<(f64, usize)> {
        let (by_worker, workers) = one_way(&self.influences, |unit| unit.worker);
        let (by_question, questions) = one_way(&self.influences, |unit| unit.question);
        let (by_trial, _) = corrected(self.influences.iter().map(|&(_, influence)| influence));
        // Two ways cannot truly give less than one, though in a small sample the sum often does.
        let variance = (by_worker + by_question - by_trial).max(by_worker).max(by_question);
        Some((variance, workers.min(questions))).filter(|&(_, clusters)| clusters >= 2)
    }

    /// With its 95% interval.
    pub fn estimate(&self, scale: Scale) -> Estimate {
        Estimate { value: self.value, interval: self.interval(scale, 0.95), n: self.influences.len() }
    }

    pub fn interval(&self, scale: Scale, level: f64) -> Option<(f64, f64)> {
        let ((variance, clusters), value) = (self.variance()?, self.value);
        let t = StudentsT::new(0.0, 1.0, (clusters - 1) as f64).ok()?.inverse_cdf(0.5 + level / 2.0);
        let (reach, varies) = (t * variance.sqrt(), variance > 1e-20);
        match scale {
            Scale::Share => {
                // All or none says nothing of how alike answers are, so each cluster counts as one.
                let n = if varies { value * (1.0 - value) / variance } else { clusters as f64 };
                let (centre, shrink) = (value + t * t / (2.0 * n), 1.0 + t * t / n);
                let reach = t * (value * (1.0 - value) / n + t * t / (4.0 * n * n)).sqrt();
                Some((
                    ((centre - reach) / shrink).clamp(0.0, value),
                    ((centre + reach) / shrink).clamp(value.min(1.0), 1.0),
                ))
            }
            Scale::Positive => {
                // From two or three clusters the factor can be in the thousands, which says nothing.
                let factor = Some((reach / value).exp()).filter(|&factor| varies && factor <= WIDEST_FACTOR)?;
                Some((value / factor, value * factor))
            }
            Scale::Any => varies.then_some((value - reach, value + reach)),
        }
    }
}
