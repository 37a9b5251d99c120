//! `study report` and `study export`.

use crate::cli::{output, table};
use anyhow::Result;
use model::StudyId;
use service::{
    Service, Viewer,
    evaluation::Grouping,
    studies::{ExportOptions, ReportOptions},
};
use std::{
    io::{self, Write},
    path::PathBuf,
};
use study::report::{Cell, Exhibit, KEY, sections};

#[derive(clap::Args)]
pub struct Report {
    /// The study's id
    id: StudyId,
    /// Pilot and simulated HITs, in place of real ones
    #[arg(long)]
    pilot: bool,
    /// Also divide by a metadata field of the evidence: gender, birth_year:10 or age:30,50
    #[arg(long, value_name = "FIELD")]
    by: Vec<Grouping>,
    /// Hold every condition against this one [default: the reference with the same tools]
    #[arg(long, value_name = "CONDITION")]
    against: Option<String>,
    /// The difference in accuracy that would matter, in percentage points
    #[arg(long, default_value_t = ReportOptions::default().margin * 100.0, value_name = "POINTS")]
    margin: f64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn report(
    (service, viewer): (Service, Viewer),
    Report { id, pilot, by, against, margin, json }: Report,
) -> Result<()> {
    let report = service.report(&viewer, &id, &ReportOptions { pilot, by, against, margin: margin / 100.0 }).await?;
    Ok(output::report(&report, json, |out, report| {
        report.notes.iter().map(String::as_str).chain([KEY]).try_for_each(|note| writeln!(out, "{note}"))?;
        sections(&report.analysis)
            .iter()
            .flat_map(|section| &section.exhibits)
            .try_for_each(|exhibit| write_exhibit(out, exhibit))?;
        report.recognition_notes.iter().try_for_each(|note| writeln!(out, "\n{note}"))
    })?)
}

fn write_exhibit(out: &mut impl Write, Exhibit { title, note, table: figures, .. }: &Exhibit) -> io::Result<()> {
    writeln!(out, "\n== {title} ==\n{note}\n")?;
    let headings: Vec<&str> = figures.headings.iter().map(String::as_str).collect();
    table::write(
        out,
        figures.labels(),
        &headings,
        figures.rows.iter().map(|row| row.iter().map(Cell::to_string).collect()),
    )
}

#[derive(clap::Args)]
pub struct Export {
    /// The study's id
    id: StudyId,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Pilot and simulated HITs, in place of real ones
    #[arg(long)]
    pilot: bool,
    /// Add the platform's worker ids and the completion codes to hits.csv
    #[arg(long)]
    worker_ids: bool,
}

pub async fn export((service, viewer): (Service, Viewer), Export { id, out, pilot, worker_ids }: Export) -> Result<()> {
    let files = service.export_study(&viewer, &id, ExportOptions { pilot, worker_ids }, &out).await?;
    Ok(files.iter().try_for_each(|file| output::say(file.display()))?)
}
