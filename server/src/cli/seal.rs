//! `seal`.

use super::output;
use anyhow::Result;
use model::{CollectionId, Millis, RecordingId, Span};
use service::{Service, Viewer, seals::typed_time};
use std::{io::Write, path::Path};

#[derive(clap::Args)]
pub struct Args {
    /// The recording's id. With no other option, its seals are listed
    recording: RecordingId,
    /// The collection
    #[arg(long)]
    collection: CollectionId,
    /// Where the passage starts, as 4:05, 4:05.5 or 1:04:05
    #[arg(long, requires = "to", value_name = "TIME", value_parser = typed_time)]
    from: Option<Millis>,
    /// Where it ends
    #[arg(long, requires = "from", value_name = "TIME", value_parser = typed_time)]
    to: Option<Millis>,
    /// Why; only librarians see it
    #[arg(long, default_value = "", hide_default_value = true)]
    reason: String,
    /// Lift the seal with this number
    #[arg(long, value_name = "NUMBER")]
    lift: Option<i64>,
    /// Say that the seals are still in the right places, after the media or times have changed
    #[arg(long)]
    confirm: bool,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

pub async fn run(data: &Path, args: Args) -> Result<()> {
    let (service, viewer, name) =
        (Service::open(data).await?, Viewer::command_line(), (&args.collection, &args.recording));
    if let Some((from, to)) = args.from.zip(args.to) {
        service.seal(&viewer, name, Span::new(from, to), &args.reason).await?;
    }
    if let Some(number) = args.lift {
        service.unseal(&viewer, name, number).await?;
    }
    if args.confirm {
        service.confirm_seals(&viewer, name).await?;
    }
    service.retry_sealed_copies(&viewer, name).await?;
    service.make_sealed_copies().await?;

    let sealing = service.sealing(&viewer, name).await?;
    sealing.notes().iter().for_each(|note| eprintln!("{note}"));
    if sealing.unconfirmed {
        eprintln!("Its media or times have changed, so it is withheld. Listen to each seal, and then give --confirm.");
    }
    Ok(output::report(&sealing, args.json, |out, sealing| {
        if sealing.seals.is_empty() {
            writeln!(out, "It has no seals.")?;
        }
        sealing
            .seals
            .iter()
            .try_for_each(|it| writeln!(out, "Seal {}: {} to {}. {}", it.number, it.span.start, it.span.end, it.reason))
    })?)
}
