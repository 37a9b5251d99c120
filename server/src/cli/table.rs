//! Columns of figures for a terminal.

pub use study::report::fixed;

use std::io::{self, Write};

/// The first `labels` columns are set to the left, and the rest to the right.
pub fn write(
    out: &mut impl Write,
    labels: usize,
    heading: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<()> {
    let rows: Vec<Vec<String>> = std::iter::once(heading.iter().map(|&it| it.into()).collect()).chain(rows).collect();
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|it| it.chars().count()).max();
    let widths: Vec<usize> = (0..heading.len()).filter_map(width).collect();
    for row in &rows {
        let pad = |(at, (cell, &width)): (usize, (&String, &usize))| {
            if at < labels { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        };
        writeln!(out, "{}", row.iter().zip(&widths).enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

pub fn percent(fraction: Option<f64>) -> String {
    fixed(fraction.map(|fraction| 100.0 * fraction), 1)
}
