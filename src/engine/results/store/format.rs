//! The store's file format, and making sure that a file is a sound store before anything is written to it.

use super::permissions::sidecar;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const APPLICATION_ID: u32 = u32::from_be_bytes(*b"kbtz");
const VERSION: u32 = 1;
/// How long opening waits for another daemon that is busy with the file.
const OPEN_TIMEOUT: Duration = Duration::from_secs(10);

const SCHEMA: &str = "CREATE TABLE results (
    position TEXT NOT NULL,
    algorithm TEXT NOT NULL,
    auto INTEGER NOT NULL,
    multi_pv INTEGER NOT NULL,
    ownership INTEGER NOT NULL,
    proof INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    nodes INTEGER NOT NULL,
    analysis TEXT NOT NULL,
    PRIMARY KEY (position, algorithm, auto, multi_pv, ownership)
) WITHOUT ROWID";

pub(super) const READ: &str = "SELECT algorithm, auto, multi_pv, ownership, analysis FROM results WHERE position = ?";

/// The comparison is in the statement, so that it also holds between two daemons.
pub(super) const WRITE: &str = "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
    SET proof = excluded.proof, depth = excluded.depth, nodes = excluded.nodes, analysis = excluded.analysis
    WHERE (excluded.proof, excluded.depth, excluded.nodes) > (proof, depth, nodes)";

/// Why a file cannot be used as the store.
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

pub(super) fn connect(path: &Path, timeout: Duration) -> Result<Connection, Fault> {
    // An absolute path cannot be taken for a URI or for ":memory:".
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
    connection.busy_timeout(timeout)?;
    Ok(connection)
}

/// Checks the file, or creates it if it is missing or empty, and returns a connection for writing.
/// [`check_header`] comes first.
pub(super) fn open(path: &Path) -> Result<Connection, Fault> {
    let (has_log, mut connection) = (sidecar(path, "-wal").exists(), connect(path, OPEN_TIMEOUT)?);
    // Closing a connection would otherwise fold the log into a file that is about to be refused.
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)?;
    create_if_empty(&mut connection)?;
    check_contents(&connection)?;
    use_log(&connection)?;
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    Ok(connection)
}

/// Checks the file, and returns a connection that creates and changes nothing. [`check_header`] comes first.
pub(super) fn open_read_only(path: &Path, timeout: Duration) -> Result<Connection, Fault> {
    // An ordinary reader creates the sidecars that are missing, with the file's permissions, and cannot remove them.
    // A daemon that has the file open has both, so where one is missing there is nobody to share locks with.
    let (has_log, has_index) = (sidecar(path, "-wal").exists(), sidecar(path, "-shm").exists());
    let options = match (has_log, has_index) {
        (true, true) => "mode=ro",
        (true, false) if cfg!(windows) => "vfs=win32-none",
        (true, false) => "vfs=unix-none",
        (false, _) => "immutable=1",
    };
    let name = std::path::absolute(path)?.into_os_string();
    let uri = format!("file:{}?{options}", percent_encode(name.as_encoded_bytes(), NON_ALPHANUMERIC));
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(uri, flags)?;
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.busy_timeout(OPEN_TIMEOUT)?;
    if has_log && !has_index {
        // This keeps the log's index in memory.
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    }
    check_contents(&connection)?;
    connection.busy_timeout(timeout)?;
    Ok(connection)
}

fn check_contents(connection: &Connection) -> Result<(), Fault> {
    check_identity(pragma(connection, "application_id")?, pragma(connection, "user_version")?)?;
    let soundness: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if soundness != "ok" {
        return Err(Fault::Damaged(soundness.lines().last().unwrap_or_default().into()));
    }
    connection.prepare(WRITE).map(drop).map_err(|error| Fault::Damaged(error.to_string()))
}

/// Looks without SQLite, which may repair or convert a database just by opening it.
pub(super) fn check_header(path: &Path) -> Result<(), Fault> {
    // Reading a pipe or a terminal would wait for ever.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(Fault::Foreign);
    }
    let mut header = Vec::new();
    match std::fs::File::open(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            let has_folder = std::path::absolute(path)?.parent().is_some_and(Path::is_dir);
            return if has_folder { Ok(()) } else { Err(Fault::NoFolder) };
        }
        file => file?.take(100).read_to_end(&mut header)?,
    };
    let word = |at: usize| u32::from_be_bytes(std::array::from_fn(|byte| header[at + byte]));
    match header.len() {
        0 => Ok(()),
        _ if !header.starts_with(b"SQLite format 3\0") => Err(Fault::Foreign),
        100 => check_identity(word(68), word(60)),
        _ => Err(Fault::Damaged("it is cut short".into())),
    }
}

fn check_identity(application_id: u32, version: u32) -> Result<(), Fault> {
    match (application_id, version) {
        (APPLICATION_ID, VERSION) => Ok(()),
        (APPLICATION_ID, 0) => Err(Fault::Damaged("it has no format version".into())),
        (APPLICATION_ID, newer) => Err(Fault::Newer(newer)),
        _ => Err(Fault::Foreign),
    }
}

fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}

/// Runs before the log is in use, so the identity is always in the file's own header.
fn create_if_empty(connection: &mut Connection) -> rusqlite::Result<()> {
    if pragma(connection, "schema_version")? != 0 {
        return Ok(());
    }
    let creation = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another daemon may have been quicker.
    if pragma(&creation, "schema_version")? == 0 {
        creation.pragma_update(None, "application_id", APPLICATION_ID)?;
        creation.pragma_update(None, "user_version", VERSION)?;
        creation.execute_batch(SCHEMA)?;
    }
    creation.commit()
}

/// With a write-ahead log, reading never waits for a writer.
fn use_log(connection: &Connection) -> rusqlite::Result<()> {
    let started = Instant::now();
    loop {
        // SQLite does not wait for this lock by itself.
        match connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL") {
            Err(error) if is_busy(&error) && started.elapsed() < OPEN_TIMEOUT => {
                std::thread::sleep(OPEN_TIMEOUT / 1000)
            }
            done => return done,
        }
    }
}
