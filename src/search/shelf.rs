//! What searches keep between requests, and the memory budget of their trees.

use dashmap::DashMap;
use std::any::Any;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};

type Kept = Box<dyn Any + Send + Sync>;

/// One kept item for each owner.
pub(crate) struct Shelf {
    kept: DashMap<u64, Kept>,
    budget: Arc<Budget>,
    /// Freeing a large tree takes longer than a deadline allows, so another thread does it.
    bin: OnceLock<mpsc::Sender<Kept>>,
}

/// The bytes that all search trees hold, running or kept.
pub(super) struct Budget {
    capacity: AtomicUsize,
    used: AtomicUsize,
}

impl Budget {
    pub fn has_room(&self) -> bool {
        self.used.load(Relaxed) < self.capacity.load(Relaxed)
    }

    pub fn charge(&self, bytes: usize) {
        self.used.fetch_add(bytes, Relaxed);
    }

    pub fn refund(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }
}

impl Shelf {
    pub(super) fn new(capacity: usize) -> Self {
        let budget = Arc::new(Budget { capacity: AtomicUsize::new(capacity), used: AtomicUsize::new(0) });
        Self { kept: DashMap::new(), budget, bin: OnceLock::new() }
    }

    /// Takes the owner's item off the shelf. An item of another type is discarded.
    pub fn take<T: Any + Send + Sync>(&self, owner: u64) -> Option<T> {
        let (_, item) = self.kept.remove(&owner)?;
        item.downcast().map(|item| *item).map_err(|other| self.discard(other)).ok()
    }

    pub fn put<T: Any + Send + Sync>(&self, owner: u64, item: T) {
        if let Some(old) = self.kept.insert(owner, Box::new(item)) {
            self.discard(old);
        }
    }

    /// Drops what an owner kept. Call it when the owner goes away.
    pub fn forget(&self, owner: u64) {
        if let Some((_, item)) = self.kept.remove(&owner) {
            self.discard(item);
        }
    }

    #[cfg(test)]
    pub fn bytes_in_trees(&self) -> usize {
        self.budget.used.load(Relaxed)
    }

    pub(super) fn budget(&self) -> &Arc<Budget> {
        &self.budget
    }

    /// Gives up one kept item to make room for a running search.
    pub(super) fn evict_one(&self) {
        let owner = self.kept.iter().map(|entry| *entry.key()).min();
        owner.into_iter().for_each(|owner| self.forget(owner));
    }

    pub(super) fn discard(&self, item: Kept) {
        let bin = self.bin.get_or_init(|| {
            let (bin, items) = mpsc::channel::<Kept>();
            // If the thread cannot start, sending fails and the item is dropped here instead.
            let _ = std::thread::Builder::new().name("shelf".into()).spawn(move || items.into_iter().for_each(drop));
            bin
        });
        let _ = bin.send(item);
    }

    pub(super) fn set_capacity(&self, bytes: usize) {
        self.budget.capacity.store(bytes, Relaxed);
    }

    pub(super) fn clear(&self) {
        self.kept.clear();
    }
}
