//! Backups: a folder with a copy of the database, every file that is not derived, and a manifest of
//! their digests. The manifest is written last, so a folder without one is no backup.
//!
//! Making one neither upgrades nor locks the data folder, so any release can do it at any time.

mod manifest;
mod restore;

pub use restore::restore;

use crate::{
    Error, Result, Role, Viewer, blocking,
    check::is_true_copy,
    database::Outside,
    folder::{self, Folder},
    now,
};
use manifest::{Entry, Manifest, copy};
use std::{
    collections::{BTreeMap, HashSet},
    fs, io,
    path::{Path, PathBuf},
};

/// Not the data folder's own name for it, so that a backup is never taken for one and written to.
const DATABASE: &str = "database.sqlite";
const FILES: &str = "files";

#[derive(Debug, serde::Serialize)]
pub struct Summary {
    /// When the database was copied.
    pub made_at: String,
    /// With the database.
    pub files: usize,
    pub bytes: u64,
    /// How many of the files are links to those of an earlier backup.
    pub reused: usize,
    /// Damage that was already in the data folder, each with its remedy.
    pub problems: Vec<String>,
}

/// Backs `data` up into the new or empty folder `to`. Files that have not changed since the backup
/// `earlier` become hard links to its copies.
pub async fn create(viewer: &Viewer, data: &Path, to: &Path, earlier: Option<&Path>) -> Result<Summary> {
    viewer.require(Role::Administrator)?;
    let folder = Folder::existing(data)?;
    let earlier = earlier.map(|path| Ok::<_, Error>((path.join(FILES), Manifest::read(path)?.files))).transpose()?;
    if !folder::is_vacant(to)? {
        return Err(Error::Conflict(format!("{} is not empty; give each backup a new folder", to.display())));
    }
    let existed = to.exists();
    folder::make_private(to)?;
    let mirror = Mirror {
        folder,
        to: to.join(FILES),
        earlier,
        files: BTreeMap::new(),
        reused: HashSet::new(),
        unreadable: Vec::new(),
    };
    let outcome = fill(mirror, to).await;
    if outcome.is_err() {
        // Most likely the disk is full, and half a backup should not keep it so.
        let _ = (fs::remove_dir_all(to.join(FILES)), fs::remove_file(to.join(DATABASE)));
        let _ = (!existed).then(|| fs::remove_dir(to));
    }
    outcome
}

async fn fill(mut mirror: Mirror, to: &Path) -> Result<Summary> {
    let folder = mirror.folder.clone();
    let whole = |path: &Path| path.canonicalize().map_err(Error::file(path));
    if whole(to)?.starts_with(whole(folder.root())?) {
        return Err(Error::Invalid("a backup must be outside the data folder, and is best on another disk".into()));
    }
    // A file is written before the commit that names it, and removed after the commit that drops it. So
    // all that the snapshot names is there just before it or just after. The first pass takes the hours
    // that media may need, and the second drops whatever was erased meanwhile.
    let mut mirror = blocking(move || {
        mirror.add_new()?;
        let present = mirror.add_new()?;
        mirror.keep_only(&present).map(|()| mirror)
    })
    .await?;
    let read_only = tempfile::tempfile_in(folder.root()).is_err();
    let (mut source, snapshot, made_at) = (Outside::open(&folder, read_only).await?, to.join(DATABASE), now());
    let version = source.version().await?;
    if version == 0 {
        return Err(Error::Conflict(format!(
            "{} is empty, so there is nothing to back up",
            folder.database().display()
        )));
    }
    folder::create_private(&snapshot).map_err(Error::file(&snapshot))?;
    source.copy_to(&snapshot).await?;
    let (named, to) = (Outside::media_named_in(&snapshot).await?, to.to_owned());
    blocking(move || {
        mirror.add_new()?;
        let database = Entry::of_synced(&snapshot)?;
        let damaged = named.iter().filter(|name| {
            mirror.files.get(&format!("{}/{name}", folder::MEDIA)).is_none_or(|it| !is_true_copy(name, &it.blake3))
        });
        let problems = damaged.map(|name| {
            format!(
                "{} is missing or damaged; keep your older backups, and run `earwitness check`",
                folder.media().join(name).display()
            )
        });
        let problems = problems.chain(mirror.unreadable.iter().cloned()).collect();
        let reused = mirror.files.keys().filter(|name| mirror.reused.contains(*name)).count();
        let manifest = Manifest { version, made_at, database, files: mirror.files };
        manifest.sync_folders(&mirror.to)?;
        manifest.write(&to)?;
        Ok(Summary { reused, problems, ..manifest.summary() })
    })
    .await
}

/// The copies of a data folder's files, while it changes.
struct Mirror {
    folder: Folder,
    to: PathBuf,
    earlier: Option<(PathBuf, BTreeMap<String, Entry>)>,
    files: BTreeMap<String, Entry>,
    reused: HashSet<String>,
    /// A failing disk is the very time to keep all the rest.
    unreadable: Vec<String>,
}

impl Mirror {
    /// Copies each file that is new or has changed, and gives the names of all.
    fn add_new(&mut self) -> Result<HashSet<String>> {
        let mut present = HashSet::new();
        self.unreadable.clear();
        for name in self.folder.lasting_files()? {
            match self.add(&name) {
                Err(Error::File { path, cause }) if path == self.folder.root().join(&name) => {
                    let _ = self.files.remove(&name);
                    let _ = fs::remove_file(self.to.join(&name));
                    // One that has gone since it was listed is no loss.
                    let is_there = !path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
                    self.unreadable.extend(
                        is_there.then(|| format!("{} cannot be read ({cause}), so it was left out", path.display())),
                    );
                }
                added => _ = added.map(|()| present.insert(name))?,
            }
        }
        Ok(present)
    }

    fn add(&mut self, name: &str) -> Result<()> {
        let (from, to) = (self.folder.root().join(name), self.to.join(name));
        let facts = from.metadata().map_err(Error::file(&from))?;
        if self.files.get(name).is_some_and(|entry| entry.fits(&facts)) {
            return Ok(());
        }
        // Never written over, since it may be a link into the earlier backup.
        if self.files.remove(name).is_some() {
            self.reused.remove(name);
            fs::remove_file(&to).map_err(Error::file(&to))?;
        }
        folder::make_private(to.parent().unwrap_or(&self.to))?;
        let linked = self.earlier.as_ref().and_then(|(root, files)| {
            let (entry, held) = (files.get(name).filter(|entry| entry.fits(&facts))?, root.join(name));
            // Across disks there are no links, and the file is copied after all.
            (held.metadata().ok()?.len() == entry.bytes && fs::hard_link(held, &to).is_ok()).then(|| entry.clone())
        });
        self.reused.extend(linked.is_some().then(|| name.to_owned()));
        self.files.insert(name.to_owned(), linked.map_or_else(|| copy(&from, &to), Ok)?);
        Ok(())
    }

    fn keep_only(&mut self, present: &HashSet<String>) -> Result<()> {
        for (name, _) in self.files.extract_if(.., |name, _| !present.contains(name)) {
            let path = self.to.join(name);
            fs::remove_file(&path).map_err(Error::file(&path))?;
        }
        Ok(())
    }
}
