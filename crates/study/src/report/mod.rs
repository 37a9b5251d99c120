//! Lays an analysis out as tables and charts, once, for the page and the terminal alike.

mod behaviour;
mod outcomes;
mod table;

pub use table::{Cell, KEY, Shown, Table, csv_text, fixed, inert};

use crate::{
    analysis::{Analysis, Group, Measure},
    stats::{Estimate, Scale},
};

pub struct Section {
    pub title: &'static str,
    pub exhibits: Vec<Exhibit>,
}

pub struct Exhibit {
    /// Names its files.
    pub id: String,
    pub title: String,
    pub note: String,
    pub table: Table,
    pub chart: Option<Chart>,
}

pub enum Chart {
    /// Each row's counts, one for each series.
    Shares { axis: &'static str, series: Vec<String>, rows: Vec<(String, Vec<usize>)> },
    Intervals {
        axis: &'static str,
        shown: Shown,
        series: Vec<String>,
        rows: Vec<(String, Vec<Option<Estimate>>)>,
        rule: Option<(f64, String)>,
    },
    /// Per cent against minutes.
    Curves { axis: String, lines: Vec<(String, Vec<(f64, f64)>)> },
}

impl Exhibit {
    fn new(
        id: &str,
        title: impl Into<String>,
        note: impl Into<String>,
        headings: &[&str],
        rows: impl Iterator<Item = Vec<Cell>>,
    ) -> Self {
        let table = Table { headings: headings.iter().map(|&heading| heading.into()).collect(), rows: rows.collect() };
        Self { id: id.into(), title: title.into(), note: note.into(), table, chart: None }
    }

    fn with(self, chart: Chart) -> Self {
        Self { chart: Some(chart), ..self }
    }

    /// Charts the estimates in some columns, against the text that each row begins with.
    fn with_intervals(self, axis: &'static str, columns: &[usize], rule: Option<(f64, String)>) -> Self {
        let (table, mut shown) = (&self.table, Shown::Amount);
        let rows = table.rows.iter().map(|row| {
            let label = row[..table.labels()].iter().map(Cell::to_string).collect::<Vec<_>>().join(" / ");
            let estimates = columns.iter().map(|&column| match row[column] {
                Cell::Estimate(estimate, how) => (shown = how, estimate).1,
                _ => None,
            });
            (label, estimates.collect())
        });
        let (rows, series) = (rows.collect(), columns.iter().map(|&column| table.headings[column].clone()).collect());
        self.with(Chart::Intervals { axis, shown, series, rows, rule })
    }

    /// A row for each group, and a column for each measure.
    fn of_measures(id: &str, title: &str, note: &str, first: &str, groups: &[Group], measures: &[Measure]) -> Self {
        let headings: Vec<_> = [first, "Trials"].into_iter().chain(measures.iter().map(|it| it.describe().0)).collect();
        let rows = groups.iter().map(|group| {
            [text(&group.name), Cell::Count(group.trials)]
                .into_iter()
                .chain(measures.iter().map(|&it| measured(group, it)))
                .collect()
        });
        Self::new(id, title, note, &headings, rows)
    }
}

fn text(text: impl ToString) -> Cell {
    Cell::Text(text.to_string())
}

fn measured(group: &Group, measure: Measure) -> Cell {
    Cell::Estimate(
        group.measures[&measure],
        if measure.describe().1 == Scale::Share { Shown::Percent } else { Shown::Amount },
    )
}

pub fn sections(analysis: &Analysis) -> Vec<Section> {
    let sections = [
        ("Outcomes", outcomes::by_condition(analysis)),
        ("Is it as good as the reference?", outcomes::contrasts(analysis)),
        ("By question and evidence", outcomes::by_question(analysis)),
        ("Why trials failed", outcomes::failures(analysis)),
        ("Time and searches", behaviour::effort(analysis)),
        ("Bail-out", behaviour::bail_out(analysis)),
        ("Queries and recognition", behaviour::queries(analysis)),
        ("Exclusion, abandonment and pay", behaviour::hits(analysis)),
    ];
    sections
        .into_iter()
        .map(|(title, mut exhibits)| {
            exhibits.retain(|exhibit| !exhibit.table.rows.is_empty());
            Section { title, exhibits }
        })
        .filter(|section| !section.exhibits.is_empty())
        .collect()
}
