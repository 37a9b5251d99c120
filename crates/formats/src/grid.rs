//! Rows of cells, from delimited text or a workbook. Transcript tables and metadata sheets both start here.

use crate::{Cause, Problem, limits, source::Package};
use calamine::{Data, Reader, Xlsx};
use csv::StringRecord;
use std::{borrow::Cow, io::Cursor};

pub(crate) const DELIMITERS: [u8; 4] = *b",;\t|";
/// The part that marks a package as a workbook.
pub(crate) const WORKBOOK: &str = "xl/workbook.xml";
/// How far down a header is looked for, under titles and notes.
pub(crate) const HEADER_ROWS: usize = 30;

#[derive(Debug, Clone)]
pub(crate) struct Row {
    pub line: usize,
    pub cells: StringRecord,
}

impl Row {
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub(crate) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }

    /// Up to the last cell that holds something.
    pub(crate) fn width(&self) -> usize {
        (0..self.cells.len()).rfind(|&column| !self.cell(column).is_empty()).map_or(0, |last| last + 1)
    }
}

/// A heading without its letter case, spaces and punctuation: `End Time` and `end_time` are one.
pub(crate) fn heading_key(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Refuses too many cells before any is parsed: one endless row would take sixteen bytes for each.
pub(crate) fn require_room(text: &str) -> Result<(), Cause> {
    let may_end_cell = |byte: &u8| DELIMITERS.contains(byte) || *byte == b'\n';
    check_size(0, if text.len() > limits::SHEET_CELLS { text.bytes().filter(may_end_cell).count() } else { 0 })
}

/// The first rows, as far as they can be read.
pub(crate) fn sample(text: &str, delimiter: u8) -> Vec<Row> {
    rows(text, delimiter, true).take(HEADER_ROWS).map_while(Result::ok).collect()
}

/// Every row that holds something. Without `quoting`, a quotation mark is only text.
pub(crate) fn delimited(text: &str, delimiter: u8, quoting: bool) -> Result<Vec<Row>, Problem> {
    require_room(text)?;
    let text = if quoting { close_up_quotes(text, delimiter) } else { text.into() };
    let mut cells = 0;
    let counted = |row: Result<Row, Problem>| {
        let row = row?;
        cells += row.cells.len();
        check_size(row.width(), cells).map_err(|cause| cause.at(row.line))?;
        Ok(row)
    };
    rows(&text, delimiter, quoting).map(counted).collect()
}

fn rows(text: &str, delimiter: u8, quoting: bool) -> impl Iterator<Item = Result<Row, Problem>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).quoting(quoting).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(text.as_bytes());
    let mut cells = StringRecord::new();
    let rows = std::iter::from_fn(move || {
        let before = reader.position().clone();
        match reader.read_record(&mut cells) {
            Ok(false) => return None,
            Ok(true) => {}
            Err(error) => return Some(Err(Cause::malformed("CSV", error).at(before.line() as usize))),
        }
        let raw = &text.as_bytes()[before.byte() as usize..reader.position().byte() as usize];
        let line = before.line() as usize + raw.iter().take_while(|&&byte| byte == b'\n').count();
        // The parser forgives an open quote by swallowing the rows after it.
        if cells.as_slice().contains('\n') && memchr::memchr_iter(b'"', raw).count() % 2 == 1 {
            return Some(Err(Cause::OpenQuote.at(line)));
        }
        // A clone would be as large as the longest row so far.
        let mut own = StringRecord::with_capacity(cells.as_slice().len(), cells.len());
        own.extend(&cells);
        Some(Ok(Row { line, cells: own }))
    });
    rows.filter(|row| !matches!(row, Ok(row) if row.width() == 0))
}

/// Hand-typed files put a space between the delimiter and an opening quote, which CSV does not allow.
fn close_up_quotes(text: &str, delimiter: u8) -> Cow<'_, str> {
    let mut closed = String::new();
    let (mut copied, mut inside) = (0, false);
    let bytes = text.as_bytes();
    for at in memchr::memchr_iter(b'"', bytes) {
        if !inside && bytes[..at].ends_with(&[delimiter, b' ']) {
            closed.push_str(&text[copied..at - 1]);
            copied = at;
        }
        inside = !inside;
    }
    if copied == 0 || inside { text.into() } else { (closed + &text[copied..]).into() }
}

fn check_size(columns: usize, cells: usize) -> Result<(), Cause> {
    match (columns > limits::SHEET_COLUMNS, cells > limits::SHEET_CELLS) {
        (true, _) => Err(Cause::OverLimit { limit: limits::SHEET_COLUMNS as u64, unit: "columns" }),
        (_, true) => Err(Cause::OverLimit { limit: limits::SHEET_CELLS as u64, unit: "cells" }),
        _ => Ok(()),
    }
}

/// The rows of each worksheet that has any.
pub(crate) fn workbook(bytes: &[u8]) -> Result<Vec<Vec<Row>>, Problem> {
    let damaged = |error| Cause::malformed("as a workbook", error);
    Package::open(bytes)?.check_size()?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut sheets, mut count) = (Vec::new(), 0);
    for name in book.sheet_names() {
        // Cell by cell, since a range is dense: one stray cell in a far corner would fill the memory.
        let mut reader = match book.worksheet_cells_reader(&name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            reader => reader.map_err(damaged)?,
        };
        let mut rows: Vec<Row> = Vec::new();
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            let (line, column) = (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
            let value = cell_text(cell.get_value().clone().into());
            if value.trim().is_empty() {
                continue;
            }
            let row = rows.pop_if(|row| row.line == line);
            let mut row = row.unwrap_or_else(|| Row { line, cells: StringRecord::new() });
            let gap = column.saturating_sub(row.cells.len());
            count += gap + 1;
            check_size(column + 1, count).map_err(|cause| cause.at(line))?;
            row.cells.extend(std::iter::repeat_n("", gap).chain([value.as_str()]));
            rows.push(row);
        }
        sheets.extend((!rows.is_empty()).then_some(rows));
    }
    Ok(sheets)
}

fn cell_text(value: Data) -> String {
    match value {
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let length = model::Millis::from_seconds(time.as_f64() * 86_400.0).unwrap_or_default();
            crate::clock::format(length, '.').trim_end_matches(".000").to_owned()
        }
        Data::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, ..) => format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}"),
        },
        other => other.to_string(),
    }
}
