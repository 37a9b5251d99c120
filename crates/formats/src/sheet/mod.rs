//! Metadata sheets: CSV, TSV and xlsx, with any columns.

pub(crate) mod dates;

pub use dates::DateOrder;

use crate::{
    Cause, Problem, ReadOptions,
    grid::{self, Row, heading_key},
    limits, names, source,
};
use model::Metadata;
use std::path::{Path, PathBuf};

/// Headings of running text, in which a semicolon is punctuation.
const PROSE: &[&str] =
    &["title", "description", "abstract", "summary", "synopsis", "note", "rights", "bio", "citation", "comment"];
/// A cell with a longer piece is a sentence, and not a list.
const LONGEST_ITEM: usize = 120;
const PREFIXES: [&str; 6] = ["dublin core:", "item type metadata:", "dcterms:", "dcterms.", "dc:", "dc."];

pub(crate) struct Sheet {
    pub path: PathBuf,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

pub(crate) struct Column {
    pub heading: String,
    /// The heading, as [`heading_key`] gives it.
    pub key: String,
    /// The name of the metadata field that it fills.
    pub field: String,
    kind: Kind,
    /// Every cell is a whole number that a program wrote as `1883.0`.
    floated: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Prose,
    Dates(Option<DateOrder>),
    List,
}

/// The values in a cell that may hold several.
pub(crate) fn split_list(cell: &str) -> impl Iterator<Item = &str> {
    cell.split([';', '|', '\n']).map(str::trim).filter(|value| !value.is_empty())
}

pub(crate) fn check_values(count: usize) -> Result<(), Cause> {
    let over = Cause::OverLimit { limit: limits::VALUES as u64, unit: "values of metadata" };
    if count > limits::VALUES { Err(over) } else { Ok(()) }
}

/// One sheet, or one for each worksheet.
pub(crate) fn read(path: &Path, options: &ReadOptions) -> Result<Vec<Sheet>, Problem> {
    let sheets = grids(path, options).map_err(|problem| problem.in_file(path))?;
    sheets.into_iter().map(|rows| Sheet::new(path, rows, options).map_err(|problem| problem.in_file(path))).collect()
}

fn grids(path: &Path, options: &ReadOptions) -> Result<Vec<Vec<Row>>, Problem> {
    let bytes = source::load(path)?;
    if crate::sniff::content(&names::file_name(path), &bytes, options.encoding)? == crate::sniff::Content::Package {
        return Some(grid::workbook(&bytes)?).filter(|sheets| !sheets.is_empty()).ok_or(Cause::Empty.into());
    }
    let text = options.encoding.decode(&bytes)?;
    grid::require_room(&text)?;
    // Only the true delimiter cuts the header and most rows into the same number of cells.
    let evenness = |&delimiter: &u8| {
        let rows = grid::sample(&text, delimiter);
        let header = header_row(&rows).filter(|&at| rows[at].filled() > 1)?;
        let width = rows[header].cells.len();
        Some((rows[header..].iter().filter(|row| row.cells.len() == width).count(), width))
    };
    let delimiter = grid::DELIMITERS.into_iter().rev().max_by_key(evenness).unwrap_or(b',');
    Ok(vec![grid::delimited(&text, delimiter, true)?])
}

/// The first row that is about as full as any: a title above it fills only a cell or two.
fn header_row(rows: &[Row]) -> Option<usize> {
    let top = &rows[..rows.len().min(grid::HEADER_ROWS)];
    let mut counts: Vec<usize> = top.iter().map(Row::filled).collect();
    counts.sort_unstable();
    let usual = *counts.get(counts.len() * 2 / 3)?;
    top.iter().position(|row| row.filled() * 3 >= usual * 2 && row.filled() >= usual.min(2))
}

impl Sheet {
    fn new(path: &Path, mut rows: Vec<Row>, options: &ReadOptions) -> Result<Self, Problem> {
        let at = header_row(&rows).ok_or(Cause::Empty)?;
        let header = rows.drain(..=at).next_back().ok_or(Cause::Empty)?;
        rows.retain(|row| row.cells != header.cells);
        for row in &rows {
            let most =
                row.cells.iter().filter(|cell| cell.len() > limits::VALUES).map(|it| split_list(it).count()).max();
            check_values(most.unwrap_or_default()).map_err(|cause| cause.at(row.line))?;
        }
        let width = rows.iter().map(Row::width).chain([header.width()]).max().unwrap_or_default();
        let column = |at: usize| {
            let heading = match header.cell(at) {
                "" => format!("column {}", at + 1),
                heading => heading.split_whitespace().collect::<Vec<_>>().join(" "),
            };
            let field = field_name(&heading, &header).to_owned();
            let key = heading_key(&field);
            let cells = rows.iter().map(|row| row.cell(at)).filter(|cell| !cell.is_empty());
            let is_whole = |cell: &str| cell.strip_suffix(".0").is_some_and(|it| it.parse::<i64>().is_ok());
            let floated = cells.clone().all(is_whole);
            let kind = if key.contains("date") || matches!(key.as_str(), "recorded" | "created" | "born" | "dob") {
                Kind::Dates(options.dates.or_else(|| dates::common_order(cells.flat_map(split_list))))
            } else if PROSE.iter().any(|word| key.contains(word)) {
                Kind::Prose
            } else {
                Kind::List
            };
            Column { heading, key, field, kind, floated }
        };
        Ok(Self { path: path.to_owned(), columns: (0..width).map(column).collect(), rows })
    }

    /// The column with the first of `keys` that any has.
    pub(crate) fn find(&self, keys: &[&str]) -> Option<usize> {
        keys.iter().find_map(|key| self.columns.iter().position(|column| column.key == *key))
    }

    /// The column that the user named.
    pub(crate) fn named(&self, name: &str) -> Result<usize, Problem> {
        let key = heading_key(name);
        self.columns.iter().position(|it| heading_key(&it.heading) == key).ok_or_else(|| {
            let headings: Vec<&str> = self.columns.iter().map(|column| column.heading.as_str()).collect();
            Cause::NoSuchColumn { name: name.to_owned(), columns: headings.join(", ") }.of(&self.path)
        })
    }

    pub(crate) fn problem(&self, row: &Row, cause: Cause) -> Problem {
        cause.at(row.line).in_file(&self.path)
    }

    /// Adds a row's cells to `metadata`.
    pub(crate) fn describe(&self, row: &Row, metadata: &mut Metadata, warnings: &mut Vec<Problem>) {
        for (at, Column { field, kind, key, heading, floated }) in self.columns.iter().enumerate() {
            let cell = names::as_typed(row.cell(at));
            let cell = cell.strip_suffix(".0").filter(|_| *floated).unwrap_or(&cell);
            if !cell.is_empty() && at + 1 == row.width() && *heading == format!("column {}", at + 1) {
                warnings.push(self.problem(row, Cause::NoHeading(at + 1)));
            }
            let is_list = || split_list(cell).all(|it| it.len() <= LONGEST_ITEM || names::is_web_address(it));
            match kind {
                Kind::List if is_list() => split_list(cell).for_each(|value| metadata.add(field, value)),
                Kind::Prose | Kind::List => metadata.add(field, cell),
                Kind::Dates(order) => {
                    for written in split_list(cell) {
                        let date = dates::standardise(written, *order);
                        metadata.add(field, date.as_deref().unwrap_or(written));
                        warnings.extend(date.err().map(|cause| self.problem(row, cause)));
                        if key == "date" && self.find(&["year"]).is_none() {
                            let name = if field.starts_with('D') { "Year" } else { "year" };
                            metadata.add(name, dates::year(written).unwrap_or_default());
                        }
                    }
                }
            }
        }
    }
}

/// Without a schema's prefix, and without its number if it is one of `Subject 1`, `Subject 2`.
fn field_name<'a>(heading: &'a str, header: &Row) -> &'a str {
    fn unnumbered(heading: &str) -> &str {
        heading.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches([' ', '_', '.', '#'])
    }
    let base = unnumbered(heading);
    let siblings = header.cells.iter().filter(|other| unnumbered(other.trim()).eq_ignore_ascii_case(base)).count();
    let counted = heading[base.len()..].trim_start_matches([' ', '_', '.', '#']).len() <= 2;
    let name = if siblings > 1 && counted && base.len() > 2 { base } else { heading };
    let has = |prefix: &&str| name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let bare = PREFIXES.into_iter().find(has).map(|prefix| name[prefix.len()..].trim());
    bare.filter(|bare| !bare.is_empty()).unwrap_or(name)
}
