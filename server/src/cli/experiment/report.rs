//! The experiment's tables, for a terminal and as Markdown, and its charts.

use crate::cli::{
    output,
    table::{self, fixed, percent},
};
use anyhow::{Context, Result};
use scoring::evaluation::ByWord;
use selection::simulation::{Estimate, FEWEST_TERMS, Panel, Point, Results};
use std::{io::Write, path::Path};

#[derive(serde::Serialize)]
struct Report {
    unadapted_wer: Option<f64>,
    unadapted_auc: Option<f64>,
    #[serde(flatten)]
    results: Results,
}

struct Section {
    title: String,
    chart: Option<String>,
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
}

pub fn write(out: &Path, unadapted: &ByWord, results: Results, json: bool) -> Result<()> {
    let report = Report { unadapted_wer: unadapted.wer(|_| true), unadapted_auc: unadapted.auc(), results };
    let save = |name: &str, text: String| {
        std::fs::write(out.join(name), text).with_context(|| out.join(name).display().to_string())
    };
    let (lead, sections) = (lead(&report), sections(&report.results));
    for panel in report.results.panels.iter().filter(|panel| !panel.curves.is_empty()) {
        save(&chart_name(panel), app::learning_curves(&panel_title(panel), panel))?;
    }
    save("results.json", serde_json::to_string_pretty(&report)?)?;
    save(
        "report.md",
        format!("# Selection experiment\n\n{lead}\n{}", sections.iter().map(markdown).collect::<String>()),
    )?;
    Ok(output::report(&report, json, |to, _| {
        writeln!(to, "{lead}")?;
        for Section { title, headings, rows, .. } in &sections {
            writeln!(to, "\n{title}")?;
            table::write(to, 1, &headings.iter().map(String::as_str).collect::<Vec<_>>(), rows.clone())?;
        }
        writeln!(to, "\nThe report and its charts are in {}.", out.display())
    })?)
}

fn markdown(Section { title, chart, headings, rows }: &Section) -> String {
    let line = |cells: &Vec<String>| format!("| {} |\n", cells.join(" | "));
    let chart = chart.as_ref().map(|file| format!("![{title}]({file})\n\n")).unwrap_or_default();
    let (rule, body) = ("|---".repeat(headings.len()), rows.iter().map(line).collect::<String>());
    format!("\n## {title}\n\n{chart}{}{rule}|\n{body}", line(headings))
}

fn class_name(panel: &Panel) -> String {
    panel.class.map_or("all".into(), |class| format!("{class:?}").to_uppercase())
}

fn chart_name(panel: &Panel) -> String {
    format!("auc-{}.svg", class_name(panel).to_lowercase())
}

fn panel_title(panel: &Panel) -> String {
    format!("AUC of {} terms ({:.0})", class_name(panel), panel.terms)
}

fn lead(Report { unadapted_wer, unadapted_auc, results }: &Report) -> String {
    let count = |panel: &Panel| {
        let few = if panel.curves.is_empty() { format!(" (under {FEWEST_TERMS}, so no curve)") } else { String::new() };
        format!("{} {:.0}{few}", class_name(panel), panel.terms)
    };
    format!(
        "Unadapted: WER {}%, AUC {}.\nTerms, as means over {}: {}, OOV {:.0}.\nIntervals are 95%, over runs and terms.",
        percent(*unadapted_wer),
        fixed(*unadapted_auc, 4),
        output::counted(results.runs, "run"),
        results.panels.iter().map(count).collect::<Vec<_>>().join(", "),
        results.oov_terms,
    )
}

fn ranged(Estimate { value, low, high }: Estimate, show: impl Fn(f64) -> String) -> String {
    format!("{} ({} to {})", show(value), show(low), show(high))
}

fn section(title: impl Into<String>, headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Section {
    Section {
        title: title.into(),
        chart: None,
        headings: headings.iter().map(|&it| it.into()).collect(),
        rows: rows.collect(),
    }
}

/// A row for each strategy from `first` on, and a column for each budget.
fn by_budget(title: String, panel: &Panel, first: usize, cell: impl Fn(&Point) -> String) -> Section {
    let row = |name: &str, cells: Vec<String>| [vec![name.to_owned()], cells].concat();
    let rows = panel.curves[first..].iter().map(|curve| row(curve.strategy, curve.points.iter().map(&cell).collect()));
    let headings = row("Strategy", panel.curves[0].points.iter().map(|point| format!("{} h", point.hours)).collect());
    Section { title, chart: None, headings, rows: rows.collect() }
}

fn sections(results: &Results) -> Vec<Section> {
    let (auc, points) = (|value: f64| format!("{value:.4}"), |value: f64| format!("{:+.2}", 100.0 * value));
    let mut sections = Vec::new();
    for (panel, start) in results.panels.iter().filter_map(|panel| Some((panel, panel.start?))) {
        let title = format!("{}, from the seed model's {}", panel_title(panel), ranged(start, auc));
        sections
            .push(Section { chart: Some(chart_name(panel)), ..by_budget(title, panel, 0, |it| ranged(it.auc, auc)) });
        let title = format!("Lead over random on {} terms, in points of AUC", class_name(panel));
        let mut leads = by_budget(title, panel, 1, |it| ranged(it.over_random, points));
        leads.headings.push("Mean".into());
        leads
            .rows
            .iter_mut()
            .zip(&panel.curves[1..])
            .for_each(|(row, curve)| row.push(ranged(curve.over_random, points)));
        sections.push(leads);
    }
    if let Some(all) = results.panels.first().filter(|panel| !panel.curves.is_empty()) {
        let share = |value: f64| match value {
            f64::INFINITY => "never".into(),
            _ if value.is_nan() => "n/a".into(),
            _ => format!("{:.0}%", 100.0 * value),
        };
        let title =
            "Hours needed to match random on all terms, as a share of its hours (n/a where it gained nothing)".into();
        sections.push(by_budget(title, all, 1, |it| ranged(it.share_to_match, share)));
    }
    let gains = results.gains.iter().map(|it| {
        let (examples, gain) =
            (format!("+{}{}", it.examples, if it.or_more { " or more" } else { "" }), it.auc.zip(it.seed_auc));
        vec![
            examples,
            format!("{:.0}", it.terms),
            fixed(it.seed_auc, 4),
            fixed(it.auc, 4),
            fixed(gain.map(|(a, b)| a - b), 4),
        ]
    });
    let title = "Delta-AUC of OOT terms by examples added, for random at the largest budget";
    sections.push(section(title, &["Examples", "Terms", "Seed AUC", "AUC", "Delta-AUC"], gains));
    let rates = results.error_rates.iter().map(|it| {
        let rates = [it.wer, it.fit_wer, it.oot_wer].map(|rate| fixed(rate.map(|rate| 100.0 * rate), 2));
        [it.strategy.into(), it.hours.to_string(), format!("{:.0}", it.words_added)].into_iter().chain(rates).collect()
    });
    sections.push(section("Word error rates, %", &["Strategy", "Hours", "Words added", "All", "FIT", "OOT"], rates));
    let fits = results.regressions.iter().map(|it| {
        let figures = [it.r.map(|r| r * r), it.r, it.unbinned_r.map(|r| r * r)].map(|figure| fixed(figure, 4));
        [it.predictor.into(), it.terms.to_string()].into_iter().chain(figures).collect()
    });
    let title = "Regressions of a rare term's delta-AUC, in 20 bins by prior";
    sections.push(section(title, &["Predictor", "Terms", "r²", "r", "Unbinned r²"], fits));
    sections.retain(|section| !section.rows.is_empty());
    sections
}
