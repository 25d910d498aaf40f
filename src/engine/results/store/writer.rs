//! The thread that writes results, so that no search ever waits for the disk.

use super::error::{Fault, is_busy};
use super::{file, format, warn, warn_unsaved};
use crate::engine::results::entry::{Entry, Kind};
use crate::engine::results::{Key, row};
use parking_lot::{Condvar, Mutex, MutexGuard};
use rusqlite::{Connection, TransactionBehavior, params};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The most memory in results that wait to be written. While the disk stalls, further ones are kept in memory alone.
const BACKLOG_BYTES: usize = 8 << 20;
/// How soon a write is tried again while another program holds the lock.
const RETRY_INTERVAL: Duration = Duration::from_millis(2);
/// How long results stay in SQLite's log alone. After that, a copy of the file has them, and so does a renamed file.
const CHECKPOINT_DELAY: Duration = Duration::from_millis(500);
const FLUSH_TIMEOUT: Duration = Duration::from_secs(3);

pub(super) struct Writer {
    path: PathBuf,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    waiting: Vec<(Key, Arc<Entry>)>,
    waiting_bytes: usize,
    /// The results that the thread has taken and not yet written.
    in_hand: usize,
    /// The results that found no room.
    dropped: usize,
    is_closing: bool,
    has_ended: bool,
}

impl Writer {
    pub fn start(path: &Path) -> Result<Arc<Self>, Fault> {
        let connection = format::open(path)?;
        let writer = Arc::new(Self { path: path.into(), state: Mutex::default(), changed: Condvar::new() });
        let own = writer.clone();
        std::thread::Builder::new().name("store".into()).spawn(move || {
            own.write_all(connection);
            let mut state = own.state.lock();
            *state = State { has_ended: true, dropped: state.dropped, ..State::default() };
            own.changed.notify_all();
        })?;
        Ok(writer)
    }

    pub fn write(&self, key: Key, kept: Arc<Entry>) {
        let mut state = self.state.lock();
        if state.waiting_bytes > BACKLOG_BYTES {
            state.dropped += 1;
        } else if !state.has_ended {
            state.waiting_bytes += key.len() + kept.bytes();
            state.waiting.push((key, kept));
            self.changed.notify_all();
        }
    }

    /// Waits, for a few seconds at most, until every result so far is in the file.
    pub fn flush(&self) {
        let is_behind = |state: &mut State| state.in_hand + state.waiting.len() > 0;
        self.changed.wait_while_for(&mut self.state.lock(), is_behind, FLUSH_TIMEOUT);
    }

    /// As [`Writer::flush`], and then closes the file and warns of results that are not in it.
    pub fn close(&self) {
        let mut state = self.state.lock();
        state.is_closing = true;
        self.changed.notify_all();
        self.changed.wait_while_for(&mut state, |state| !state.has_ended, FLUSH_TIMEOUT);
        if let count @ 1.. = state.dropped + state.in_hand + state.waiting.len() {
            let (path, results) = (self.path.display(), if count == 1 { "result was" } else { "results were" });
            warn(format!("{count} {results} not saved to {path}: another program held its lock, or the disk stalled"));
        }
    }

    fn write_all(&self, mut connection: Connection) {
        let (mut state, mut checkpoint_at, mut has_warned) = (self.state.lock(), None::<Instant>, false);
        loop {
            let is_idle = |state: &mut State| state.waiting.is_empty() && !state.is_closing;
            match checkpoint_at {
                Some(time) => _ = self.changed.wait_while_until(&mut state, is_idle, time),
                None => self.changed.wait_while(&mut state, is_idle),
            }
            let (batch, is_closing) = (std::mem::take(&mut state.waiting), state.is_closing);
            (state.in_hand, state.waiting_bytes) = (batch.len(), 0);
            let has_moved = MutexGuard::unlocked(&mut state, || {
                // The log stays behind under the old name, so whatever is only there would be lost.
                if file::has_moved(&connection) {
                    checkpoint_at.inspect(|_| checkpoint(&connection, "TRUNCATE"));
                    warn_unsaved(&self.path, &"it has been renamed, replaced or deleted");
                    return true;
                }
                if !batch.is_empty() {
                    checkpoint_at.get_or_insert_with(|| Instant::now() + CHECKPOINT_DELAY);
                    // Later batches are still tried: the disk may have room again by then.
                    if let Err(error) = write_patiently(&mut connection, &batch)
                        && !std::mem::replace(&mut has_warned, true)
                    {
                        warn_unsaved(&self.path, &error);
                    }
                }
                if checkpoint_at.take_if(|time| is_closing || *time <= Instant::now()).is_some() {
                    checkpoint(&connection, "PASSIVE");
                }
                false
            });
            state.in_hand = 0;
            self.changed.notify_all();
            if has_moved || is_closing {
                return;
            }
        }
    }
}

/// Copies the log into the file. If that fails, the log still has the results.
fn checkpoint(connection: &Connection, mode: &str) {
    let _ = connection.query_row(&format!("PRAGMA wal_checkpoint({mode})"), [], |_| Ok(()));
}

fn write_patiently(connection: &mut Connection, batch: &[(Key, Arc<Entry>)]) -> rusqlite::Result<()> {
    loop {
        match write_batch(connection, batch) {
            Err(error) if is_busy(&error) => std::thread::sleep(RETRY_INTERVAL),
            written => return written,
        }
    }
}

fn write_batch(connection: &mut Connection, batch: &[(Key, Arc<Entry>)]) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (key, kept) in batch {
        let (key, analysis, prover) = (&**key, row::encode(&kept.analysis), kept.prover);
        let (Kind { algorithm, auto, multi_pv, ownership }, (proof, depth, nodes)) = (&kept.kind, kept.rank());
        let nodes = i64::try_from(nodes).unwrap_or(i64::MAX);
        let row = params![key, algorithm, auto, multi_pv, ownership, prover, proof, depth, nodes, analysis];
        transaction.prepare_cached(format::WRITE)?.execute(row)?;
        transaction.prepare_cached(format::SUPERSEDE)?.execute(&row[..9])?;
    }
    transaction.commit()
}
