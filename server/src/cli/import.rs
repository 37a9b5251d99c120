use super::output;
use model::{CollectionId, LayerName};
use service::{
    Service, Viewer,
    collections::LayerKind,
    import::{DateOrder, Encoding, ImportReport, ImportRequest, Outcome, PlanOptions, Problem, ReadOptions},
};
use std::{
    collections::HashMap,
    io::{self, Write},
    path::{Path, PathBuf},
};

/// Unless it is a dry run, only this many warnings of one kind are printed.
const WARNINGS_OF_A_KIND: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to any depth
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The collection's id; it is made if need be
    #[arg(long)]
    collection: CollectionId,
    /// The layer that the transcripts go in [default: reference]
    #[arg(long)]
    layer: Option<LayerName>,
    /// Who made the transcripts: human, machine or simulated
    #[arg(long)]
    kind: Option<LayerKind>,
    /// A CSV, TSV or xlsx sheet [default: any sheets among the files]
    #[arg(long, value_name = "SHEET")]
    metadata: Option<PathBuf>,
    /// The sheet's column that names the files [default: the one that names most]
    #[arg(long, value_name = "COLUMN")]
    key_column: Option<String>,
    /// The sheet's column of recording ids [default: objectid, recording id, interview id or id]
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<String>,
    /// The sheet's column that names a narrator's row
    #[arg(long, value_name = "COLUMN")]
    join_column: Option<String>,
    /// Also make a recording of each row that names no file
    #[arg(long)]
    all_rows: bool,
    /// Take files named _tape1, _tape2, or of one name in different folders, as parts of one recording
    #[arg(long)]
    join_parts: bool,
    /// Supersede corrections by staff, and files of the same name from another folder
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    read: ReadArgs,
    /// List what would happen, and every problem, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    lattices: super::lattices::Args,
}

#[derive(clap::Args)]
pub struct ReadArgs {
    /// The encoding of text with no byte-order mark, such as windows-1252 [default: utf-8]
    #[arg(long)]
    encoding: Option<Encoding>,
    /// How to read 6/8/1976 where no other date settles it: dmy or mdy
    #[arg(long, value_name = "ORDER")]
    dates: Option<DateOrder>,
    /// Read an OHMS file's translation in place of its transcript
    #[arg(long)]
    translation: bool,
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        ReadOptions { encoding: self.encoding.unwrap_or_default(), dates: self.dates, translation: self.translation }
    }
}

pub async fn run(data: &Path, args: Args) -> anyhow::Result<()> {
    crate::heap::return_large_blocks();
    let Args {
        layer, kind, metadata, key_column, id_column, join_column, all_rows, join_parts, replace, dry_run, ..
    } = args;
    let (bar, progress) = output::progress("Importing");
    let request = ImportRequest {
        layer,
        kind,
        metadata,
        options: PlanOptions {
            read: args.read.options(),
            lattices: args.lattices.options(),
            key_column,
            id_column,
            join_column,
            all_rows,
            join_parts,
        },
        replace,
        dry_run,
        progress: Some(progress),
        ..ImportRequest::new(args.collection, args.paths)
    };
    // A dry run does not even make the data folder.
    let stand_in;
    let service = match Service::open(data).await {
        Err(service::Error::NotFound(_)) if dry_run => {
            stand_in = tempfile::tempdir()?;
            Service::create(stand_in.path()).await?
        }
        Err(service::Error::NotFound(_)) => Service::create(data).await?,
        opened => opened?,
    };
    let report = service.import(&Viewer::command_line(), request).await;
    bar.finish_and_clear();
    let report = report?;
    warn(&report.warnings, if dry_run { usize::MAX } else { WARNINGS_OF_A_KIND });
    report.errors.iter().for_each(|error| eprintln!("error: {error}"));
    output::report(&report, args.json, summary)?;
    match report.errors.len() {
        0 => Ok(()),
        count => anyhow::bail!("{} kept something out; see above", output::counted(count, "problem")),
    }
}

fn warn(warnings: &[Problem], most: usize) {
    let mut counts = HashMap::new();
    let mut hidden = 0;
    for warning in warnings {
        let count = counts.entry(std::mem::discriminant(&warning.cause)).or_insert(0_usize);
        *count += 1;
        if *count <= most {
            eprintln!("warning: {warning}");
        } else {
            hidden += 1;
        }
    }
    if hidden > 0 {
        eprintln!("warning: and {hidden} more like these; --dry-run or --json lists them all");
    }
}

fn summary(out: &mut impl Write, report: &ImportReport) -> io::Result<()> {
    for sheet in &report.sheets {
        writeln!(out, "{}: {sheet}", sheet.file.display())?;
    }
    for recording in report.recordings.iter().filter(|_| report.dry_run) {
        let verb = match recording.outcome {
            Outcome::Added => "add",
            Outcome::Updated => "update",
            Outcome::Unchanged => "keep",
        };
        let transcript = recording.format.map_or("no transcript".into(), |format| {
            let timing = if recording.timed { "timed" } else { "untimed" };
            format!("{format}, {}, {timing}", output::counted(recording.words, "word"))
        });
        writeln!(out, "{verb:7}{}: {transcript}; {}", recording.id, output::counted(recording.parts, "media part"))?;
    }
    let [added, updated, unchanged] = [Outcome::Added, Outcome::Updated, Outcome::Unchanged].map(|it| report.count(it));
    let ImportReport { collection, layer, .. } = report;
    let recordings = output::counted(report.recordings.len(), "recording");
    write!(out, "{recordings} in {collection}: {added} added, {updated} updated, {unchanged} unchanged")?;
    if report.words() > 0 {
        write!(out, "; {} in layer {layer}", output::counted(report.words(), "word"))?;
    }
    writeln!(out, "{}", if report.dry_run { ". This was a dry run; nothing was changed." } else { "." })?;
    let untimed = report.recordings.iter().filter(|it| it.words > 0 && !it.timed).count();
    if untimed > 0 {
        let untimed = output::counted(untimed, "transcript");
        writeln!(
            out,
            "{untimed} without times can be searched and read; `align --layer {layer}` makes them playable."
        )?;
    }
    Ok(())
}
