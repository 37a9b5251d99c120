//! Makes a data folder from a backup. It never writes over another.

use super::{
    DATABASE, FILES, Summary,
    manifest::{Entry, Manifest, copy},
};
use crate::{
    Error, Result, Role, Service, Viewer, blocking,
    database::newest_version,
    folder::{self, Folder},
};
use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

/// `data` must be new or empty, or hold only an attempt that did not finish. A damaged database stops
/// it. Any other damaged file is left out and named in `problems`, since the rest may be all that there is.
pub async fn restore(viewer: &Viewer, backup: &Path, data: &Path) -> Result<Summary> {
    viewer.require(Role::Administrator)?;
    let (manifest, folder, backup) = (Manifest::read(backup)?, Folder::at(data), backup.to_owned());
    if manifest.version > newest_version() {
        return Err(Error::Conflict("this backup is of a newer release of Earwitness; upgrade to restore it".into()));
    }
    if !folder.restoring().exists() && !folder::is_vacant(data)? {
        return Err(Error::Conflict(format!(
            "{} is not empty, and nothing is restored over other files; stop the server and move that folder aside, or name a new one with --data",
            data.display()
        )));
    }
    let summary = blocking(move || copy_back(&manifest, &backup, &folder)).await?;
    let service = Service::open(data).await?;
    let mut write = service.database.write().await?;
    sqlx::query("DELETE FROM index_file").execute(&mut *write).await?;
    write.commit().await?;
    service.index_pending().await?;
    Ok(summary)
}

fn copy_back(manifest: &Manifest, backup: &Path, folder: &Folder) -> Result<Summary> {
    let (root, mark) = (folder.root(), folder.restoring());
    folder::make_private(root)?;
    let lock = fs::File::create(&mark).map_err(Error::file(&mark))?;
    lock.try_lock().map_err(|_| Error::Conflict(format!("{} is being restored already", root.display())))?;
    folder::sync_names(root)?;
    // Only what an earlier attempt at this backup can have made is cleared away.
    let is_ours = |path: &&PathBuf| {
        let is_named = |name: &String| name.split('/').next().is_some_and(|top| **path == root.join(top));
        **path == folder.database() || **path == folder.media() || manifest.files.keys().any(is_named)
    };
    folder::contents(root)?.iter().filter(is_ours).try_for_each(|path| folder::remove(path))?;
    if let Some(damage) = bring_back(&backup.join(DATABASE), &folder.database(), &manifest.database)? {
        fs::remove_file(&mark).map_err(Error::file(&mark))?;
        return Err(Error::Invalid(format!("{damage}; use another backup")));
    }
    let mut problems = Vec::new();
    for (name, entry) in &manifest.files {
        let damage = bring_back(&backup.join(FILES).join(name), &root.join(name), entry)?;
        problems.extend(damage.map(|damage| format!("{damage}, so it was left out; copy it from another backup")));
    }
    manifest.sync_folders(root)?;
    fs::remove_file(&mark).map_err(Error::file(&mark))?;
    folder::sync_names(root)?;
    Ok(Summary { problems, ..manifest.summary() })
}

/// Says what is wrong with the backup's copy, if anything.
fn bring_back(from: &Path, to: &Path, entry: &Entry) -> Result<Option<String>> {
    folder::make_private(to.parent().unwrap_or(to))?;
    match copy(from, to) {
        Ok(copied) if copied.blake3 == entry.blake3 => Ok(None),
        Ok(_) => {
            fs::remove_file(to).map_err(Error::file(to))?;
            Ok(Some(format!("{} has changed since the backup was made", from.display())))
        }
        Err(Error::File { path, cause }) if path == from && cause.kind() == ErrorKind::NotFound => {
            Ok(Some(format!("{} is missing", from.display())))
        }
        Err(Error::File { path, cause }) if path == from => {
            let _ = fs::remove_file(to);
            Ok(Some(format!("{} cannot be read ({cause})", from.display())))
        }
        Err(fault) => Err(fault),
    }
}
