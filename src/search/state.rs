//! The search state that is kept between requests, such as MCTS trees, and the memory budget of all trees.

use dashmap::DashMap;
use std::any::Any;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};

type AnyState = Box<dyn Any + Send + Sync>;

/// Whom a search state is kept for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Owner {
    Session(u64),
    /// One of a few slots that all sessions share, for clients that open a session for each request.
    Shared(u8),
}

/// One state for each owner.
pub(crate) struct SearchStates {
    kept: DashMap<Owner, AnyState>,
    budget: Arc<TreeBudget>,
    /// Freeing a large tree takes longer than a deadline allows, so another thread does it.
    reclaimer: OnceLock<mpsc::Sender<AnyState>>,
}

/// The bytes that all search trees hold, running or kept.
pub(super) struct TreeBudget {
    capacity: AtomicUsize,
    used: AtomicUsize,
}

impl TreeBudget {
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

impl SearchStates {
    pub(super) fn new(capacity: usize) -> Self {
        let budget = Arc::new(TreeBudget { capacity: AtomicUsize::new(capacity), used: AtomicUsize::new(0) });
        Self { kept: DashMap::new(), budget, reclaimer: OnceLock::new() }
    }

    /// Takes the owner's state out. One of another type is discarded.
    pub fn take<T: Any + Send + Sync>(&self, owner: Owner) -> Option<T> {
        let (_, state) = self.kept.remove(&owner)?;
        state.downcast().map(|state| *state).map_err(|other| self.discard(other)).ok()
    }

    pub fn put<T: Any + Send + Sync>(&self, owner: Owner, state: T) {
        if let Some(old) = self.kept.insert(owner, Box::new(state)) {
            self.discard(old);
        }
    }

    /// Drops what an owner kept. Call it when the owner goes away.
    pub fn forget(&self, owner: Owner) {
        if let Some((_, state)) = self.kept.remove(&owner) {
            self.discard(state);
        }
    }

    #[cfg(test)]
    pub fn bytes_in_trees(&self) -> usize {
        self.budget.used.load(Relaxed)
    }

    pub(super) fn budget(&self) -> &Arc<TreeBudget> {
        &self.budget
    }

    /// Gives up one kept state to make room for a running search.
    pub(super) fn evict_one(&self) {
        let owner = self.kept.iter().map(|entry| *entry.key()).min();
        owner.into_iter().for_each(|owner| self.forget(owner));
    }

    pub(super) fn discard(&self, state: AnyState) {
        let reclaimer = self.reclaimer.get_or_init(|| {
            let (reclaimer, states) = mpsc::channel::<AnyState>();
            // If the thread cannot start, sending fails and the state is dropped here instead.
            let _ =
                std::thread::Builder::new().name("reclaimer".into()).spawn(move || states.into_iter().for_each(drop));
            reclaimer
        });
        let _ = reclaimer.send(state);
    }

    pub(super) fn set_capacity(&self, bytes: usize) {
        self.budget.capacity.store(bytes, Relaxed);
    }

    pub(super) fn clear(&self) {
        self.kept.clear();
    }
}
