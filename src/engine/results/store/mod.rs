//! The store: results in a SQLite file. All the engines of a process that name one file share one [`OpenFile`].

mod error;
mod file;
mod format;
mod permissions;
mod reader;
mod writer;

use super::Key;
use super::entry::Entry;
use crate::engine::survive_file_size_limit;
use crate::engine::warning::warn;
use crate::input::excerpt;
use error::{Fault, StoreError};
use parking_lot::Mutex;
use reader::Reader;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use writer::Writer;

/// The file of each [`Store`] that has not been closed.
static IN_USE: Mutex<Vec<Arc<OpenFile>>> = Mutex::new(vec![]);

/// One engine's or one daemon's use of a file.
pub(super) struct Store {
    file: Arc<OpenFile>,
    is_closed: AtomicBool,
}

struct OpenFile {
    path: PathBuf,
    identity: Option<file::Identity>,
    /// None once the file is closed.
    reader: Mutex<Option<Reader>>,
    /// None if the file is read-only.
    writer: Option<Arc<Writer>>,
    has_warned_of_rows: AtomicBool,
}

impl Store {
    /// None, after a warning, if the disk is too full to start.
    pub fn open(path: &Path) -> Result<Option<Self>, StoreError> {
        survive_file_size_limit();
        let (mut in_use, identity) = (IN_USE.lock(), file::identity(path));
        // A file that has moved is no longer written to, and its number may have gone to a new one.
        let is_it = |open: &&Arc<OpenFile>| {
            identity.is_some() && open.identity == identity && file::identity(&open.path) == identity
        };
        let file = match in_use.iter().find(is_it).map_or_else(|| OpenFile::new(path), |open| Ok(open.clone())) {
            Ok(file) => file,
            Err(Fault::Disk(error)) => {
                warn_unsaved(path, &error);
                return Ok(None);
            }
            Err(fault) => return Err(StoreError { path: path.into(), fault }),
        };
        in_use.push(file.clone());
        Ok(Some(Self { file, is_closed: false.into() }))
    }

    /// The position's results. Whatever cannot be read counts as missing, and the first such row gets a warning.
    pub fn read(&self, key: &Key) -> Vec<Arc<Entry>> {
        let rows = self.file.reader.lock().as_mut().and_then(|reader| reader.rows(key).ok()).unwrap_or_default();
        if let Some(Err(cause)) = rows.iter().find(|row| row.is_err())
            && !self.file.has_warned_of_rows.swap(true, Relaxed)
        {
            let (path, key, cause) = (self.file.path.display(), excerpt(key, 200), excerpt(cause, 200));
            warn(format!("{path} has results that cannot be read, and they are passed over. One is of {key}: {cause}"));
        }
        rows.into_iter().flatten().map(Arc::new).collect()
    }

    pub fn write(&self, key: Key, kept: Arc<Entry>) {
        self.file.writer.as_ref().inspect(|writer| writer.write(key, kept));
    }

    /// Waits until the results so far are written. The file's last user closes it, which folds SQLite's log into it.
    pub fn close(&self) {
        if self.is_closed.swap(true, Relaxed) {
            return;
        }
        let mut in_use = IN_USE.lock();
        let place = |in_use: &[Arc<OpenFile>]| in_use.iter().position(|open| Arc::ptr_eq(open, &self.file));
        place(&in_use).map(|place| in_use.swap_remove(place));
        if place(&in_use).is_some() {
            drop(in_use);
            self.file.writer.iter().for_each(|writer| writer.flush());
        } else {
            *self.file.reader.lock() = None;
            self.file.writer.iter().for_each(|writer| writer.close());
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.close();
    }
}

impl OpenFile {
    fn new(path: &Path) -> Result<Arc<Self>, Fault> {
        format::check_header(path)?;
        let (writer, reader) = match permissions::read_only_cause(path) {
            None => {
                let writer = Writer::start(path)?;
                let reader = Reader::beside_writer(path).inspect_err(|_| writer.close())?;
                (Some(writer), reader)
            }
            Some(cause) => (None, Reader::read_only(path).inspect(|_| warn_unsaved(path, &cause))?),
        };
        let (identity, reader) = (file::identity(path), Mutex::new(Some(reader)));
        Ok(Arc::new(Self { path: path.into(), identity, reader, writer, has_warned_of_rows: false.into() }))
    }
}

fn warn_unsaved(path: &Path, cause: &dyn Display) {
    warn(format!("results are not being saved to {}: {cause}", path.display()));
}
