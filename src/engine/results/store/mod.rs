//! The store: results in a SQLite file. A thread of its own does the writing, so no search ever waits for it.

mod format;

use super::entry::{Entry, Kind};
use super::{Key, row};
use format::{Fault, StoreError};
use parking_lot::Mutex;
use rusqlite::{Connection, TransactionBehavior, params};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

/// The most results that wait to be written. While the disk stalls, further ones are kept in memory alone.
const BACKLOG: usize = 4096;
/// How long a search waits to read, in the rare moments when SQLite makes a reader wait.
const READ_TIMEOUT: Duration = Duration::from_millis(2);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

enum Task {
    Write(Key, Arc<Entry>),
    /// The sender is dropped once everything before it is written and the file is closed.
    Close(#[expect(dead_code, reason = "dropping it is the signal")] SyncSender<()>),
}

pub(super) struct Store {
    /// None once the file is closed.
    reader: Mutex<Option<Connection>>,
    tasks: SyncSender<Task>,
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
        let writer = format::open(path)?;
        let reader = Mutex::new(Some(format::connect(path, READ_TIMEOUT)?));
        let ((tasks, queue), path) = (mpsc::sync_channel(BACKLOG), path.to_owned());
        std::thread::Builder::new().name("store".into()).spawn(move || write_all(writer, &queue, &path))?;
        Ok(Self { reader, tasks })
    }

    /// The position's results. Whatever cannot be read counts as missing.
    pub fn read(&self, key: &Key) -> Vec<Arc<Entry>> {
        let reader = self.reader.lock();
        let Some(Ok(mut statement)) = reader.as_ref().map(|reader| reader.prepare_cached(format::READ)) else {
            return vec![];
        };
        let rows = statement.query_map([&**key], |row| {
            let kind =
                Kind { algorithm: row.get(0)?, auto: row.get(1)?, multi_pv: row.get(2)?, ownership: row.get(3)? };
            let analysis = row::decode(&row.get::<_, String>(4)?).ok();
            Ok(analysis.map(|analysis| Arc::new(Entry { kind, analysis })))
        });
        rows.into_iter().flatten().map_while(Result::ok).flatten().collect()
    }

    pub fn write(&self, key: Key, kept: Arc<Entry>) {
        let _ = self.tasks.try_send(Task::Write(key, kept));
    }

    /// The last connection to close folds SQLite's log into the file, which can then be copied by itself.
    pub fn close(&self) {
        let (signal, closed) = mpsc::sync_channel(0);
        let was_open = self.reader.lock().take().is_some();
        if was_open && self.tasks.try_send(Task::Close(signal)).is_ok() {
            let _ = closed.recv_timeout(CLOSE_TIMEOUT);
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.close();
    }
}

fn write_all(mut connection: Connection, queue: &Receiver<Task>, path: &Path) {
    let mut warned = false;
    while let Ok(first) = queue.recv() {
        let batch: Vec<_> = std::iter::once(first).chain(queue.try_iter().take(BACKLOG)).collect();
        let written = loop {
            match write_batch(&mut connection, &batch) {
                Err(error) if format::is_busy(&error) => std::thread::sleep(READ_TIMEOUT),
                written => break written,
            }
        };
        // Later batches are still tried: the disk may have room again by then.
        if let (Err(error), false) = (written, warned) {
            warn_unsaved(path, &error);
            warned = true;
        }
        if batch.iter().any(|task| matches!(task, Task::Close(_))) {
            return drop(connection);
        }
    }
}

fn write_batch(connection: &mut Connection, batch: &[Task]) -> rusqlite::Result<()> {
    if let [Task::Close(_)] = batch {
        return Ok(());
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for task in batch {
        let Task::Write(key, kept) = task else { continue };
        let analysis = row::encode(&kept.analysis);
        let (Kind { algorithm, auto, multi_pv, ownership }, (proof, depth, nodes)) = (&kept.kind, kept.rank());
        let nodes = i64::try_from(nodes).unwrap_or(i64::MAX);
        let row = params![&**key, algorithm, auto, multi_pv, ownership, proof, depth, nodes, analysis];
        transaction.prepare_cached(format::WRITE)?.execute(row)?;
    }
    transaction.commit()
}

fn warn_unsaved(path: &Path, error: &rusqlite::Error) {
    let _ = writeln!(std::io::stderr(), "warning: results are not being saved to {}: {error}", path.display());
}

/// By default, writing past `ulimit -f` kills the process. This makes it a failed write, as on a full disk.
fn survive_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler, so no code of ours runs in a signal's context.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}
