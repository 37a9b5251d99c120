//! `completions`.

use anyhow::Result;
use std::io::Write;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write them for
    shell: clap_complete::Shell,
}

pub fn run(Args { shell }: Args) -> Result<()> {
    // Gathered first, since the generator panics if the reader of a pipe stops early.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut super::definition(), "earwitness", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
