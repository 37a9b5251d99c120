//! Keeps the index files in step with the revisions.
//!
//! Adding, merging and repair are one operation: write the live revisions that need a file into new
//! files, sync them, name them in SQLite, and remove the files that nothing needs any more.

use crate::{Error, Result, Service, blocking, folder};
use index::{Damaged, Writer};
use model::stored;
use sqlx::types::Json;
use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsStr,
    fs,
};
use tokio::task::JoinSet;

/// A file takes no more transcripts after this many words, which bounds the memory to write it.
/// An alternative takes as much as four words.
pub(crate) const FILE_WORDS: i64 = 8_000_000;
const MOST_WRITERS: usize = 4;

/// The revisions that are live: current, pinned, or in the list that is bound.
macro_rules! needed {
    () => {
        "revision WHERE key IN
             (SELECT revision FROM transcript UNION SELECT revision FROM pinned_transcript UNION SELECT value FROM json_each(?))"
    };
}

#[derive(Clone, Copy, sqlx::FromRow)]
struct Revision {
    key: i64,
    layer: i64,
    words: i64,
    index_file: Option<i64>,
}

fn words(revisions: &[Revision]) -> i64 {
    revisions.iter().map(|revision| revision.words).sum()
}

/// The new files of one layer. The last takes in any old files of about its size or less, so a
/// layer has few files and a word is rewritten a logarithmic number of times.
fn plan(layer: &[Revision]) -> Vec<Vec<Revision>> {
    let mut old: BTreeMap<i64, Vec<Revision>> = BTreeMap::new();
    let (mut new, mut room): (Vec<Vec<Revision>>, _) = (Vec::new(), 0);
    for &revision in layer {
        match (revision.index_file, new.last_mut()) {
            (Some(file), _) => old.entry(file).or_default().push(revision),
            (None, Some(last)) if revision.words <= room => {
                room -= revision.words;
                last.push(revision);
            }
            (None, _) => {
                room = FILE_WORDS - revision.words;
                new.push(vec![revision]);
            }
        }
    }
    if let Some(last) = new.last_mut() {
        let mut old: Vec<_> = old.into_values().collect();
        old.sort_by_cached_key(|file| words(file));
        for file in old {
            if words(&file) > (2 * words(last)).min(FILE_WORDS - words(last)) {
                break;
            }
            last.extend(file);
        }
    }
    new
}

pub(crate) fn new_file_name() -> String {
    format!("{}.idx", uuid::Uuid::new_v4().simple())
}

impl Service {
    /// Indexes every live revision that has no file.
    pub(crate) async fn index_pending(&self) -> Result<()> {
        self.index_also(Vec::new()).await
    }

    /// Counts `wanted` as live too, for a search that began before they were superseded. It goes on
    /// even if the caller stops waiting.
    pub(crate) async fn index_also(&self, wanted: Vec<i64>) -> Result<()> {
        let service = self.clone();
        tokio::spawn(async move {
            let _turn = service.index_turn.lock().await;
            let _lock = service.folder.lock("index").await?;
            // Even after a failure, or each attempt on a full disk would leave half a file there.
            let written = service.write_files(&wanted).await;
            written.and(service.remove_unused_files(&wanted).await)
        })
        .await?
    }

    /// Forgets a file, so that the next `index_pending` writes its revisions afresh.
    pub(crate) async fn discard_index_file(&self, damaged: &Damaged) -> Result<()> {
        let name = damaged.path.file_name().and_then(OsStr::to_str);
        let mut write = self.database.write().await?;
        let deleted = sqlx::query("DELETE FROM index_file WHERE name = ?").bind(name).execute(&mut *write).await?;
        if deleted.rows_affected() > 0 {
            tracing::warn!("{damaged}; rebuilding it");
        }
        write.commit().await
    }

    async fn write_files(&self, wanted: &[i64]) -> Result<()> {
        // A file that is mostly superseded counts as no file, so that its live revisions are written afresh.
        let revisions: Vec<Revision> = sqlx::query_as(concat!(
            "SELECT key, layer, words + 4 * alternatives AS words,
                 iif(2 * sum(words) OVER (PARTITION BY index_file) >= held, index_file, NULL) AS index_file
             FROM (SELECT * FROM ",
            needed!(),
            ") LEFT JOIN (SELECT index_file, sum(words) AS held FROM revision GROUP BY index_file) USING (index_file)
             ORDER BY layer, key"
        ))
        .bind(Json(wanted))
        .fetch_all(self.database.read())
        .await?;
        folder::make_private(&self.folder.index())?;
        let writers = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_WRITERS);
        let files: Vec<_> = revisions.chunk_by(|a, b| a.layer == b.layer).flat_map(plan).collect();
        let mut running = JoinSet::new();
        for file in files {
            if running.len() == writers {
                running.join_next().await.transpose()?.transpose()?;
            }
            running.spawn(self.clone().write_file(file.iter().map(|revision| revision.key).collect()));
        }
        running.join_all().await.into_iter().collect()
    }

    async fn write_file(self, revisions: Vec<i64>) -> Result<()> {
        let name = new_file_name();
        let (folder, path) = (self.folder.index(), self.folder.index().join(&name));
        let (sender, mut bodies) = tokio::sync::mpsc::channel::<Vec<u8>>(8);
        let read = async {
            let sender = sender;
            for &revision in &revisions {
                if sender.send(self.revision_body(revision).await?).await.is_err() {
                    break;
                }
            }
            Ok(())
        };
        let write = blocking(move || {
            let mut writer = Writer::create(&path).map_err(Error::file(&path))?;
            while let Some(body) = bodies.blocking_recv() {
                writer.add(&stored::decode(&body)?).map_err(Error::file(&path))?;
            }
            writer.finish().map_err(Error::file(&path))?;
            folder::sync_names(&folder)
        });
        tokio::try_join!(read, write)?;
        self.adopt_index_file(name, revisions).await
    }

    /// Names a file that is on disk, with its revisions in order. Needs the index lock.
    pub(crate) async fn adopt_index_file(&self, name: String, revisions: Vec<i64>) -> Result<()> {
        let mut write = self.database.write().await?;
        sqlx::query(
            "INSERT INTO index_file (name) VALUES (?1);
             UPDATE revision SET index_file = last_insert_rowid(), index_document = listed.key
                 FROM json_each(?2) listed WHERE revision.key = listed.value",
        )
        .bind(name)
        .bind(Json(revisions))
        .execute(&mut *write)
        .await?;
        write.commit().await
    }

    async fn remove_unused_files(&self, wanted: &[i64]) -> Result<()> {
        let mut write = self.database.write().await?;
        let kept: Vec<String> = sqlx::query_scalar(concat!(
            "DELETE FROM index_file WHERE key NOT IN (SELECT index_file FROM ",
            needed!(),
            " AND index_file IS NOT NULL); SELECT name FROM index_file"
        ))
        .bind(Json(wanted))
        .fetch_all(&mut *write)
        .await?;
        write.commit().await?;
        let kept: HashSet<&OsStr> = kept.iter().map(OsStr::new).collect();
        let folder = self.folder.index();
        for entry in fs::read_dir(&folder).map_err(Error::file(&folder))?.flatten() {
            if entry.path().extension() == Some("idx".as_ref()) && !kept.contains(&*entry.file_name()) {
                // A file that Windows still has mapped stays until a later round.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }
}
