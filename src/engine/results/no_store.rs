//! Stands in for the store in a build without SQLite.

use super::Key;
use super::entry::Entry;
use std::path::Path;
use std::sync::Arc;

/// It has no values, since opening always fails.
pub(super) enum Store {}

impl Store {
    pub fn open(path: &Path) -> Result<Option<Self>, String> {
        Err(format!("cannot use {} as the store: this kibitzer was built without the `sqlite` feature", path.display()))
    }

    pub fn read(&self, _: &Key) -> Vec<Arc<Entry>> {
        match *self {}
    }

    pub fn write(&self, _: Key, _: Arc<Entry>) {
        match *self {}
    }

    pub fn close(&self) {
        match *self {}
    }
}
