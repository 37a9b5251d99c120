//! Writes prepared recordings, unless that would supersede something that needs confirming.

use super::{
    ImportReport, ImportRequest, Imported, Outcome,
    held::{Notes, Part},
    indexing::Stored,
    prepare::Prepared,
};
use crate::{
    Result, Service, Staff,
    collections::{LayerKind, ensure_collection, ensure_layer},
    database::Write,
    history::Deed,
    recordings::{self, Description, Edited},
    revisions::NewRevision,
};
use formats::{
    Cause,
    plan::{Bundle, Loaded},
};
use model::Metadata;
use sqlx::types::Json;
use std::path::Path;

impl Service {
    /// Returns the revisions that it made.
    pub(super) async fn store_batch(
        &self,
        batch: Vec<Prepared>,
        (staff, request): (&Staff, &ImportRequest),
        report: &mut ImportReport,
    ) -> Result<Vec<Stored>> {
        let mut write = self.database.write().await?;
        let collection = ensure_collection(&mut write, &request.collection).await?;
        let transcripts = || batch.iter().filter(|it| it.revision.is_some());
        let mut layer = None;
        if transcripts().next().is_some() {
            let by_format = transcripts().all(|it| it.loaded.machine_made).then_some(LayerKind::Machine);
            let kind = request.kind.or(by_format).unwrap_or(LayerKind::Unstated);
            let key = ensure_layer(&mut write, collection, &report.layer, kind).await?;
            let restate = sqlx::query("UPDATE layer SET kind = ?1 WHERE key = ?2 AND kind != ?1");
            restate.bind(request.kind).bind(key).execute(&mut *write).await?;
            layer = Some(key);
        }
        let (mut stored, mut deeds) = (Vec::new(), Vec::new());
        for mut prepared in batch {
            report.warnings.append(&mut prepared.loaded.warnings);
            report.errors.append(&mut prepared.loaded.errors);
            stored.extend(store(&mut write, collection, layer, prepared, request, (report, &mut deeds)).await?);
        }
        Deed::each(&mut write, staff, deeds.into_iter()).await?;
        if request.dry_run { Ok(Vec::new()) } else { write.commit().await.map(|()| stored) }
    }
}

async fn store(
    write: &mut Write,
    collection: i64,
    layer: Option<i64>,
    Prepared { bundle, loaded, mut revision, parts, mut notes, held }: Prepared,
    request: &ImportRequest,
    (report, deeds): (&mut ImportReport, &mut Vec<(i64, String)>),
) -> Result<Option<Stored>> {
    let (words, timed) = revision.as_ref().map_or((0, false), |(it, _)| (it.words, it.end.is_some()));
    let mut format = loaded.source.as_ref().map(|(_, format)| format.name());
    let (mut edited, path) = (Edited::default(), bundle.path().to_owned());
    if let Some(held) = &held {
        let find = sqlx::query_as(
            "SELECT key, edited, key IN (SELECT recording FROM seal),
                 EXISTS (SELECT 1 FROM revision WHERE (recording, layer) = (r.key, ?))
             FROM recording r WHERE collection = ? AND id = ?",
        );
        let (recording, Json(own), sealed, has_revision): (i64, _, bool, bool) =
            find.bind(layer).bind(collection).bind(bundle.id.as_str()).fetch_one(&mut **write).await?;
        edited = own;
        if let Some(study) = moved_under_study(write, recording, &held.parts, &parts).await? {
            report.errors.push(Cause::UnderStudy(study).of(bundle.path()));
            return Ok(None);
        }
        if let (Some((new, _)), Some(layer), Some((file, _))) = (&revision, layer, &loaded.source) {
            match standing(write, layer, recording, new).await? {
                Standing::Corrected { same_file: true } if !request.replace => revision = None,
                Standing::Clear { same_file: true } => revision = None,
                Standing::Corrected { .. } if !request.replace => {
                    report.errors.push(Cause::Corrected.of(file));
                    (revision, format) = (None, None);
                }
                Standing::OtherFolder(origin) if !request.replace => {
                    report.errors.push(Cause::OtherFolder(origin).of(file));
                    return Ok(None);
                }
                _ => {}
            }
        }
        let files = |parts: &[Part]| parts.iter().map(|part| (part.file.clone(), part.url.clone())).collect::<Vec<_>>();
        if !request.replace && !files(&parts).starts_with(&files(&held.parts)) {
            let typed = sqlx::query("SELECT 1 FROM utterance WHERE recording = ? AND state IN ('sent', 'done')");
            if typed.bind(recording).fetch_optional(&mut **write).await?.is_some() {
                report.errors.push(Cause::Transcribed.of(&path));
                return Ok(None);
            }
        }
        if sealed && (parts != held.parts || (has_revision && revision.is_some())) {
            if !request.replace {
                report.errors.push(Cause::Sealed.of(&path));
                return Ok(None);
            }
            move_seals(write, recording, &held.parts, &parts).await?;
            report.warnings.push(Cause::SealsInDoubt.of(&path));
        }
    }

    let id = bundle.id.clone();
    let revise = |description: &mut Description| {
        let old = (!edited.is_empty()).then(|| description.clone());
        describe(description, bundle, loaded, &mut notes);
        if let Some(old) = old.filter(|_| !request.replace) {
            let kept = edited.restore(old, description);
            report.warnings.extend((!kept.is_empty()).then(|| Cause::Edited(kept.join(", ")).of(&path)));
        }
    };
    let (recording, mut changed) = recordings::revise(write, collection, &id, revise).await?;
    let mut taken: Vec<String> = changed.then(|| "its record".into()).into_iter().collect();
    let mut stored = None;
    if let Some(((revision, transcript), layer)) = revision.zip(layer) {
        stored = Some((revision.insert(write, layer, recording).await?, transcript));
        taken.push(format!("a transcript in layer {}", report.layer));
        changed = true;
    }
    let is_new = held.is_none();
    let held = held.unwrap_or_default();
    if parts != held.parts {
        move_utterances(write, recording, &held.parts, &parts).await?;
        replace_parts(write, recording, &parts).await?;
        taken.push("media".into());
        changed = true;
    }
    deeds.extend(changed.then(|| (recording, format!("Imported {}.", taken.join(", ")))));
    if notes != held.notes {
        let note = sqlx::query("UPDATE recording SET import_notes = ? WHERE key = ?");
        note.bind(Json(notes)).bind(recording).execute(&mut **write).await?;
    }
    let outcome = match (is_new, changed) {
        (true, _) => Outcome::Added,
        (_, true) => Outcome::Updated,
        _ => Outcome::Unchanged,
    };
    report.recordings.push(Imported { id, outcome, format, words, timed, parts: parts.len() });
    Ok(stored)
}

/// How a file stands to what the layer already has. `same_file` compares it with the last that was
/// imported, so that importing again does not undo an alignment.
enum Standing {
    Clear { same_file: bool },
    Corrected { same_file: bool },
    OtherFolder(String),
}

async fn standing(write: &mut Write, layer: i64, recording: i64, new: &NewRevision) -> Result<Standing> {
    let held: Option<(Option<Vec<u8>>, Option<String>, bool)> = sqlx::query_as(
        "SELECT last.digest, last.source, EXISTS (SELECT 1 FROM revision
             WHERE (recording, layer, origin) = (?2, ?1, 'correction') AND key > coalesce(last.key, 0))
         FROM transcript t LEFT JOIN revision last
             ON last.key = (SELECT max(key) FROM revision WHERE (recording, layer, origin) = (?2, ?1, 'import'))
         WHERE (t.layer, t.recording) = (?1, ?2)",
    )
    .bind(layer)
    .bind(recording)
    .fetch_optional(&mut **write)
    .await?;
    let (digest, origin, corrected) = held.unwrap_or_default();
    let same_file = digest.is_some_and(|digest| new.digest == digest[..]);
    if same_file && origin != new.source {
        // Its folder has moved, and later changes will come from the new place.
        let follow = sqlx::query(
            "UPDATE revision SET source = ? WHERE key = (SELECT max(key) FROM revision WHERE (recording, layer, origin) = (?, ?, 'import'))",
        );
        follow.bind(&new.source).bind(recording).bind(layer).execute(&mut **write).await?;
    }
    let moved =
        |old: &String| new.source.as_ref().is_some_and(|new| Path::new(new).parent() != Path::new(old).parent());
    Ok(match origin.filter(|old| !same_file && moved(old)) {
        _ if corrected => Standing::Corrected { same_file },
        Some(origin) => Standing::OtherFolder(origin),
        None => Standing::Clear { same_file },
    })
}

/// An open study that has pinned the recording, if its timeline would change.
async fn moved_under_study(write: &mut Write, recording: i64, old: &[Part], new: &[Part]) -> Result<Option<String>> {
    let timeline = |parts: &[Part]| parts.iter().map(|part| (part.offset, part.duration)).collect::<Vec<_>>();
    if old.is_empty() || timeline(old) == timeline(new) {
        return Ok(None);
    }
    let open = sqlx::query_scalar(
        "SELECT s.id FROM study s JOIN pinned_recording p ON p.study = s.key WHERE p.recording = ? AND s.state != 'closed'",
    );
    Ok(open.bind(recording).fetch_optional(&mut **write).await?)
}

/// Each end of a seal keeps its place within its part, if the parts still pair off.
async fn move_seals(write: &mut Write, recording: i64, old: &[Part], new: &[Part]) -> Result<()> {
    let shifts: Vec<_> = old.iter().zip(new).map(|(old, new)| [old.offset, new.offset]).collect();
    sqlx::query(
        "WITH shift (old, by) AS (SELECT value ->> 0, (value ->> 1) - (value ->> 0) FROM json_each(?1)),
         moved AS (SELECT key,
             start_ms + coalesce((SELECT by FROM shift WHERE old <= start_ms ORDER BY old DESC), 0) AS start_ms,
             end_ms + coalesce((SELECT by FROM shift WHERE old < end_ms ORDER BY old DESC), 0) AS end_ms
             FROM seal WHERE recording = ?2 AND ?3)
         UPDATE seal SET start_ms = moved.start_ms, end_ms = min(max(moved.end_ms, moved.start_ms + 1), 4294967295)
         FROM moved WHERE seal.key = moved.key",
    )
    .bind(Json(shifts))
    .bind(recording)
    .bind(old.len() == new.len())
    .execute(&mut **write)
    .await?;
    Ok(())
}

/// A correction keeps its place within its part, so that it is still trained on the speech that it is of.
async fn move_utterances(write: &mut Write, recording: i64, old: &[Part], new: &[Part]) -> Result<()> {
    let now = |(at, part): (usize, &Part)| {
        let same = new.iter().find(|it| (&it.file, &it.url) == (&part.file, &part.url));
        [part.offset, same.or(new.get(at)).unwrap_or(part).offset]
    };
    sqlx::query(
        "UPDATE utterance SET (start_ms, end_ms) = (
             SELECT start_ms + (value ->> 1) - (value ->> 0), end_ms + (value ->> 1) - (value ->> 0)
             FROM json_each(?1) WHERE value ->> 0 <= start_ms ORDER BY value ->> 0 DESC)
         WHERE recording = ?2 AND start_ms >= ?1 ->> '$[0][0]'",
    )
    .bind(Json(old.iter().enumerate().map(now).collect::<Vec<_>>()))
    .bind(recording)
    .execute(&mut **write)
    .await?;
    Ok(())
}

/// A sheet outranks what a transcript says of itself, whichever was imported first.
fn describe(description: &mut Description, bundle: Bundle, loaded: Loaded, notes: &mut Notes) {
    let among = |names: &[String], name: &str| names.iter().any(|it| it.eq_ignore_ascii_case(name));
    for cleared in notes.sheet_fields.extract_if(.., |name| among(&bundle.blank_fields, name)) {
        description.metadata.remove(&cleared);
    }
    for field in bundle.metadata.fields() {
        if !among(&notes.sheet_fields, &field.name) {
            notes.sheet_fields.push(field.name.clone());
        }
    }
    let mut own: Metadata = loaded.metadata;
    notes.sheet_fields.iter().for_each(|name| own.remove(name));
    description.metadata.update(bundle.metadata);
    description.metadata.update(own);
    if !loaded.topics.is_empty() {
        description.topics = loaded.topics;
    }
}

async fn replace_parts(write: &mut Write, recording: i64, parts: &[Part]) -> Result<()> {
    sqlx::query(
        "DELETE FROM part WHERE recording = ?1;
         INSERT INTO part (recording, number, offset_ms, duration_ms, file, url, media_type)
             SELECT ?1, key + 1, value ->> 'offset', value ->> 'duration', value ->> 'file', value ->> 'url',
                 value ->> 'media_type' FROM json_each(?2);
         UPDATE recording SET changed_at = ?3 WHERE key = ?1",
    )
    .bind(recording)
    .bind(Json(parts))
    .bind(crate::now())
    .execute(&mut **write)
    .await?;
    Ok(())
}
