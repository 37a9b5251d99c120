//! What lives where in a data folder.

use crate::{Error, Result, blocking};
use std::{
    fs::{DirBuilder, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

pub(crate) const MEDIA: &str = "media";
const DATABASE: &str = "earwitness.sqlite";
const HEARD: &str = "heard";
const INDEX: &str = "index";
const SEALED: &str = "sealed";
const UPLOADS: &str = "uploads";
const LOG_OWED: &str = "log.owed";
/// The file system's own, at the top of a disk.
const LOST_AND_FOUND: &str = "lost+found";

/// What a backup leaves out, at the top of the folder. It takes anything else, so a new kind of file is safe by default.
const DERIVED: [&str; 6] = [HEARD, INDEX, SEALED, UPLOADS, LOG_OWED, LOST_AND_FOUND];
/// How the name of a file or folder begins while it is being written.
const UNFINISHED: [&str; 2] = [".tmp", "unfinished-"];
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);

fn is_unfinished(name: &str) -> bool {
    UNFINISHED.iter().any(|start| name.starts_with(start))
}

#[derive(Clone)]
pub(crate) struct Folder(Arc<Path>);

impl Folder {
    pub fn at(path: &Path) -> Self {
        Self(path.into())
    }

    /// Makes the folder, and an empty database, if they are not there.
    pub fn make(&self) -> Result<()> {
        make_private(&self.media())?;
        // SQLite would let everyone read it. This never opens one that exists: closing that would drop
        // SQLite's locks on it (https://sqlite.org/howtocorrupt.html, 2.2).
        match create_private(&self.database()) {
            Ok(_) => {
                // The folder above need not be readable.
                let _ = sync_names(&self.0.join(".."));
                sync_names(&self.0)
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
            Err(error) => Err(Error::file(&self.database())(error)),
        }
    }

    pub fn existing(path: &Path) -> Result<Self> {
        let folder = Self(path.into());
        // One that has lost its database is told so when it is opened.
        let begun = || folder.media().exists() || folder.restoring().exists();
        if !folder.database().try_exists().map_err(Error::file(path))? && !begun() {
            return Err(Error::NotFound(format!(
                "there is no data folder at {}; name yours with --data, or make one with `import` or `demo`",
                path.display()
            )));
        }
        Ok(folder)
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn database(&self) -> PathBuf {
        self.0.join(DATABASE)
    }

    /// The database's write-ahead log.
    pub fn log(&self) -> PathBuf {
        self.0.join(format!("{DATABASE}-wal"))
    }

    pub fn log_owed(&self) -> PathBuf {
        self.0.join(LOG_OWED)
    }

    /// Exists from the start of a restoration to its end.
    pub fn restoring(&self) -> PathBuf {
        self.0.join("earwitness-restore-unfinished")
    }

    pub fn media(&self) -> PathBuf {
        self.0.join(MEDIA)
    }

    /// Copies of media with passages silenced. They are made again if they are missing.
    pub fn sealed(&self) -> PathBuf {
        self.0.join(SEALED)
    }

    /// Encoder states and posteriors of the recording with this key. May be deleted at any time.
    pub fn heard(&self, recording: i64) -> PathBuf {
        self.0.join(HEARD).join(recording.to_string())
    }

    /// Files that wait to be imported.
    pub fn uploads(&self) -> PathBuf {
        self.0.join(UPLOADS)
    }

    /// May be deleted at any time.
    pub fn index(&self) -> PathBuf {
        self.0.join(INDEX)
    }

    /// The files that a backup needs besides the database, with `/` between the parts of their paths.
    /// One that cannot be looked at is among them, so that the failure to copy it is reported.
    pub fn lasting_files(&self) -> Result<Vec<String>> {
        let lasts = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_derived = DERIVED.contains(&&*name) || name.starts_with(DATABASE) || name.ends_with(".lock");
            !(is_unfinished(&name) || entry.depth() == 1 && is_derived)
        };
        let mut names = Vec::new();
        // The media may be a link to a larger disk.
        for entry in walkdir::WalkDir::new(&self.0).min_depth(1).follow_links(true).into_iter().filter_entry(lasts) {
            let path = match &entry {
                Ok(entry) => entry.file_type().is_file().then(|| entry.path()),
                Err(error) => error.path().filter(|path| !path.ends_with(LOST_AND_FOUND)),
            };
            let Some(path) = path else { continue };
            let parts: Option<Vec<&str>> =
                path.strip_prefix(&self.0).unwrap_or(path).iter().map(|it| it.to_str()).collect();
            let unfit = || Error::Invalid(format!("{} is not valid Unicode; rename it", path.display()));
            names.push(parts.ok_or_else(unfit)?.join("/"));
        }
        Ok(names)
    }

    /// Removes what a crash left unfinished at the top of the folder, such as an export with its worker ids.
    pub fn remove_leftovers(&self) -> Result<()> {
        for path in contents(&self.0)? {
            let age = path.metadata().and_then(|facts| facts.modified()).ok().and_then(|time| time.elapsed().ok());
            if is_unfinished(&path.file_name().unwrap_or_default().to_string_lossy()) && age > Some(ABANDONED_AFTER) {
                remove(&path)?;
            }
        }
        Ok(())
    }

    /// Takes a lock that many may hold at once, and that keeps anyone from [`Self::try_lock`].
    pub fn share(&self, name: &str) -> Result<File> {
        let path = self.0.join(name).with_extension("lock");
        File::create(&path).and_then(|file| file.lock_shared().map(|()| file)).map_err(Error::file(&path))
    }

    /// Takes a lock as [`Self::lock`] does, unless it is held.
    pub fn try_lock(&self, name: &str) -> Result<Option<File>> {
        let path = self.0.join(name).with_extension("lock");
        let file = File::create(&path).map_err(Error::file(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(std::fs::TryLockError::WouldBlock) => Ok(None),
            Err(std::fs::TryLockError::Error(cause)) => Err(Error::file(&path)(cause)),
        }
    }

    /// Waits for a lock that other processes respect. Dropping the file, or dying, lets it go.
    pub async fn lock(&self, name: &str) -> Result<File> {
        let path = self.0.join(name).with_extension("lock");
        blocking(move || File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(Error::file(&path)))
            .await
    }
}

/// Makes a folder, and any missing above it, that other users of the machine cannot read.
pub(crate) fn make_private(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(Error::file(path))
}

/// Makes a file that must not exist yet, and that other users of the machine cannot read.
pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// A file, or a folder with all that is in it.
pub(crate) fn remove(path: &Path) -> Result<()> {
    if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) }.map_err(Error::file(path))
}

/// What is at the top of a folder. Nothing, if it does not exist.
pub(crate) fn contents(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = match folder.read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        entries => entries.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()),
    };
    Ok(paths.map_err(Error::file(folder))?.into_iter().filter(|path| !path.ends_with(LOST_AND_FOUND)).collect())
}

pub(crate) fn is_vacant(folder: &Path) -> Result<bool> {
    Ok(contents(folder)?.is_empty())
}

/// Makes the names of new files in a folder durable. Windows has no such step.
pub(crate) fn sync_names(folder: &Path) -> Result<()> {
    if cfg!(unix) {
        File::open(folder).and_then(|handle| handle.sync_all()).map_err(Error::file(folder))?;
    }
    Ok(())
}
