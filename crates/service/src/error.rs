use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Those up to `Busy` are for the person who asked. The rest are faults, for whoever runs the server.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Also the answer for what the viewer may not know to exist.
    #[error("{0}")]
    NotFound(String),
    #[error("sign in to see this")]
    SignInNeeded,
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    TooLarge(String),
    /// The request is sound, but does not fit the state of things.
    #[error("{0}")]
    Conflict(String),
    #[error("too many requests at once; try again in a moment")]
    Busy,

    #[error("{}: {cause}{}", path.display(), file_remedy(cause))]
    File { path: PathBuf, cause: io::Error },
    #[error("{}", explain_database(.0))]
    Database(Arc<sqlx::Error>),
    #[error(transparent)]
    Index(#[from] index::Damaged),
    #[error(transparent)]
    Stored(#[from] model::stored::StoredError),
    #[error("a background task failed: {0}")]
    Task(#[from] tokio::task::JoinError),
    #[error("{0}")]
    Fault(String),
}

const FULL: &str = "make room on the disk, then try again; all that was saved before is safe";
const READ_ONLY: &str = "Earwitness must be able to write there, so check the owner and that the disk is not read-only";

fn file_remedy(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => format!("; {FULL}"),
        io::ErrorKind::ReadOnlyFilesystem => format!("; {READ_ONLY}"),
        io::ErrorKind::PermissionDenied => "; run Earwitness as the user who owns it, and check its permissions".into(),
        _ => String::new(),
    }
}

/// SQLite's primary result codes: <https://sqlite.org/rescode.html>.
mod code {
    pub const BUSY: u8 = 5;
    pub const READONLY: u8 = 8;
    pub const IOERR: u8 = 10;
    pub const CORRUPT: u8 = 11;
    pub const FULL: u8 = 13;
    pub const CANTOPEN: u8 = 14;
    pub const NOTADB: u8 = 26;
}

/// The primary code is the low byte of the extended one.
fn code_and_message(error: &sqlx::Error) -> Option<(u8, &str)> {
    let error = error.as_database_error()?;
    Some((error.code()?.parse::<u32>().ok()? as u8, error.message()))
}

pub(crate) fn damaged(fault: &str) -> String {
    format!(
        "the database is damaged ({fault}); stop the server, move the data folder aside and restore it from a backup"
    )
}

fn explain_database(error: &sqlx::Error) -> String {
    match code_and_message(error) {
        Some((code::FULL, _)) => format!("the disk is full; {FULL}"),
        Some((code::IOERR, why)) => format!("the database failed ({why}); see whether the disk is full or failing"),
        Some((code::READONLY | code::CANTOPEN, why)) => format!("the database cannot be used ({why}); {READ_ONLY}"),
        Some((code::CORRUPT | code::NOTADB, why)) => damaged(why),
        Some((code::BUSY, _)) => {
            "another program has kept the database locked for a minute; close it and try again".into()
        }
        _ => format!("the database failed: {error}"),
    }
}

impl Error {
    /// Whether it shows that the database is damaged.
    pub(crate) fn is_damage(&self) -> bool {
        let Self::Database(error) = self else { return false };
        matches!(code_and_message(error), Some((code::CORRUPT | code::NOTADB, _)))
    }

    /// For `map_err`: names the file that an I/O error is about.
    pub(crate) fn file(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(Arc::new(error))
    }
}

impl From<index::QueryTooLong> for Error {
    fn from(error: index::QueryTooLong) -> Self {
        Self::Invalid(error.to_string())
    }
}

impl From<index::SearchError> for Error {
    fn from(error: index::SearchError) -> Self {
        match error {
            index::SearchError::Damaged(damaged) => Self::Index(damaged),
            refused => Self::Invalid(refused.to_string()),
        }
    }
}

impl From<model::InvalidName> for Error {
    fn from(error: model::InvalidName) -> Self {
        Self::Invalid(error.to_string())
    }
}

impl From<model::InvalidParameter> for Error {
    fn from(error: model::InvalidParameter) -> Self {
        Self::Invalid(error.to_string())
    }
}
