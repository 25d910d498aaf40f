//! Sharing tree memory among sessions.
//!
//! Any tree may grow while there is room. Once the budget is spent, each new node is paid for by the largest tree,
//! which recycles its least useful nodes. So trees tend to equal sizes, and a small one never loses a node to a large one.

use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

/// A tree that waits for its session's next request counts as this many times its size.
const IDLE_WEIGHT: usize = 2;
/// The most that one call recycles, which bounds the pause.
const RECYCLE_BYTES: usize = 32 << 10;
/// A running search keeps this much however many others there are, so that it can always choose a whole move.
const MIN_RUNNING_BYTES: usize = 128 << 10;

/// A tree that can give memory back while it is being searched.
pub(super) trait Recycle: Send + Sync {
    fn account(&self) -> &Account;

    /// Frees the least useful nodes, about `bytes` of them.
    fn recycle(&self, bytes: usize);
}

/// The bytes that all search trees hold, running or kept.
pub(super) struct TreeBudget {
    capacity: AtomicUsize,
    used: AtomicUsize,
    trees: Mutex<Vec<Weak<dyn Recycle>>>,
}

impl TreeBudget {
    pub fn new(capacity: usize) -> Arc<Self> {
        Arc::new(Self { capacity: capacity.into(), used: 0.into(), trees: Mutex::default() })
    }

    pub fn set_capacity(&self, bytes: usize) {
        self.capacity.store(bytes, Relaxed);
    }

    #[cfg(test)]
    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// Makes a tree that draws on this budget. It starts as a running one.
    pub fn open<T: Recycle + 'static>(self: &Arc<Self>, make: impl FnOnce(Account) -> T) -> Arc<T> {
        let tree = Arc::new(make(Account { budget: self.clone(), bytes: Mutex::new(Some(0)), is_idle: false.into() }));
        let mut trees = self.trees.lock();
        if trees.len() == trees.capacity() {
            trees.retain(|tree| tree.strong_count() > 0);
        }
        trees.push(Arc::downgrade(&tree) as Weak<dyn Recycle>);
        tree
    }

    /// Call it after adding to a tree, holding no lock of any tree.
    #[inline]
    pub fn make_room(&self) {
        if self.used.load(Relaxed) > self.capacity.load(Relaxed) {
            self.recycle_largest();
        }
    }

    #[cold]
    fn recycle_largest(&self) {
        let trees: Vec<_> = self.trees.lock().iter().filter_map(Weak::upgrade).collect();
        let largest = trees.iter().map(|tree| (tree.account().weighted_bytes(), tree)).max_by_key(|(bytes, _)| *bytes);
        if let Some((1.., tree)) = largest {
            tree.recycle(RECYCLE_BYTES);
        }
    }
}

/// One tree's part of the budget.
pub(super) struct Account {
    budget: Arc<TreeBudget>,
    /// None once it is closed.
    bytes: Mutex<Option<usize>>,
    is_idle: AtomicBool,
}

impl Account {
    /// Records that the tree has grown, or shrunk if `change` is negative.
    #[inline]
    pub fn add(&self, change: isize) {
        if let Some(bytes) = &mut *self.bytes.lock() {
            *bytes = bytes.wrapping_add_signed(change);
            self.budget.used.fetch_add(change as usize, Relaxed);
        }
    }

    /// As [`TreeBudget::make_room`], after adding `bytes`, which may be more than one call recycles.
    pub fn make_room(&self, bytes: usize) {
        (0..=2 * bytes / RECYCLE_BYTES).for_each(|_| self.budget.make_room());
    }

    /// The budget's capacity, if more than that is in use.
    pub fn overdrawn_capacity(&self) -> Option<usize> {
        Some(self.budget.capacity.load(Relaxed)).filter(|&capacity| self.budget.used.load(Relaxed) > capacity)
    }

    pub fn set_idle(&self, is_idle: bool) {
        self.is_idle.store(is_idle, Relaxed);
    }

    /// Gives all back at once, for a tree that is about to be freed.
    pub fn close(&self) {
        self.budget.used.fetch_sub(self.bytes.lock().take().unwrap_or(0), Relaxed);
    }

    pub fn bytes(&self) -> usize {
        self.bytes.lock().unwrap_or(0)
    }

    fn weighted_bytes(&self) -> usize {
        match (self.is_idle.load(Relaxed), self.bytes()) {
            (true, bytes) => bytes * IDLE_WEIGHT,
            (false, ..=MIN_RUNNING_BYTES) => 0,
            (false, bytes) => bytes,
        }
    }
}

impl Drop for Account {
    fn drop(&mut self) {
        self.close();
    }
}
