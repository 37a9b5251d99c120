//! Verifies the database, the index and the media.

use crate::{Error, Result, Role, Service, Viewer, blocking};
use index::IndexFile;
use model::stored;
use std::{fs::File, path::Path};
use tokio_stream::StreamExt;

#[derive(Debug, Default, serde::Serialize)]
pub struct Findings {
    /// Damage that only a person can mend, each with its remedy.
    pub problems: Vec<String>,
    /// Index files that were damaged, and have been rebuilt.
    pub repaired: Vec<String>,
}

/// A copy of a master is named `DIGEST.EXTENSION`. One that was converted has more in its name, and
/// nothing to hold its content against.
pub(crate) fn is_true_copy(name: &str, blake3: &str) -> bool {
    let is_digest = |digest: &str| digest.bytes().all(|byte| byte.is_ascii_hexdigit());
    let promised = name.split_once('.').filter(|(digest, rest)| is_digest(digest) && !rest.contains('.'));
    promised.is_none_or(|(digest, _)| blake3.starts_with(digest))
}

impl Service {
    /// Opens the folder itself, so that a database too damaged to open is a finding like any other.
    /// `quick` leaves the media unread.
    pub async fn check(path: &Path, viewer: &Viewer, quick: bool) -> Result<Findings> {
        viewer.require(Role::Administrator)?;
        let mut findings = Findings::default();
        let check = async {
            let service = Self::open(path).await?;
            findings.problems = service.check_database().await?;
            // The index is rebuilt from the database, so it is left alone if that is unsound.
            if findings.problems.is_empty() {
                service.catalog().await?;
                findings.repaired = service.check_index().await?;
            }
            findings.problems.extend(service.check_media(quick).await?);
            Ok::<_, Error>(())
        };
        match check.await {
            Err(damage) if damage.is_damage() => findings.problems.push(damage.to_string()),
            other => other?,
        }
        Ok(findings)
    }

    async fn check_database(&self) -> Result<Vec<String>> {
        let mut faults: Vec<String> = sqlx::query_scalar(
            "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check != 'ok'
             UNION ALL SELECT DISTINCT 'a row of ' || \"table\" || ' has lost its ' || parent FROM pragma_foreign_key_check
             UNION ALL SELECT 'HIT ' || id || ' has lost events' FROM assignment a
                 WHERE events > (SELECT count(*) FROM event WHERE assignment = a.key)
             UNION ALL SELECT 'the counts of a study''s cells are wrong'
                 WHERE (SELECT total(ended), total(claimed) FROM fill) != (SELECT total(ended), count(*) FROM filling)",
        )
        .fetch_all(self.database.read())
        .await?;
        let mut bodies = sqlx::query_as::<_, (String, Vec<u8>, Vec<u8>)>(
            "SELECT r.id, v.digest, coalesce(b.body, x'') FROM revision v
             LEFT JOIN revision_body b ON b.revision = v.key JOIN recording r ON r.key = v.recording",
        )
        .fetch(self.database.read());
        while let Some((id, digest, body)) = bodies.try_next().await? {
            if blake3::hash(&body) != digest[..] || stored::decode(&body).is_err() {
                faults.push(format!("a transcript of \"{id}\" has changed on disk"));
            }
        }
        Ok(faults.iter().map(|fault| crate::error::damaged(fault)).collect())
    }

    async fn check_index(&self) -> Result<Vec<String>> {
        let mut repaired = Vec::new();
        let lock = self.folder.lock("index").await?;
        let names: Vec<String> =
            sqlx::query_scalar("SELECT name FROM index_file").fetch_all(self.database.read()).await?;
        for name in names {
            let path = self.folder.index().join(name);
            if let Err(damaged) = blocking(move || Ok(IndexFile::open(&path).and_then(|file| file.verify()))).await? {
                self.discard_index_file(&damaged).await?;
                repaired.push(damaged.to_string());
            }
        }
        drop(lock);
        self.index_pending().await?;
        Ok(repaired)
    }

    async fn check_media(&self, quick: bool) -> Result<Vec<String>> {
        let files = sqlx::query_as(
            "SELECT p.file, min(r.id) FROM part p JOIN recording r ON r.key = p.recording WHERE p.file NOTNULL GROUP BY 1",
        );
        let files: Vec<(String, String)> = files.fetch_all(self.database.read()).await?;
        let mut problems = Vec::new();
        for (name, id) in files {
            let (path, named) = (self.folder.media().join(&name), name.clone());
            let Some(fault) = blocking(move || Ok(media_fault(&path, &named, quick))).await? else { continue };
            // An import may have replaced it while the others were being read.
            let still_used = sqlx::query("SELECT 1 FROM part WHERE file = ?").bind(name);
            if still_used.fetch_optional(self.database.read()).await?.is_some() {
                problems.push(format!("the media of \"{id}\" {fault}"));
            }
        }
        Ok(problems)
    }
}

fn media_fault(path: &Path, name: &str, quick: bool) -> Option<String> {
    let is_sound = File::open(path).and_then(|file| match file.metadata()?.len() {
        0 => Ok(false),
        _ if quick => Ok(true),
        _ => Ok(is_true_copy(name, &blake3::Hasher::new().update_reader(file)?.finalize().to_hex())),
    });
    match is_sound {
        Ok(true) => None,
        Ok(false) => Some(format!(
            "has changed on disk; copy {} back from a backup, or delete it and import it again",
            path.display()
        )),
        Err(error) => Some(format!(
            "cannot be read ({}: {error}); copy it back from a backup, or import it again",
            path.display()
        )),
    }
}
