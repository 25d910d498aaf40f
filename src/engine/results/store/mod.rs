//! The store: results in a SQLite file. A thread of its own does the writing, so no search ever waits for it.

mod format;
mod permissions;

use super::entry::{Entry, Kind};
use super::{Key, row};
use crate::input::excerpt;
use format::{Fault, StoreError};
use parking_lot::Mutex;
use rusqlite::{Connection, TransactionBehavior, params};
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

/// The most results that wait to be written. While the disk stalls, further ones are kept in memory alone.
const BACKLOG: usize = 4096;
/// How long a search waits to read, in the rare moments when SQLite makes a reader wait.
const READ_TIMEOUT: Duration = Duration::from_millis(2);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);
/// How long a warning waits for a stderr that is full.
const WARNING_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) struct Store {
    path: PathBuf,
    /// None once the file is closed.
    reader: Mutex<Option<Connection>>,
    /// None if the file is read-only or closed.
    writer: Mutex<Option<Writer>>,
    has_warned_of_rows: AtomicBool,
}

/// The way to the writing thread.
struct Writer {
    queue: SyncSender<(Key, Arc<Entry>)>,
    /// Disconnects when the thread has written all and closed the file.
    closed: Receiver<()>,
    /// The results that the thread has not got to, or that found no room in the queue.
    unsaved: Arc<AtomicUsize>,
}

impl Store {
    /// None, after a warning, if the disk is too full to start.
    pub fn open(path: &Path) -> Result<Option<Self>, StoreError> {
        survive_file_size_limit();
        match Self::start(path) {
            Ok(disk) => Ok(Some(disk)),
            Err(Fault::Disk(error)) => {
                warn_unsaved(path, &error);
                Ok(None)
            }
            Err(fault) => Err(StoreError { path: path.into(), fault }),
        }
    }

    fn start(path: &Path) -> Result<Self, Fault> {
        format::check_header(path)?;
        let (writer, reader) = match permissions::read_only_cause(path) {
            None => (Some(Writer::start(path)?), format::connect(path, READ_TIMEOUT)?),
            Some(cause) => {
                let reader = format::open_read_only(path, READ_TIMEOUT)?;
                warn_unsaved(path, &cause);
                (None, reader)
            }
        };
        let (reader, writer) = (Mutex::new(Some(reader)), Mutex::new(writer));
        Ok(Self { path: path.into(), reader, writer, has_warned_of_rows: AtomicBool::new(false) })
    }

    /// The position's results. Whatever cannot be read counts as missing, and the first such row gets a warning.
    pub fn read(&self, key: &Key) -> Vec<Arc<Entry>> {
        let rows = self.reader.lock().as_ref().and_then(|reader| read_rows(reader, key).ok()).unwrap_or_default();
        if let Some(Err(cause)) = rows.iter().find(|row| row.is_err())
            && !self.has_warned_of_rows.swap(true, Relaxed)
        {
            let (path, key, cause) = (self.path.display(), excerpt(key, 200), excerpt(cause, 200));
            warn(format!("{path} has results that cannot be read, and they are passed over. One is of {key}: {cause}"));
        }
        rows.into_iter().flatten().map(Arc::new).collect()
    }

    pub fn write(&self, key: Key, kept: Arc<Entry>) {
        if let Some(writer) = &*self.writer.lock() {
            writer.unsaved.fetch_add(1, Relaxed);
            let _ = writer.queue.try_send((key, kept));
        }
    }

    /// The last connection to close folds SQLite's log into the file, which can then be copied by itself.
    pub fn close(&self) {
        *self.reader.lock() = None;
        let Some(Writer { queue, closed, unsaved }) = self.writer.lock().take() else { return };
        drop(queue);
        let _ = closed.recv_timeout(CLOSE_TIMEOUT);
        if let count @ 1.. = unsaved.load(Relaxed) {
            let (path, results) = (self.path.display(), if count == 1 { "result was" } else { "results were" });
            warn(format!("{count} {results} not saved to {path}: another program held its lock, or the disk stalled"));
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.close();
    }
}

impl Writer {
    fn start(path: &Path) -> Result<Self, Fault> {
        let (connection, path) = (format::open(path)?, path.to_owned());
        let ((queue, queued), (done, closed)) = (mpsc::sync_channel(BACKLOG), mpsc::channel());
        let writer = Self { queue, closed, unsaved: Arc::default() };
        let unsaved = writer.unsaved.clone();
        std::thread::Builder::new().name("store".into()).spawn(move || {
            write_all(connection, &queued, &unsaved, &path);
            drop(done);
        })?;
        Ok(writer)
    }
}

/// Each row, or what is wrong with it.
fn read_rows(connection: &Connection, key: &Key) -> rusqlite::Result<Vec<Result<Entry, String>>> {
    let entry = |row: &rusqlite::Row| -> Result<Entry, Box<dyn std::error::Error>> {
        let kind = Kind { algorithm: row.get(0)?, auto: row.get(1)?, multi_pv: row.get(2)?, ownership: row.get(3)? };
        Ok(Entry { kind, analysis: row::decode(&row.get::<_, String>(4)?)? })
    };
    let mut statement = connection.prepare_cached(format::READ)?;
    statement.query_map([&**key], |row| Ok(entry(row).map_err(|error| error.to_string())))?.collect()
}

fn write_all(mut connection: Connection, queue: &Receiver<(Key, Arc<Entry>)>, unsaved: &AtomicUsize, path: &Path) {
    let mut warned = false;
    while let Ok(first) = queue.recv() {
        let batch: Vec<_> = std::iter::once(first).chain(queue.try_iter().take(BACKLOG)).collect();
        let written = loop {
            match write_batch(&mut connection, &batch) {
                Err(error) if format::is_busy(&error) => std::thread::sleep(READ_TIMEOUT),
                written => break written,
            }
        };
        // A batch that failed has the warning below, and is not counted again at the end.
        unsaved.fetch_sub(batch.len(), Relaxed);
        // Later batches are still tried: the disk may have room again by then.
        if let (Err(error), false) = (written, warned) {
            warn_unsaved(path, &error);
            warned = true;
        }
    }
}

fn write_batch(connection: &mut Connection, batch: &[(Key, Arc<Entry>)]) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (key, kept) in batch {
        let analysis = row::encode(&kept.analysis);
        let (Kind { algorithm, auto, multi_pv, ownership }, (proof, depth, nodes)) = (&kept.kind, kept.rank());
        let nodes = i64::try_from(nodes).unwrap_or(i64::MAX);
        let row = params![&**key, algorithm, auto, multi_pv, ownership, proof, depth, nodes, analysis];
        transaction.prepare_cached(format::WRITE)?.execute(row)?;
    }
    transaction.commit()
}

fn warn_unsaved(path: &Path, cause: &dyn Display) {
    warn(format!("results are not being saved to {}: {cause}", path.display()));
}

/// Writes on a thread of its own, since a log that nobody reads may have filled stderr.
fn warn(message: String) {
    let (done, written) = mpsc::channel::<()>();
    let _ = std::thread::Builder::new().name("warning".into()).spawn(move || {
        let _ = std::io::stderr().write_all(format!("warning: {message}\n").as_bytes());
        drop(done);
    });
    let _ = written.recv_timeout(WARNING_TIMEOUT);
}

/// By default, writing past `ulimit -f` kills the process. This makes it a failed write, as on a full disk.
fn survive_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler, so no code of ours runs in a signal's context.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}
