//! Copies media into the data folder, under names made from its content. A master is only ever read.

use super::{
    ImportRequest,
    held::{Held, Master, Part},
};
use crate::{Error, Result, Service, blocking, folder};
use formats::{
    Cause, Problem,
    media::{self, Probe},
    plan::{MediaSource, Place},
};
use std::{collections::HashSet, fs, io, path::Path, time::UNIX_EPOCH};

/// Hexadecimal digits of the master's BLAKE3 digest.
const NAME_LENGTH: usize = 32;
const UNFINISHED: &str = "unfinished-";

pub(super) struct Intake<'a> {
    pub request: &'a ImportRequest,
    pub held: &'a Held,
    pub folder: &'a Path,
}

/// The outer error is a fault of the data folder. The inner one is the file's.
type Taken = Result<Result<(Part, Option<Master>), Problem>>;

impl Intake<'_> {
    /// The part's offset is left at zero.
    pub(super) fn take(&self, source: &MediaSource, warnings: &mut Vec<Problem>) -> Taken {
        let path = match &source.place {
            Place::File(path) => path,
            Place::Url(url) => {
                let (duration, media_type) = (source.duration.map(|it| it.0), media::address_type(url).to_owned());
                return Ok(Ok((Part { offset: 0, duration, file: None, url: Some(url.clone()), media_type }, None)));
            }
        };
        let unreadable = |error: io::Error| Cause::Unreadable(error.to_string()).of(path);
        let mut master = Master { origin: self.request.origin(path), stamp: stamp(path) };
        if let Some(part) = self.already_copied(&master) {
            return Ok(Ok((part, Some(master))));
        }
        // A dry run needs the digest only to compare it with what is there.
        let digest =
            |path| if self.request.dry_run && self.held.parts.is_empty() { Ok(String::new()) } else { digest(path) };
        let (probe, digest) = match media::probe(path).and_then(|it| Ok((it, digest(path).map_err(unreadable)?))) {
            Ok(found) => found,
            Err(problem) => return Ok(Err(problem)),
        };
        let part = |name: String, media_type: &str, probe: &Probe| {
            let duration = probe.duration.map(|it| it.0);
            Part { offset: 0, duration, file: Some(name), url: None, media_type: media_type.to_owned() }
        };
        if let Some(trouble) = probe.trouble {
            let (extension, media_type) = media::access_form(probe.video);
            let name = format!("{digest}.access.{extension}");
            let made = match media::has_ffmpeg() {
                true => self.write(&name, |copy| Ok(media::make_access_copy(path, &probe, copy)))?,
                false => Err(Cause::NoAccessCopy(trouble).of(path)),
            };
            match made {
                Ok(()) => {
                    warnings.push(Cause::AccessCopy(trouble).of(path));
                    let copy = probe.duration.is_none().then(|| media::probe(&self.folder.join(&name)).ok()).flatten();
                    return Ok(Ok((part(name, media_type, copy.as_ref().unwrap_or(&probe)), Some(master))));
                }
                Err(problem) => warnings.push(problem),
            }
            master.stamp = None;
        }
        let name = format!("{digest}.{}", probe.extension);
        // Not `fs::copy`, which would also copy a master's read-only mode.
        let copied = self
            .write(&name, |copy| io::copy(&mut fs::File::open(path)?, &mut fs::File::create(copy)?).map(|_| Ok(())))?;
        Ok(copied.map(|()| (part(name, probe.mime, &probe), Some(master))))
    }

    fn already_copied(&self, master: &Master) -> Option<Part> {
        let at = self.held.notes.masters.iter().position(|it| it == master && it.stamp.is_some())?;
        let part = self.held.parts.get(at)?;
        self.folder.join(part.file.as_ref()?).exists().then(|| Part { offset: 0, ..part.clone() })
    }

    fn write(&self, name: &str, fill: impl FnOnce(&Path) -> Filled) -> Result<Result<(), Problem>> {
        if self.request.dry_run { Ok(Ok(())) } else { write_media(self.folder, name, fill) }
    }
}

type Filled = io::Result<Result<(), Problem>>;

/// The file takes its name only once it is whole and on disk.
pub(crate) fn write_media(
    folder: &Path,
    name: &str,
    fill: impl FnOnce(&Path) -> Filled,
) -> Result<Result<(), Problem>> {
    let path = folder.join(name);
    if path.exists() {
        return Ok(Ok(()));
    }
    folder::make_private(folder)?;
    let write = || {
        let unfinished = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(folder)?;
        let filled = fill(unfinished.path())?;
        if filled.is_ok() {
            unfinished.as_file().sync_all()?;
            unfinished.persist(&path)?;
        }
        Ok(filled)
    };
    let written = write().map_err(Error::file(&path))?;
    folder::sync_names(folder)?;
    Ok(written)
}

/// Whether it is a name that we could have given a copy.
pub(crate) fn is_media_name(name: &str) -> bool {
    name.bytes().take_while(u8::is_ascii_hexdigit).count() == NAME_LENGTH
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.')
}

fn stamp(path: &Path) -> Option<String> {
    let facts = path.metadata().ok()?;
    Some(format!("{} {}", facts.len(), facts.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos()))
}

fn digest(path: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(fs::File::open(path)?)?.finalize().to_hex()[..NAME_LENGTH].to_owned())
}

impl Service {
    /// Removes copies that were replaced or refused, or left by an interruption. Needs the import lock.
    pub(crate) async fn remove_unused_media(&self) -> Result<()> {
        let used = sqlx::query_scalar("SELECT file FROM part WHERE file IS NOT NULL");
        let used: HashSet<String> = used.fetch_all(self.database.read()).await?.into_iter().collect();
        let folder = self.folder.media();
        blocking(move || {
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                if (is_media_name(&name) || name.starts_with(UNFINISHED)) && !used.contains(&name) {
                    // One that is still being played on Windows stays until the next import.
                    let _ = fs::remove_file(entry.path());
                }
            }
            Ok(())
        })
        .await
    }
}
