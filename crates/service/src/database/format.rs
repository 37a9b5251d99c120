//! A data folder's format version is the number of its last migration. An older folder is brought up
//! to date, and a newer one is left as it is.

use super::options;
use crate::{Error, Result, folder::Folder};
use sqlx::{
    ConnectOptions, SqliteConnection,
    migrate::{MigrateError, Migrator},
};
use std::{fs::File, path::Path};

pub(super) static MIGRATOR: Migrator = sqlx::migrate!("../../migrations");

fn last(migrator: &Migrator) -> i64 {
    migrator.iter().map(|migration| migration.version).max().unwrap_or(0)
}

pub(crate) fn newest_version() -> i64 {
    last(&MIGRATOR)
}

/// 0 for a database that has nothing in it.
async fn version(connection: &mut SqliteConnection) -> sqlx::Result<i64> {
    let table = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'");
    if table.fetch_optional(&mut *connection).await?.is_none() {
        return Ok(0);
    }
    sqlx::query_scalar("SELECT coalesce(max(version), 0) FROM _sqlx_migrations").fetch_one(connection).await
}

fn from_newer_release(folder: &Folder) -> Error {
    let path = folder.root().display();
    Error::Conflict(format!("{path} was written by a newer release of Earwitness; upgrade to open it"))
}

/// A look at a database of any version, which changes nothing in it.
pub(crate) struct Outside(SqliteConnection);

impl Outside {
    /// `unlocked` leaves no trace and needs no right to write, but may misread if another process
    /// starts to. It is not possible while there is a log, which may hold the latest commits.
    pub async fn open(folder: &Folder, unlocked: bool) -> sqlx::Result<Self> {
        let immutable = unlocked && !folder.log().exists();
        options(folder).read_only(true).immutable(immutable).connect().await.map(Self)
    }

    pub async fn version(&mut self) -> sqlx::Result<i64> {
        version(&mut self.0).await
    }

    /// Writes the database as it stood at one moment, without its deleted rows, into an empty file. Writers carry on.
    pub async fn copy_to(&mut self, file: &Path) -> Result<()> {
        // A relative name could be taken for a `file:` URI.
        let file = std::path::absolute(file).map_err(Error::file(file))?;
        let name = file.to_str().ok_or_else(|| Error::Invalid(format!("{} is not valid Unicode", file.display())))?;
        sqlx::query("VACUUM INTO ?").bind(name).execute(&mut self.0).await?;
        Ok(())
    }

    /// The media files that the database in `file` names. Nothing else may be using it.
    pub async fn media_named_in(file: &Path) -> Result<Vec<String>> {
        let options = sqlx::sqlite::SqliteConnectOptions::new().filename(file).read_only(true).immutable(true);
        let mut connection = options.connect().await?;
        let names = sqlx::query_scalar("SELECT DISTINCT file FROM part WHERE file NOTNULL");
        Ok(names.fetch_all(&mut connection).await?)
    }
}

/// Refuses, before anything is written, a folder that opening would harm.
pub(super) async fn refuse_unfit(folder: &Folder, migrator: &Migrator) -> Result<()> {
    let path = folder.root().display();
    if folder.restoring().exists() {
        return Err(Error::Conflict(format!("restoring {path} has not finished; run `earwitness restore` again")));
    }
    // Looked at first: another process may be making the folder, and it makes the database before any media.
    let has_media = folder.media().read_dir().is_ok_and(|mut files| files.next().is_some());
    let found = match folder.database().exists() {
        true => async { Outside::open(folder, true).await?.version().await }.await,
        false => Ok(0),
    };
    match found {
        Ok(version) if version > last(migrator) => Err(from_newer_release(folder)),
        // An empty database would name no media, so the next import would clear it all away.
        Ok(0) if has_media => Err(Error::Conflict(format!(
            "{path} has media, but its database is missing or empty; restore a backup, or name another folder with --data"
        ))),
        // Whatever kept it from being read is met again, and reported, under the lock.
        _ => Ok(()),
    }
}

/// Needs the migration lock. Gives the share in the folder that every process holds while it has it open.
pub(super) async fn migrate(folder: &Folder, migrator: &Migrator, connection: &mut SqliteConnection) -> Result<File> {
    let path = folder.root().display();
    if version(connection).await? < last(migrator) && folder.try_lock("in-use")?.is_none() {
        return Err(Error::Conflict(format!(
            "an older release of Earwitness is using {path}; stop it, so that this one can upgrade the folder"
        )));
    }
    migrator.run_direct(None, connection, false).await.map_err(|error| match error {
        MigrateError::VersionMissing(_) => from_newer_release(folder),
        MigrateError::VersionMismatch(_) => Error::Conflict(format!(
            "{path} was made by a development build with another schema; open it with that build, or start a new folder"
        )),
        MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) => cause.into(),
        other => Error::Fault(format!("{path} could not be upgraded: {other}")),
    })?;
    folder.share("in-use")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::database::Database;
    use sqlx::{
        SqlSafeStr,
        migrate::{Migration, MigrationType},
    };

    fn next_release(sql: &'static str) -> Migrator {
        let added =
            Migration::new(newest_version() + 1, "next".into(), MigrationType::Simple, sql.into_sql_str(), false);
        Migrator::with_migrations(MIGRATOR.iter().cloned().chain([added]).collect())
    }

    async fn refusal(folder: &Folder, migrator: &Migrator) -> String {
        Database::open_with(folder, migrator).await.err().expect("it opened").to_string()
    }

    #[tokio::test]
    async fn an_upgrade_waits_for_the_old_release_and_is_all_or_nothing() {
        let root = tempfile::tempdir().unwrap();
        let (folder, next) = (Folder::at(root.path()), next_release("CREATE TABLE added (a)"));
        let old = Database::open(&folder).await.unwrap();
        assert!(refusal(&folder, &next).await.contains("an older release"));
        drop(old);

        let broken = next_release("CREATE TABLE added (a); SELECT * FROM absent");
        assert!(refusal(&folder, &broken).await.contains("absent"));
        Database::open(&folder).await.unwrap();

        Database::open_with(&folder, &next).await.unwrap();
        assert!(refusal(&folder, &MIGRATOR).await.contains("a newer release"));
    }
}
