//! `study design`, `study check` and `study open`.

use crate::cli::output::{report, say};
use anyhow::{Result, ensure};
use formats::{Encoding, ReadOptions};
use model::{CollectionId, LayerName, SetName, StudyId};
use service::{
    Service, Viewer,
    assignments::Kind,
    studies::{Opening, read_design, read_questions},
};
use std::{io::Write, path::PathBuf};
use study::Design;

#[derive(clap::Args)]
struct Questions {
    /// Add the questions of a spreadsheet
    #[arg(long, value_name = "SHEET")]
    questions: Option<PathBuf>,
    /// The encoding of text with no byte-order mark, such as windows-1252 [default: utf-8]
    #[arg(long)]
    encoding: Option<Encoding>,
}

impl Questions {
    fn options(&self) -> ReadOptions {
        ReadOptions { encoding: self.encoding.unwrap_or_default(), ..ReadOptions::default() }
    }
}

#[derive(clap::Args)]
struct Source {
    /// The design, in TOML
    file: PathBuf,
    #[command(flatten)]
    more: Questions,
    /// Only for pilots, previews and simulated workers
    #[arg(long)]
    rehearsal: bool,
}

impl Source {
    fn read(&self) -> Result<String> {
        Ok(read_design(&self.file, self.more.questions.as_deref(), &self.more.options())?)
    }
}

#[derive(clap::Args)]
pub struct Paper {
    /// The study's id
    id: StudyId,
    /// The collection's id
    #[arg(long)]
    collection: CollectionId,
    /// Cover only this named set of the collection
    #[arg(long)]
    set: Option<SetName>,
    /// Five make the paper's eleven conditions, as in m1,m10,m50,m100,reference
    #[arg(long, required = true, value_delimiter = ',')]
    layers: Vec<LayerName>,
    #[command(flatten)]
    more: Questions,
}

pub fn paper(Paper { id, collection, set, layers, more }: Paper) -> Result<()> {
    let questions = more.questions.as_ref().map(|sheet| read_questions(sheet, &more.options())).transpose()?;
    let design = Design { set, questions: questions.unwrap_or_default(), ..Design::paper(id, collection, &layers) };
    Ok(say(design.to_toml())?)
}

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    source: Source,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn check((service, viewer): (Service, Viewer), Check { source, json }: Check) -> Result<()> {
    let checked = service.check_design(&viewer, &Design::read(&source.read()?)?, source.rehearsal).await?;
    report(&checked, json, |out, checked| {
        checked.problems.iter().try_for_each(|problem| writeln!(out, "problem: {problem}"))?;
        checked.warnings.iter().try_for_each(|warning| writeln!(out, "warning: {warning}"))?;
        writeln!(out, "{}", checked.estimate())
    })?;
    ensure!(checked.problems.is_empty(), "the study cannot open as it is");
    Ok(())
}

#[derive(clap::Args)]
pub struct Open {
    #[command(flatten)]
    source: Source,
    /// The researcher who will see it on the site; administrators see every study
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
}

pub async fn open((service, viewer): (Service, Viewer), Open { source, owner }: Open) -> Result<()> {
    let id = service.open_study(&viewer, &source.read()?, &Opening { rehearsal: source.rehearsal, owner }).await?;
    let study = service.study(&viewer, &id).await?;
    let checked = service.check_design(&viewer, &study.design, source.rehearsal).await?;
    checked.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    say(format_args!("Study \"{id}\" is pinned. {} After the site's address,", checked.estimate()))?;
    if !source.rehearsal {
        say(format_args!("  workers go to  {}{}", study.entrance(Kind::Real), study.design.recruiting.link_suffix()))?;
    }
    Ok(say(format_args!("  pilots go to   {}", study.entrance(Kind::Pilot)))?)
}
