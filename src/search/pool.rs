//! Items by key, within the tree budget: the nodes of a graph, or the positions that a host has described.

use super::tree_budget::{Account, Recycle, TreeBudget};
use dashmap::DashMap;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Arc;

/// Enough that growing one shard's table is a short pause, even in a graph of gigabytes.
const SHARDS: usize = 64;
/// The most items looked at in one call to recycle.
const MAX_SWEEP: usize = 512;

/// What a [`Pool`] holds.
pub(crate) trait Pooled: Send + Sync + 'static {
    /// Whether it can outlast a clearing of the table.
    const IS_LEARNED: bool = false;

    /// What it takes in memory, with the pool's and the allocator's own shares. It never changes.
    fn bytes(&self) -> usize;

    /// Whether recycling is to pass over it this time. Unless it is used again, that ends after a few times.
    fn spare(&self) -> bool;
}

pub(crate) struct Pool<T> {
    items: DashMap<u64, Arc<T>, BuildHasherDefault<KeyHasher>>,
    /// Every key, in the order in which recycling considers them (the clock algorithm).
    clock: Mutex<VecDeque<u64>>,
    account: Account,
}

impl<T: Pooled> Pool<T> {
    pub(super) fn new(budget: &Arc<TreeBudget>) -> Arc<Self> {
        Self::with_shards(budget, SHARDS)
    }

    fn with_shards(budget: &Arc<TreeBudget>, shards: usize) -> Arc<Self> {
        let items = DashMap::with_hasher_and_shard_amount(Default::default(), shards);
        budget.open(|account| Self { items, clock: Mutex::default(), account })
    }

    /// A small pool, quick to make, with a budget of its own.
    pub fn with_capacity(bytes: usize) -> Arc<Self> {
        Self::with_shards(&TreeBudget::new(bytes), 2)
    }

    /// Whether the items that searches hold, which cannot be recycled, take more than the whole budget.
    pub fn is_overheld(&self) -> bool {
        let held = || self.items.iter().filter(|item| Arc::strong_count(item) > 1).map(|item| item.bytes());
        self.account.overdrawn_capacity().is_some_and(|capacity| held().sum::<usize>() > capacity)
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Arc<T>> {
        self.items.get(&key).map(|item| item.clone())
    }

    /// Returns the item that the key then has, which is another thread's if that was quicker.
    pub fn insert(&self, key: u64, item: Arc<T>) -> Arc<T> {
        let (bytes, mut is_new) = (item.bytes(), false);
        let new = || {
            is_new = true;
            item
        };
        let inserted = self.items.entry(key).or_insert_with(new).clone();
        if is_new {
            self.account.add(bytes as isize);
            self.clock.lock().push_back(key);
        }
        inserted
    }

    /// Pays for `bytes` that were added. Hold no lock of any item.
    pub fn make_room(&self, bytes: usize) {
        self.account.make_room(bytes);
    }
}

impl<T: Pooled> Recycle for Pool<T> {
    fn account(&self) -> &Account {
        &self.account
    }

    /// The least useful items are those not used for longest, with more grace for those that took more work.
    fn recycle(&self, bytes: usize) {
        let mut freed = 0;
        for _ in 0..MAX_SWEEP {
            let Some(key) = self.clock.lock().pop_front() else { break };
            let Some(item) = self.get(key) else { continue };
            // The pool and this function hold it. Any other holder is a search that has it on its path.
            if item.spare() || Arc::strong_count(&item) > 2 {
                self.clock.lock().push_back(key);
                continue;
            }
            freed += item.bytes();
            self.items.remove(&key);
            if freed >= bytes {
                break;
            }
        }
        self.account.add(-(freed as isize));
    }
}

/// Keys are well mixed already.
#[derive(Default)]
pub(crate) struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("keys are words");
    }

    #[inline]
    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
