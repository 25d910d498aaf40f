//! Why a file cannot be used as the store.

use super::format::VERSION;
use rusqlite::ErrorCode;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
#[error("cannot use {} as the store: {fault}", path.display())]
pub(crate) struct StoreError {
    pub(super) path: PathBuf,
    pub(super) fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("it is not a kibitzer store, and was left untouched; name a new file")]
    Foreign,
    #[error(
        "it has format version {0}, newer than this kibitzer's {VERSION}, and was left untouched; upgrade kibitzer"
    )]
    Newer(u32),
    #[error("it is damaged ({0}), and was left untouched; restore it or name a new file")]
    Damaged(String),
    #[error("its folder does not exist")]
    NoFolder,
    /// The disk is full or failing.
    #[error("{0}")]
    Disk(rusqlite::Error),
    #[error("{0}")]
    Sqlite(rusqlite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Fault::Damaged(error.to_string()),
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Fault::Disk(error),
            _ => Fault::Sqlite(error),
        }
    }
}

pub(super) fn is_busy(error: &rusqlite::Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
}
