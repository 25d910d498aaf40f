//! The store's file format, and making sure that a file is a sound store before anything is written to it.

use super::error::{Fault, is_busy};
use super::file::{self, HEADER_BYTES};
use super::permissions::sidecar;
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, TransactionBehavior};
use std::path::Path;
use std::time::{Duration, Instant};

const APPLICATION_ID: u32 = u32::from_be_bytes(*b"kbtz");
pub(super) const VERSION: u32 = 2;
/// How long opening waits for another daemon that is busy with the file.
pub(super) const OPEN_TIMEOUT: Duration = Duration::from_secs(10);

/// The key comes first, since otherwise the `integrity_check` of SQLite 3.40 reports damage that is not there.
const SCHEMA: &str = "CREATE TABLE results (
    position TEXT NOT NULL,
    algorithm TEXT NOT NULL,
    auto INTEGER NOT NULL,
    multi_pv INTEGER NOT NULL,
    ownership INTEGER NOT NULL,
    prover INTEGER NOT NULL DEFAULT 0,
    proof INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    nodes INTEGER NOT NULL,
    analysis TEXT NOT NULL,
    PRIMARY KEY (position, algorithm, auto, multi_pv, ownership, prover)
) WITHOUT ROWID";

/// The columns that every version has.
const COLUMNS: &str = "position, algorithm, auto, multi_pv, ownership, proof, depth, nodes, analysis";

/// It suits a read-only file of version 1 too, which has no `prover`.
pub(super) const READ: &str = "SELECT * FROM results WHERE position = ?";

/// The comparison is in the statement, so that it also holds between two daemons.
pub(super) const WRITE: &str = "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
    SET proof = excluded.proof, depth = excluded.depth, nodes = excluded.nodes, analysis = excluded.analysis
    WHERE (excluded.proof, excluded.depth, excluded.nodes) > (proof, depth, nodes)";

/// Removes an earlier prover's row once a new one proves as much. An estimate gives way only to a deeper one.
/// It takes the parameters of [`WRITE`], without the last.
pub(super) const SUPERSEDE: &str = "DELETE FROM results
    WHERE (position, algorithm, auto, multi_pv, ownership) = (?1, ?2, ?3, ?4, ?5) AND prover < ?6
    AND ((proof > 0 AND proof <= ?7) OR (proof, depth, nodes) <= (?7, ?8, ?9))";

/// Checks the file, creates it if it is missing or empty, brings it up to date, and returns a connection for writing.
/// [`check_header`] comes first.
pub(super) fn open(path: &Path) -> Result<Connection, Fault> {
    let (has_log, mut connection) = (sidecar(path, "-wal").exists(), file::connect(path, OPEN_TIMEOUT)?);
    // Closing a connection would otherwise fold the log into a file that is about to be refused.
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)?;
    // This runs before the log is in use, so the identity is always in the file's own header.
    let creation = format!("PRAGMA application_id = {APPLICATION_ID}; {SCHEMA}");
    upgrade(&mut connection, ("schema_version", 0), &creation)?;
    check_contents(&connection)?;
    use_log(&connection)?;
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    upgrade(&mut connection, ("user_version", 1), &migration_from_1())?;
    connection.prepare(WRITE).map_err(|error| Fault::Damaged(error.to_string()))?;
    Ok(connection)
}

/// The primary key changes, so the table is made again. The user's own views, indexes and triggers stay.
fn migration_from_1() -> String {
    format!(
        "CREATE TABLE results_1 AS SELECT {COLUMNS} FROM results; DROP TABLE results; {SCHEMA};
        INSERT INTO results ({COLUMNS}) SELECT * FROM results_1; DROP TABLE results_1"
    )
}

/// If a pragma has the given value, runs statements that bring the file to today's version, in one transaction.
fn upgrade(connection: &mut Connection, (name, value): (&str, u32), statements: &str) -> rusqlite::Result<()> {
    if pragma(connection, name)? != value {
        return Ok(());
    }
    let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another daemon may have been quicker.
    if pragma(&change, name)? == value {
        let attached = "SELECT sql FROM sqlite_schema WHERE tbl_name = 'results' AND type != 'table' AND sql NOT NULL";
        let attached: Vec<String> =
            change.prepare(attached)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        change.execute_batch(statements)?;
        attached.iter().try_for_each(|statement| change.execute_batch(statement))?;
        change.pragma_update(None, "user_version", VERSION)?;
    }
    change.commit()
}

pub(super) fn check_contents(connection: &Connection) -> Result<(), Fault> {
    check_identity(pragma(connection, "application_id")?, pragma(connection, "user_version")?)?;
    let soundness: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if soundness != "ok" {
        return Err(Fault::Damaged(soundness.lines().last().unwrap_or_default().into()));
    }
    let columns = connection.prepare(&format!("SELECT {COLUMNS} FROM results"));
    columns.map(drop).map_err(|error| Fault::Damaged(error.to_string()))
}

/// Refuses what is plainly no sound store, before any statement can change it.
pub(super) fn check_header(path: &Path) -> Result<(), Fault> {
    let length = match path.metadata() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            let has_folder = std::path::absolute(path)?.parent().is_some_and(Path::is_dir);
            return if has_folder { Ok(()) } else { Err(Fault::NoFolder) };
        }
        // Reading a pipe or a terminal would wait for ever.
        Ok(found) if !found.is_file() => return Err(Fault::Foreign),
        Ok(found) if found.len() == 0 => return Ok(()),
        found => found?.len(),
    };
    let (header, cut_short) = (file::header(path)?, || Fault::Damaged("it is cut short".into()));
    if !header.starts_with(b"SQLite format 3\0") {
        return Err(Fault::Foreign);
    }
    if length < HEADER_BYTES as u64 {
        return Err(cut_short());
    }
    let word = |at: usize| u32::from_be_bytes(std::array::from_fn(|byte| header[at + byte]));
    check_identity(word(68), word(60))?;
    // SQLite reads the missing end of a page as zeros, and its own check can pass them. A full disk also leaves part of
    // a page, but then the log or the journal has what mends it.
    let page_bytes = match u16::from_be_bytes([header[16], header[17]]) {
        1 => 1 << 16,
        bytes => u64::from(bytes),
    };
    let is_filled = |suffix| sidecar(path, suffix).metadata().is_ok_and(|found| found.len() > 0);
    if !length.is_multiple_of(page_bytes) && !is_filled("-wal") && !is_filled("-journal") {
        return Err(cut_short());
    }
    Ok(())
}

fn check_identity(application_id: u32, version: u32) -> Result<(), Fault> {
    match (application_id, version) {
        (APPLICATION_ID, 1..=VERSION) => Ok(()),
        (APPLICATION_ID, 0) => Err(Fault::Damaged("it has no format version".into())),
        (APPLICATION_ID, newer) => Err(Fault::Newer(newer)),
        _ => Err(Fault::Foreign),
    }
}

fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, name, |row| row.get(0))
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
