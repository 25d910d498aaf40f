//! What all searches share: the transposition table, the search state and the cores.

use super::cores::Cores;
use super::state::SearchStates;
use super::table::{OutOfMemory, Table};
use parking_lot::Mutex;
use std::sync::Arc;

pub(crate) struct Resources {
    /// A running search keeps the table it started with, so this can be replaced at any time.
    table: Mutex<Arc<Table>>,
    pub states: SearchStates,
    pub(super) cores: Cores,
}

impl Resources {
    /// The table gets `hash_mb` MiB, and search trees together as much again. No memory is touched until it is used.
    pub fn new(hash_mb: usize, cores: usize) -> Result<Self, OutOfMemory> {
        let table = Mutex::new(Arc::new(Table::new(hash_mb)?));
        Ok(Self { table, states: SearchStates::new(hash_mb.saturating_mul(1 << 20)), cores: Cores::new(cores) })
    }

    pub fn cores(&self) -> usize {
        self.cores.count()
    }

    pub fn hash_mb(&self) -> usize {
        self.table.lock().megabytes()
    }

    /// Gives later searches an empty table of a new size. On failure, or for the same size, the old one stays.
    pub fn resize(&self, hash_mb: usize) -> Result<(), OutOfMemory> {
        if hash_mb != self.hash_mb() {
            let table = Arc::new(Table::new(hash_mb)?);
            let _old = std::mem::replace(&mut *self.table.lock(), table);
        }
        Ok(())
    }

    /// Sets what all search trees together may hold.
    pub fn set_tree_mb(&self, tree_mb: usize) {
        self.states.set_capacity(tree_mb.saturating_mul(1 << 20));
    }

    /// Forgets the table and all search state, but perhaps for what has been learned of hosted games.
    pub fn clear(&self, keeps_learned: bool) {
        self.table().clear();
        self.states.clear(keeps_learned);
    }

    pub(super) fn table(&self) -> Arc<Table> {
        self.table.lock().clone()
    }
}
