//! What a backup holds, and copying a file while taking its digest.

use super::Summary;
use crate::{Error, Result, folder};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File, Metadata},
    io::{BufRead, BufReader, ErrorKind, Write},
    path::{Component, Path},
    time::{SystemTime, UNIX_EPOCH},
};

const NAME: &str = "manifest.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    /// The data folder's format version.
    pub version: i64,
    /// Unix milliseconds.
    pub made_at: i64,
    pub database: Entry,
    /// By their paths in the data folder, with `/` between the parts.
    pub files: BTreeMap<String, Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub bytes: u64,
    pub blake3: String,
    /// The original's.
    pub modified: SystemTime,
}

fn modified(facts: &Metadata) -> SystemTime {
    facts.modified().unwrap_or(UNIX_EPOCH).max(UNIX_EPOCH)
}

impl Entry {
    /// Whether the original looks as it did.
    pub fn fits(&self, facts: &Metadata) -> bool {
        (self.bytes, self.modified) == (facts.len(), modified(facts))
    }

    /// Of a file that something else wrote, once it is on disk.
    pub fn of_synced(path: &Path) -> Result<Self> {
        let entry = || {
            let file = File::options().read(true).write(true).open(path)?;
            let (facts, ()) = (file.metadata()?, file.sync_all()?);
            let blake3 = blake3::Hasher::new().update_reader(file)?.finalize().to_string();
            Ok(Self { bytes: facts.len(), blake3, modified: modified(&facts) })
        };
        entry().map_err(Error::file(path))
    }
}

/// Into a new file, which is on disk when this returns. An error names the side that it came from.
pub(super) fn copy(from: &Path, to: &Path) -> Result<Entry> {
    let original = File::open(from).map_err(Error::file(from))?;
    let modified = modified(&original.metadata().map_err(Error::file(from))?);
    let (mut original, mut hasher) = (BufReader::with_capacity(1 << 20, original), blake3::Hasher::new());
    let mut copy = folder::create_private(to).map_err(Error::file(to))?;
    while let piece @ [_, ..] = original.fill_buf().map_err(Error::file(from))? {
        hasher.update(piece);
        copy.write_all(piece).map_err(Error::file(to))?;
        let length = piece.len();
        original.consume(length);
    }
    copy.sync_all().map_err(Error::file(to))?;
    Ok(Entry { bytes: hasher.count(), blake3: hasher.finalize().to_string(), modified })
}

impl Manifest {
    pub fn read(backup: &Path) -> Result<Self> {
        let path = backup.join(NAME);
        let bytes = fs::read(&path).map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Error::Invalid(format!(
                "{} is not a backup, or is one that never finished: it has no {NAME}",
                backup.display()
            )),
            _ => Error::file(&path)(error),
        })?;
        let damaged =
            |why: String| Error::Invalid(format!("{} is damaged ({why}); use another backup", path.display()));
        let manifest: Self = serde_json::from_slice(&bytes).map_err(|error| damaged(error.to_string()))?;
        let stays_inside = |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        match manifest.files.keys().find(|name| name.is_empty() || !stays_inside(name)) {
            Some(name) => Err(damaged(format!("{name:?} is not a path within a data folder"))),
            None => Ok(manifest),
        }
    }

    pub fn write(&self, backup: &Path) -> Result<()> {
        let path = backup.join(NAME);
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(backup)?;
            file.write_all(&serde_json::to_vec_pretty(self)?)?;
            file.as_file().sync_all()?;
            Ok(file.persist(&path).map(drop)?)
        };
        write().map_err(Error::file(&path))?;
        folder::sync_names(backup)
    }

    /// Makes the files' names durable, under `root`.
    pub fn sync_folders(&self, root: &Path) -> Result<()> {
        let folders: BTreeSet<&Path> = self.files.keys().flat_map(|name| Path::new(name).ancestors().skip(1)).collect();
        folders.into_iter().try_for_each(|folder| folder::sync_names(&root.join(folder)))
    }

    pub fn summary(&self) -> Summary {
        let made_at = jiff::Timestamp::from_millisecond(self.made_at).unwrap_or_default();
        Summary {
            made_at: format!("{made_at:.0}"),
            files: self.files.len() + 1,
            bytes: self.files.values().chain([&self.database]).map(|entry| entry.bytes).sum(),
            reused: 0,
            problems: Vec::new(),
        }
    }
}
