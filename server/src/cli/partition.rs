//! `partition`: speaker-disjoint sets for training and evaluation.

use super::{output, table};
use model::CollectionId;
use scoring::partition::{Plan, Set, Weighted};
use service::{
    Service, Viewer,
    sets::{PartitionRequest, Partitioned},
};
use std::{
    io::{self, Write},
    path::Path,
};

#[derive(clap::Args)]
pub struct Args {
    /// The collection's id
    #[arg(long)]
    collection: CollectionId,
    /// Hours in the evaluation set
    #[arg(long, value_name = "HOURS", value_parser = hours)]
    eval: Option<f64>,
    /// Hours in the development set
    #[arg(long, value_name = "HOURS", value_parser = hours)]
    dev: Option<f64>,
    /// Hours in each training set, as in 1,10,rest; each lies within the next larger
    #[arg(long, value_name = "HOURS", value_parser = hours, value_delimiter = ',')]
    train: Vec<f64>,
    /// A field to balance on, the most important first: gender, age:10 for bands, age:10=3 for a weight
    /// [default: whichever exist of gender, dialect, age:10, birth state and interview state]
    #[arg(long, value_name = "FIELD")]
    balance: Vec<Weighted>,
    /// The field that names the speaker [default: speaker, narrator, interviewee or the like]
    #[arg(long, value_name = "FIELD")]
    speaker: Option<String>,
    /// The same seed makes the same sets
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Put this before each set's name
    #[arg(long, default_value = "", hide_default_value = true)]
    prefix: String,
    /// Replace the partition that has this prefix
    #[arg(long)]
    replace: bool,
    /// Show the sets, and keep nothing
    #[arg(long)]
    dry_run: bool,
    /// List the collection's sets with their recordings, and make none
    #[arg(long, conflicts_with_all = ["eval", "dev", "train"])]
    list: bool,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

fn hours(text: &str) -> Result<f64, &'static str> {
    if text == "rest" { Ok(f64::INFINITY) } else { text.trim().parse().map_err(|_| "give hours, as in 1.5, or `rest`") }
}

pub async fn run(data: &Path, args: Args) -> anyhow::Result<()> {
    let Args { collection, eval, dev, train, balance, speaker, seed, prefix, replace, dry_run, list, json } = args;
    let (service, viewer) = (Service::open(data).await?, Viewer::command_line());
    if list {
        return Ok(output::report(&service.named_sets(&viewer, &collection).await?, json, |out, sets| {
            let mut pairs = sets.iter().flat_map(|set| set.recordings.iter().map(move |id| (&set.name, id)));
            pairs.try_for_each(|(name, id)| writeln!(out, "{name}\t{id}"))
        })?);
    }
    let plan = Plan { eval, dev, train, balance, speaker_field: speaker, seed };
    let made = service.partition(&viewer, &collection, PartitionRequest { plan, prefix, replace, dry_run }).await?;
    if made.partition.speaker_field.is_none() {
        eprintln!(
            "warning: no field names the speakers, so each recording counts as one; name the field with --speaker"
        );
    }
    if made.partition.balance.is_empty() {
        eprintln!("warning: the sets are balanced on nothing; name some fields with --balance");
    }
    if made.unmeasured > 0 {
        eprintln!(
            "warning: the length of {} is unknown, and counts as 0",
            output::counted(made.unmeasured, "recording")
        );
    }
    for Set { name, hours, wanted_hours, .. } in &made.partition.sets {
        if let Some(wanted) = wanted_hours.filter(|wanted| (hours / wanted - 1.0).abs() > 0.1) {
            eprintln!("warning: {name} has {hours:.2} hours, not {wanted}, because a speaker is never split");
        }
    }
    Ok(output::report(&made, json, print)?)
}

fn print(out: &mut impl Write, Partitioned { partition, .. }: &Partitioned) -> io::Result<()> {
    let rows = partition.sets.iter().map(|set| {
        let (speakers, recordings) = (set.speakers.to_string(), set.members.len().to_string());
        vec![set.name.clone(), format!("{:.2}", set.hours), speakers, recordings, table::percent(Some(set.imbalance))]
    });
    table::write(out, 1, &["Set", "Hours", "Speakers", "Recordings", "Imbalance %"], rows)?;
    let Some(better) = partition.better_than_random else { return Ok(()) };
    writeln!(out, "\nShare of the hours, %")?;
    let heading = ["Field", "Value", "All"].into_iter().chain(partition.sets.iter().map(|set| &*set.name));
    let rows = partition.balance.iter().map(|it| {
        let shares = std::iter::once(&it.collection).chain(&it.sets).map(|&share| table::percent(Some(share)));
        [it.field.clone(), it.value.clone()].into_iter().chain(shares).collect()
    });
    table::write(out, 2, &heading.collect::<Vec<_>>(), rows)?;
    writeln!(out, "\nBetter balanced than {}% of random splits.", table::percent(Some(better)))
}
