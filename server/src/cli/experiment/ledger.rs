//! The scores of each model so far, so that an experiment can stop and go on.

use anyhow::{Context, Result, ensure};
use serde::{Serialize, de::DeserializeOwned};
use std::path::{Path, PathBuf};

pub struct Ledger(PathBuf);

impl Ledger {
    /// `inputs` stands for all that a score depends on, besides what its name says.
    pub fn open(out: &Path, inputs: String) -> Result<Self> {
        let ledger = Self(out.join("cells"));
        std::fs::create_dir_all(&ledger.0).with_context(|| out.display().to_string())?;
        ensure!(
            ledger.kept("inputs", || Ok(inputs.clone()))? == inputs,
            "{} holds an experiment on other recordings, transcripts or settings; choose another --out",
            out.display()
        );
        Ok(ledger)
    }

    pub fn kept<T: Serialize + DeserializeOwned>(&self, name: &str, make: impl FnOnce() -> Result<T>) -> Result<T> {
        let path = self.0.join(format!("{name}.json"));
        if let Some(kept) = std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok(kept);
        }
        let bytes = serde_json::to_vec(&make()?)?;
        speech::write_atomically(&path, |out| out.write_all(&bytes).map_err(speech::Error::file(&path)))?;
        // Read back, so that a run that was broken off has the very same numbers as one that was not.
        Ok(serde_json::from_slice(&bytes)?)
    }
}
