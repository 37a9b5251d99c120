//! `export`.

use super::output::say;
use anyhow::{Context, Result, bail, ensure};
use model::{CollectionId, search::counted};
use service::{Service, Viewer, archive::SealedPassages};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The collection
    collection: CollectionId,
    /// The zip file to make
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// What to do with what is sealed or taken down, if anything is
    #[arg(long)]
    sealed: Option<Sealed>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sealed {
    /// Nothing is lost, and the file is as secret as those passages
    Keep,
    /// Earlier versions and the history go too
    LeaveOut,
}

pub async fn run(data: &Path, Args { collection, out, sealed }: Args) -> Result<()> {
    let (service, viewer) = (Service::open(data).await?, Viewer::command_line());
    let sealed = match (sealed, service.has_secrets(&viewer, &collection).await?) {
        (None, true) => {
            bail!("some of \"{collection}\" is sealed or taken down; choose --sealed keep or --sealed leave-out")
        }
        (Some(Sealed::LeaveOut), _) => SealedPassages::LeaveOut,
        _ => SealedPassages::Keep,
    };
    ensure!(!out.exists(), "{} exists; choose another name, or remove it", out.display());
    let cannot = || format!("{} cannot be written", out.display());
    let unfinished = tempfile::NamedTempFile::new_in(out.parent().unwrap_or(&out)).with_context(cannot)?;
    if sealed == SealedPassages::LeaveOut {
        service.make_sealed_copies().await?;
    }
    let exported =
        service.export_collection(&viewer, &collection, sealed, unfinished.reopen().with_context(cannot)?).await?;
    unfinished.as_file().sync_all().with_context(cannot)?;
    unfinished.persist(&out).with_context(cannot)?;
    exported.left_out.iter().for_each(|what| eprintln!("Left out: {what}"));
    Ok(say(format_args!("Wrote {} to {}.", counted(exported.recordings as u64, "recording"), out.display()))?)
}
