//! The nodes of a search, by key.
//!
//! An edge holds no pointer: a simulation works out each position's key and looks it up. So any node can be recycled
//! at any time. The edges above it keep their statistics, and it is expanded again when it is next needed.

use super::node::Node;
use crate::games::ZeroSum;
use crate::search::tree_budget::{Account, Recycle, TreeBudget};
use dashmap::DashMap;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Arc;

/// Enough that growing one shard's table is a short pause, even in a graph of gigabytes.
const SHARDS: usize = 64;
/// The most nodes looked at in one call to recycle.
const MAX_SWEEP: usize = 512;

pub(super) type SharedNode = Arc<Mutex<Node<ZeroSum>>>;

pub(super) struct Graph {
    nodes: DashMap<u64, SharedNode, BuildHasherDefault<KeyHasher>>,
    /// Every key, in the order in which recycling considers them (the clock algorithm).
    clock: Mutex<VecDeque<u64>>,
    account: Account,
}

impl Graph {
    pub fn new(budget: &Arc<TreeBudget>) -> Arc<Self> {
        let nodes = DashMap::with_hasher_and_shard_amount(Default::default(), SHARDS);
        budget.open(|account| Self { nodes, clock: Mutex::default(), account })
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<SharedNode> {
        self.nodes.get(&key).map(|node| node.clone())
    }

    /// Returns the node that the key then has, which is another thread's if that was quicker.
    pub fn insert(&self, key: u64, node: Node<ZeroSum>) -> SharedNode {
        let (bytes, node) = (node.bytes(), Arc::new(Mutex::new(node)));
        let inserted = self.nodes.entry(key).or_insert_with(|| node.clone()).clone();
        if Arc::ptr_eq(&inserted, &node) {
            self.account.add(bytes as isize);
            self.clock.lock().push_back(key);
        }
        inserted
    }
}

impl Recycle for Graph {
    fn account(&self) -> &Account {
        &self.account
    }

    /// The least useful nodes are those not visited for longest, with more grace for those that took more work.
    fn recycle(&self, bytes: usize) {
        let mut freed = 0;
        for _ in 0..MAX_SWEEP {
            let Some(key) = self.clock.lock().pop_front() else { break };
            let Some(node) = self.get(key) else { continue };
            // The graph and this function hold it. Any other holder is a simulation that has it on its path.
            let is_in_use = Arc::strong_count(&node) > 2;
            let mut node = node.lock();
            if node.grace > 0 || is_in_use {
                node.grace = node.grace.saturating_sub(1);
                drop(node);
                self.clock.lock().push_back(key);
                continue;
            }
            freed += node.bytes();
            drop(node);
            self.nodes.remove(&key);
            if freed >= bytes {
                break;
            }
        }
        self.account.add(-(freed as isize));
    }
}

/// Keys are well mixed already.
#[derive(Default)]
struct KeyHasher(u64);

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
