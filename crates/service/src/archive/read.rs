//! Takes a collection's archive back in, zipped or unpacked. Each recording goes in with its seals, in one transaction.

use super::{MANIFEST, Manifest, Past, Recording, VERSION};
use crate::{
    Error, Result, Service, Staff, blocking,
    collections::{ensure_collection, ensure_layer},
    database::Write,
    history::{self, Deed},
    import::{ImportReport, ImportRequest, Imported, Outcome, is_media_name, write_media},
    now, recordings,
    revisions::NewRevision,
};
use formats::{Cause, Problem};
use model::{LayerName, Transcript};
use sqlx::types::Json;
use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::{self, Read},
    path::{Component, Path, PathBuf},
};
use zip::ZipArchive;

/// Of the manifest, or of one transcript.
const MOST_BYTES: u64 = 1 << 30;

pub(crate) struct Archive {
    path: PathBuf,
    /// With none, `path` is a folder.
    zip: Option<ZipArchive<File>>,
}

impl Archive {
    /// An unpacked one that lies among other files is refused: as plain files, its media would come without their seals.
    pub fn find(paths: &[PathBuf]) -> Result<Option<Self>> {
        if let Some(archive) = Self::alone(paths) {
            return Ok(Some(archive));
        }
        let mut files = paths.iter().flat_map(|path| walkdir::WalkDir::new(path).follow_links(true)).flatten();
        files.find(|file| file.file_name() == MANIFEST).map_or(Ok(None), |file| {
            let folder = file.path().parent().and_then(Path::file_name).unwrap_or_default();
            Err(Error::Invalid(format!(
                "the folder {folder:?} is a collection's export; import that folder, or its zip file, by itself"
            )))
        })
    }

    /// The archive that is, or is the only thing in, the one path given.
    fn alone(paths: &[PathBuf]) -> Option<Self> {
        let [path] = paths else { return None };
        if path.join(MANIFEST).is_file() {
            return Some(Self { path: path.clone(), zip: None });
        }
        if let Ok(entries) = fs::read_dir(path) {
            let shown = entries
                .flatten()
                .filter(|it| !it.file_name().to_string_lossy().starts_with('.') && !it.path().is_symlink());
            return Self::alone(&shown.take(2).map(|entry| entry.path()).collect::<Vec<_>>());
        }
        let zip = ZipArchive::new(File::open(path).ok().filter(|_| path.is_file())?).ok()?;
        zip.index_for_name(MANIFEST).map(|_| Self { path: path.clone(), zip: Some(zip) })
    }

    fn damaged(&self, detail: impl ToString) -> Problem {
        Cause::Malformed { format: "as a collection's export", detail: detail.to_string() }.of(&self.path)
    }

    fn open(&mut self, name: &str) -> io::Result<Box<dyn Read + '_>> {
        match &mut self.zip {
            _ if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) => {
                Err(io::Error::other("it lies outside the archive"))
            }
            Some(zip) => Ok(Box::new(zip.by_name(name)?)),
            None => Ok(Box::new(File::open(self.path.join(name))?)),
        }
    }

    fn bytes(&mut self, name: &str) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::new();
        match self.open(name).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes)) {
            Ok(length) if length as u64 > MOST_BYTES => Err(self.damaged(format!("{name} is over 1 GB"))),
            Ok(_) if bytes.starts_with("\u{feff}".as_bytes()) => Ok(bytes.split_off(3)),
            Ok(_) => Ok(bytes),
            Err(error) => Err(self.damaged(format!("{name}: {error}"))),
        }
    }

    fn manifest(&mut self) -> Result<Manifest, Problem> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            version: u32,
        }
        let bytes = self.bytes(MANIFEST)?;
        if serde_json::from_slice(&bytes).is_ok_and(|Versioned { version }| version > VERSION) {
            return Err(self.damaged("it was written by a newer release of Earwitness; upgrade to import it"));
        }
        serde_json::from_slice(&bytes).map_err(|error| self.damaged(format!("{MANIFEST}: {error}")))
    }

    /// Reads its transcripts, and copies its media to `media` if that is given. The outer error is the data folder's.
    fn unpack(&mut self, recording: &Recording, media: Option<&Path>) -> Result<Result<Vec<NewRevision>, Problem>> {
        for part in &recording.parts {
            let name = part.file.as_ref().map(|file| file.strip_prefix("media/").filter(|name| is_media_name(name)));
            let is_media =
                ["audio/", "video/", "application/octet-stream"].iter().any(|it| part.media_type.starts_with(it));
            let copied = match (name, &part.url, media) {
                (Some(Some(name)), None, Some(folder)) if is_media => write_media(folder, name, |copy| {
                    let mut copy = File::create(copy)?;
                    match self.open(&format!("media/{name}")).and_then(|mut file| io::copy(&mut file, &mut copy)) {
                        Err(error) if error.kind() == io::ErrorKind::StorageFull => Err(error),
                        copied => Ok(copied.map(drop).map_err(|error| self.damaged(format!("media/{name}: {error}")))),
                    }
                })?,
                (Some(Some(name)), None, None) if is_media => {
                    let opened = self.open(&format!("media/{name}")).map(drop);
                    opened.map_err(|error| self.damaged(format!("media/{name}: {error}")))
                }
                (None, Some(url), _) if url.starts_with("http") => Ok(()),
                _ => Err(self.damaged(format!("a part of \"{}\" is not audio or video", recording.id))),
            };
            if let Err(problem) = copied {
                return Ok(Err(problem));
            }
        }
        let revisions = recording.transcripts.iter().map(|revision| {
            let transcript = match &revision.file {
                Some(name) => {
                    let bytes = self.bytes(name)?;
                    super::transcript::read(&bytes).map_err(|error| self.damaged(format!("{name}: {error}")))?
                }
                None => Transcript::default(),
            };
            Ok(NewRevision::new(&transcript).from(revision.origin, revision.source.clone()))
        });
        Ok(revisions.collect())
    }
}

async fn add_past(write: &mut Write, collection: i64, recording: Option<i64>, past: &[Past]) -> Result<()> {
    let rows: Vec<_> =
        past.iter().map(|it| (it.at, &*it.actor, Some(collection), recording, it.deed.clone())).collect();
    history::insert(write, &rows).await
}

/// Returns the keys of the collection and its layers, and whether it is published.
async fn prepare(
    write: &mut Write,
    request: &ImportRequest,
    manifest: &Manifest,
) -> Result<(i64, HashMap<LayerName, i64>, bool)> {
    let collection = ensure_collection(write, &request.collection).await?;
    let state = sqlx::query_as(
        "SELECT published, EXISTS (SELECT 1 FROM layer WHERE collection = c.key UNION SELECT 1 FROM recording WHERE collection = c.key)
         FROM collection c WHERE key = ?",
    );
    let (published, in_use): (bool, bool) = state.bind(collection).fetch_one(&mut **write).await?;
    let mut layers = HashMap::new();
    for layer in &manifest.layers {
        layers.insert(layer.name.clone(), ensure_layer(write, collection, &layer.name, layer.kind).await?);
    }
    // Where the two collections differ on what is shown, the stricter stands.
    sqlx::query(
        "UPDATE layer SET public = iif(value ->> 'public' IS 0, 0, coalesce(public, value ->> 'public'))
             FROM json_each(?2) WHERE collection = ?1 AND name = value ->> 'name';
         INSERT INTO field (collection, name, public, cleared)
             SELECT ?1, value ->> 'name', value ->> 'public', value ->> 'cleared' FROM json_each(?3) WHERE true
             ON CONFLICT DO UPDATE SET cleared = min(cleared, excluded.cleared),
                 public = iif(excluded.public IS 0, 0, coalesce(public, excluded.public))",
    )
    .bind(collection)
    .bind(Json(&manifest.layers))
    .bind(Json(&manifest.fields))
    .execute(&mut **write)
    .await?;
    if !in_use {
        let name = sqlx::query("UPDATE collection SET title = ?, description = ? WHERE key = ?");
        name.bind(&manifest.title).bind(&manifest.description).bind(collection).execute(&mut **write).await?;
        add_past(write, collection, None, &manifest.history).await?;
    }
    Ok((collection, layers, published))
}

async fn store(
    write: &mut Write,
    (collection, layers): (i64, &HashMap<LayerName, i64>),
    recording: &Recording,
    revisions: Vec<NewRevision>,
) -> Result<i64> {
    let (key, _) =
        recordings::revise(write, collection, &recording.id, |it| it.clone_from(&recording.description)).await?;
    let mut current = Vec::new();
    for (revision, about) in revisions.into_iter().zip(&recording.transcripts) {
        let unlisted = || Error::Invalid(format!("{MANIFEST} does not list the layer \"{}\"", about.layer));
        let made = revision.insert(write, *layers.get(&about.layer).ok_or_else(unlisted)?, key).await?;
        let date = sqlx::query("UPDATE revision SET created_at = ?, mismatched = ? WHERE key = ?");
        date.bind(about.made_at).bind(about.mismatched).bind(made).execute(&mut **write).await?;
        current.extend(about.current.then_some(made));
    }
    sqlx::query(
        "DELETE FROM transcript WHERE revision IN (SELECT key FROM revision WHERE recording = ?1)
             AND revision NOT IN (SELECT value FROM json_each(?2));
         INSERT INTO part (recording, number, offset_ms, duration_ms, file, url, media_type)
             SELECT ?1, key + 1, CAST(round(1000 * (value ->> 'offset')) AS INTEGER), CAST(round(1000 * (value ->> 'duration')) AS INTEGER),
                 substr(value ->> 'file', length('media/') + 1), value ->> 'url', value ->> 'media_type' FROM json_each(?3);
         INSERT OR IGNORE INTO set_member SELECT ?4, value ->> 0, ?1, value ->> 1 FROM json_each(?5);
         UPDATE recording SET release = ?6, cleared = ?7, taken_down_at = ?8, unconfirmed = ?9, edited = ?10, import_notes = ?11,
             downloads = ?12 WHERE key = ?1",
    )
    .bind(key)
    .bind(Json(current))
    .bind(Json(&recording.parts))
    .bind(collection)
    .bind(Json(&recording.sets))
    .bind(recording.access.release.map(Json))
    .bind(recording.access.cleared)
    .bind(recording.access.taken_down.then(now))
    .bind(recording.unconfirmed)
    .bind(Json(&recording.edited))
    .bind(recording.import_notes.as_ref().filter(|notes| crate::import::are_notes(notes)).map(Json))
    .bind(recording.access.downloads)
    .execute(&mut **write)
    .await?;
    for seal in &recording.seals {
        if seal.span.end <= seal.span.start {
            return Err(Error::Invalid(format!("a seal of \"{}\" in {MANIFEST} ends before it starts", recording.id)));
        }
        seal.insert(write, key).await?;
    }
    add_past(write, collection, Some(key), &recording.history).await?;
    Ok(key)
}

impl Service {
    /// Needs the import lock. A recording that is already there is left as it is, so an interrupted import can be run again.
    pub(crate) async fn import_archive(
        &self,
        staff: &Staff,
        mut archive: Archive,
        request: &ImportRequest,
        [held, erased]: [HashSet<model::RecordingId>; 2],
        report: &mut ImportReport,
    ) -> Result<()> {
        let (mut archive, manifest) =
            blocking(move || Ok(archive.manifest()).map(|manifest| (archive, manifest))).await?;
        let mut manifest = manifest.map_err(|problem| Error::Invalid(format!("the file {}", problem.cause)))?;
        let mut write = self.database.write().await?;
        let (collection, layers, published) = prepare(&mut write, request, &manifest).await?;
        if published {
            return Err(Error::Conflict(format!(
                "collection \"{}\" is published, and an export's recordings would be public in it at once; import it into a new one",
                request.collection
            )));
        }
        if request.dry_run {
            drop(write)
        } else {
            write.commit().await?
        }
        report.layer = manifest.layers.first().map_or(report.layer.clone(), |layer| layer.name.clone());

        let (total, mut seen) = (manifest.recordings.len(), HashSet::new());
        for (done, recording) in (1..).zip(std::mem::take(&mut manifest.recordings)) {
            request.progress.iter().for_each(|tell| tell(done, total));
            let (id, parts) = (recording.id.clone(), recording.parts.len());
            let mut imported =
                Imported { id, outcome: Outcome::Unchanged, format: None, words: 0, timed: false, parts };
            if erased.contains(&recording.id) {
                report.errors.push(Cause::Erased(recording.id).of(&archive.path));
                continue;
            }
            if held.contains(&recording.id) || !seen.insert(recording.id.clone()) {
                report.warnings.push(Cause::AlreadyHeld(recording.id).of(&archive.path));
                report.recordings.push(imported);
                continue;
            }
            let media = (!request.dry_run).then(|| self.folder.media());
            let unpack = move || Ok((archive.unpack(&recording, media.as_deref())?, archive, recording));
            let (revisions, recording);
            (revisions, archive, recording) = blocking(unpack).await?;
            let Ok(revisions) = revisions.map_err(|problem| report.errors.push(problem)) else { continue };
            let primary =
                revisions.iter().zip(&recording.transcripts).find(|(_, it)| it.current && it.layer == report.layer);
            if let Some((revision, _)) = primary {
                (imported.format, imported.words, imported.timed) =
                    (Some("Earwitness JSON"), revision.words, revision.end.is_some());
            }
            if !request.dry_run {
                let mut write = self.database.write().await?;
                let key = store(&mut write, (collection, &layers), &recording, revisions).await?;
                Deed::on_recording(key, "Imported it from an export.").note(&mut write, staff).await?;
                write.commit().await?;
            }
            report.recordings.push(Imported { outcome: Outcome::Added, ..imported });
        }
        Ok(())
    }
}
