//! Reading rows, also from a file that this process may not write.

use super::error::Fault;
use super::permissions::sidecar;
use super::{file, format};
use crate::engine::results::entry::{Entry, Kind};
use crate::engine::results::{Key, row};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, OpenFlags};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// How long a search waits to read, in the rare moments when SQLite makes a reader wait.
const READ_TIMEOUT: Duration = Duration::from_millis(2);
/// How often a read without locks is tried, if the file's owner changes the file meanwhile.
const ATTEMPTS: usize = 3;

pub(super) struct Reader {
    path: PathBuf,
    /// A connection that takes SQLite's locks. A read-only file has none until another process has it open: the locks
    /// need sidecars, and any that we made would have the file's permissions and shut its owner out.
    locking: Option<Connection>,
}

/// The length and time of the file, of its log and of the log's index, for those that exist.
type Stamps = [Option<(u64, Option<SystemTime>)>; 3];

impl Reader {
    /// For a file that a writer of this process has checked.
    pub fn beside_writer(path: &Path) -> Result<Self, Fault> {
        Ok(Self { path: std::path::absolute(path)?, locking: Some(file::connect(path, READ_TIMEOUT)?) })
    }

    /// Checks the file. This reader creates and changes nothing.
    pub fn read_only(path: &Path) -> Result<Self, Fault> {
        let mut reader = Self { path: std::path::absolute(path)?, locking: None };
        reader.with_connection(format::OPEN_TIMEOUT, format::check_contents)?;
        Ok(reader)
    }

    /// Each row of the position, or what is wrong with it.
    pub fn rows(&mut self, key: &Key) -> Result<Vec<Result<Entry, String>>, Fault> {
        self.with_connection(READ_TIMEOUT, |connection| {
            let mut statement = connection.prepare_cached(format::READ)?;
            let rows = statement.query_map([&**key], |row| Ok(entry(row).map_err(|error| error.to_string())))?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
    }

    fn with_connection<T>(
        &mut self,
        timeout: Duration,
        read: impl Fn(&Connection) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        // The log goes by the file's name, so it may by now be another file's.
        self.locking.take_if(|connection| file::has_moved(connection));
        for _ in 0..ATTEMPTS {
            if let Some(connection) = &self.locking {
                connection.busy_timeout(timeout)?;
                return read(connection);
            }
            let before = self.stamps();
            let result = match before {
                [_, Some(_), Some(_)] => {
                    self.locking = Some(self.connect("mode=ro")?);
                    continue;
                }
                [_, Some(_), None] => self.connect_to_abandoned_log().and_then(|connection| read(&connection)),
                [_, None, _] => self.connect("immutable=1").and_then(|connection| read(&connection)),
            };
            // Without locks, what was read counts only if nothing was written meanwhile.
            if self.stamps() == before {
                return result;
            }
        }
        Err(std::io::Error::other("another program keeps opening and closing it").into())
    }

    fn stamps(&self) -> Stamps {
        let stamp = |file: PathBuf| file.metadata().ok().map(|found| (found.len(), found.modified().ok()));
        ["", "-wal", "-shm"].map(|suffix| stamp(sidecar(&self.path, suffix)))
    }

    fn connect_to_abandoned_log(&self) -> Result<Connection, Fault> {
        let connection = self.connect(if cfg!(windows) { "vfs=win32-none" } else { "vfs=unix-none" })?;
        // This keeps the log's index in memory.
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
        Ok(connection)
    }

    fn connect(&self, options: &str) -> Result<Connection, Fault> {
        let name = percent_encode(self.path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(format!("file:{name}?{options}"), flags)?;
        connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        Ok(connection)
    }
}

fn entry(row: &rusqlite::Row) -> Result<Entry, Box<dyn std::error::Error>> {
    let kind = Kind {
        algorithm: row.get("algorithm")?,
        auto: row.get("auto")?,
        multi_pv: row.get("multi_pv")?,
        ownership: row.get("ownership")?,
    };
    let analysis = row::decode(&row.get::<_, String>("analysis")?)?;
    Ok(Entry { kind, analysis, prover: row.get("prover").unwrap_or(0) })
}
