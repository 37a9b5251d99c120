//! The figure and tables, from scores that are made up so that the answers are known.

use scoring::evaluation::{ByWord, WordErrors};
use selection::{
    Counts,
    simulation::{ARMS, Cell, Evidence, Results, Run, Start},
};

const BUDGETS: [f64; 2] = [1.0, 2.0];

fn term(number: usize) -> String {
    format!("t{number:03}")
}

/// Of 100 terms, the first 10 are FIT, the next 30 RIT and the last is OOV. Random gains `number / 1000`
/// an hour on each, and the other arm twice that.
fn run(luck: f64) -> Run {
    let scores = |effort: f64| ByWord {
        average_precision: (0..100).map(|at| (term(at), 0.5 + luck + effort * at as f64 / 1000.0)).collect(),
        errors: [(0, 10, 1), (50, 2, 1), (60, 0, 1)]
            .map(|(at, said, errors)| (term(at), WordErrors { said, errors }))
            .into(),
    };
    let counts: Counts = (0..40).flat_map(|at| vec![term(at); if at < 10 { 5 } else { 4 }]).collect();
    let evidence = |at: usize| (term(at), Evidence([at as f64, -(at as f64), (at % 2) as f64, 1.0]));
    let cell = |effort| Cell {
        scores: scores(effort),
        added: [50, 60, 60, 70, 70, 70, 70].map(term).into_iter().collect(),
        evidence: (0..100).map(evidence).collect(),
    };
    Run {
        start: Start { scores: scores(0.0), normalised: counts.clone(), counts, unlisted: [term(99)].into() },
        cells: [1.0, 2.0].map(|speed| BUDGETS.map(|hours| cell(speed * hours)).into()).into(),
    }
}

fn near(found: f64, expected: f64) -> bool {
    (found - expected).abs() < 1e-9
}

#[test]
fn curves_come_with_paired_intervals_and_the_hours_to_match_random() {
    let results = Results::of(&[run(-0.1), run(0.1)], &ARMS[..2], &BUDGETS);
    let counted: Vec<_> = results.panels.iter().map(|panel| (panel.terms, panel.curves.len())).collect();
    assert_eq!((counted, results.oov_terms), (vec![(100.0, 2), (59.0, 2), (30.0, 2), (10.0, 0)], 1.0));
    let point = &results.panels[0].curves[1].points[1];
    assert!(near(point.auc.value, 0.5 + 4.0 * 0.0495) && point.auc.high - point.auc.low > 0.19);
    // The runs' luck cancels in a difference. What is left is the terms' standard error, 0.0058.
    let lead = point.over_random;
    assert!(near(lead.value, 0.099) && (0.020..0.025).contains(&(lead.high - lead.low)), "{lead:?}");
    assert!(
        [point.share_to_match.value, point.share_to_match.low, point.share_to_match.high]
            .iter()
            .all(|&it| near(it, 0.5))
    );

    let mut slower = run(0.0);
    slower.cells.reverse();
    let shares = &Results::of(&[slower], &ARMS[..2], &BUDGETS).panels[0].curves[1].points;
    assert!(shares[1].share_to_match.value.is_infinite());
}

#[test]
fn tables_go_by_class_and_by_examples_added() {
    let results = Results::of(&[run(0.0)], &ARMS[..2], &BUDGETS);
    assert_eq!(results.gains.iter().map(|gain| gain.terms).collect::<Vec<_>>(), [56.0, 1.0, 1.0, 1.0]);
    assert!(near(results.gains[2].auc.unwrap() - results.gains[2].seed_auc.unwrap(), 0.12));
    let rates = &results.error_rates[0];
    assert_eq!([rates.wer, rates.fit_wer, rates.oot_wer], [0.25, 0.1, 1.0].map(Some));
    let [prior, posterior, noise, constant] = &results.regressions[..] else { panic!("there are four predictors") };
    assert!(prior.terms == 90 && near(prior.slope.unwrap(), 0.002) && near(posterior.r.unwrap(), -1.0));
    assert!(noise.unbinned_r.unwrap().abs() < 0.05 && constant.r.is_none());
}
