//! A table of results, in each form that it is wanted in.

use crate::stats::Estimate;
use std::{borrow::Cow, fmt};

/// An estimate from fewer is marked.
const FEW: usize = 10;

/// How to read the cells.
pub const KEY: &str = "Intervals are 95%, and allow for answers that share a worker or a question. \
    A * marks a figure that rests on fewer than 10, and a dash one that rests on none.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    Percent,
    /// To one decimal.
    Amount,
    /// To two.
    Ratio,
}

#[derive(Debug, Clone)]
pub enum Cell {
    Text(String),
    Count(usize),
    Estimate(Option<Estimate>, Shown),
}

#[derive(Debug, Clone)]
pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Shown {
    pub fn scaled(self, value: f64) -> f64 {
        if self == Self::Percent { value * 100.0 } else { value }
    }

    fn number(self, value: f64) -> String {
        let decimals = match self {
            Self::Percent => 0,
            Self::Amount => 1,
            Self::Ratio => 2,
        };
        let text = format!("{:.decimals$}", self.scaled(value));
        // No minus before a nought.
        if text.contains(|c: char| ('1'..='9').contains(&c)) { text } else { text.replace('-', "") }
    }
}

impl Cell {
    /// The figure, and its interval if it has one. An empty cell is a dash, never 0.
    pub fn pieces(&self) -> (String, Option<String>) {
        match *self {
            Self::Text(ref text) => (text.clone(), None),
            Self::Count(count) => (count.to_string(), None),
            Self::Estimate(None, _) => ("–".into(), None),
            Self::Estimate(Some(Estimate { value, interval, n }), shown) => (
                format!(
                    "{}{}{}",
                    shown.number(value),
                    if shown == Shown::Percent { "%" } else { "" },
                    if n < FEW { "*" } else { "" }
                ),
                interval.map(|(low, high)| format!("{} to {}", shown.number(low), shown.number(high))),
            ),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.pieces() {
            (figure, Some(interval)) => write!(f, "{figure} ({interval})"),
            (figure, None) => f.write_str(&figure),
        }
    }
}

/// A dash where there is no figure.
pub fn fixed(value: Option<f64>, places: usize) -> String {
    value.map_or_else(|| "–".into(), |value| format!("{value:.places$}"))
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula, and before text that
/// starts with one, so that dropping a first apostrophe always gives the original.
pub fn inert(cell: &str) -> Cow<'_, str> {
    let risky = cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@', '\'']);
    if risky { format!("'{cell}").into() } else { cell.into() }
}

pub fn csv_text<Row: IntoIterator<Item = impl AsRef<[u8]>>>(rows: impl IntoIterator<Item = Row>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row)).expect("writing to memory cannot fail");
    String::from_utf8(writer.into_inner().expect("writing to memory cannot fail")).expect("it was made of text")
}

fn latex_text(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        // At the start of a row these would be read as part of the line break before it.
        '[' | '*' => format!("{{{c}}}"),
        '–' => "--".into(),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    });
    escaped.collect()
}

impl Table {
    /// How many of its first columns are text.
    pub fn labels(&self) -> usize {
        self.rows.first().map_or(1, |row| row.iter().take_while(|cell| matches!(cell, Cell::Text(_))).count())
    }

    /// An estimate takes four columns, unrounded, with shares as fractions.
    pub fn csv(&self) -> String {
        let is_estimate =
            |column: usize| self.rows.first().is_some_and(|row| matches!(row[column], Cell::Estimate(..)));
        let headings = self.headings.iter().enumerate().flat_map(|(column, heading)| {
            let suffixes: &[&str] = if is_estimate(column) { &["", " low", " high", " n"] } else { &[""] };
            suffixes.iter().map(move |suffix| format!("{}{suffix}", inert(heading)))
        });
        let cells = |cell: &Cell| match *cell {
            Cell::Text(ref text) => vec![inert(text).into_owned()],
            Cell::Count(count) => vec![count.to_string()],
            Cell::Estimate(estimate, _) => {
                let (low, high) = estimate.and_then(|it| it.interval).unzip();
                let figures = [estimate.map(|it| it.value), low, high, Some(estimate.map_or(0.0, |it| it.n as f64))];
                figures.map(|figure| figure.map(|figure| figure.to_string()).unwrap_or_default()).into()
            }
        };
        csv_text(
            [headings.collect::<Vec<_>>()]
                .into_iter()
                .chain(self.rows.iter().map(|row| row.iter().flat_map(cells).collect())),
        )
    }

    /// It needs the package `booktabs`.
    pub fn latex(&self) -> String {
        let line =
            |cells: Vec<String>| cells.iter().map(|cell| latex_text(cell)).collect::<Vec<_>>().join(" & ") + " \\\\\n";
        let columns = "l".repeat(self.labels()) + &"r".repeat(self.headings.len().saturating_sub(self.labels()));
        let body: String = self.rows.iter().map(|row| line(row.iter().map(Cell::to_string).collect())).collect();
        format!(
            "\\begin{{tabular}}{{{columns}}}\n\\toprule\n{}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}\n",
            line(self.headings.clone())
        )
    }
}
