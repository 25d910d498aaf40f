//! The search state that is kept between requests, such as MCTS graphs.

use super::pool::{Pool, Pooled};
use super::reclaimer;
use super::tree_budget::TreeBudget;
use dashmap::DashMap;
use std::any::{Any, TypeId};
use std::sync::{Arc, OnceLock, mpsc};

/// What one search leaves for the next.
pub(super) trait SearchState: Any + Send + Sync {
    /// Gives back at once its part of the tree budget. The state is dropped a little later.
    fn release(&self) {}
}

/// Whom a search state is kept for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Session(u64),
    /// One of a few slots that all sessions share, for clients that open a session for each request.
    Shared(u8),
}

/// One state for each owner.
pub(crate) struct SearchStates {
    kept: DashMap<Owner, Box<dyn SearchState>>,
    /// The pools that all sessions share, by the type of their items, each with [`Pooled::IS_LEARNED`].
    pools: DashMap<TypeId, (Arc<dyn Any + Send + Sync>, bool)>,
    budget: Arc<TreeBudget>,
    reclaimer: OnceLock<mpsc::Sender<Box<dyn SearchState>>>,
}

impl SearchStates {
    /// All trees together may take `capacity` bytes.
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            kept: DashMap::new(),
            pools: DashMap::new(),
            budget: TreeBudget::new(capacity),
            reclaimer: OnceLock::new(),
        }
    }

    /// Takes the owner's state out. One of another type is discarded.
    pub(super) fn take<T: SearchState>(&self, owner: Owner) -> Option<T> {
        let (_, state) = self.kept.remove(&owner)?;
        if !(&*state as &dyn Any).is::<T>() {
            self.discard(state);
            return None;
        }
        (state as Box<dyn Any>).downcast().ok().map(|state| *state)
    }

    pub(super) fn put(&self, owner: Owner, state: impl SearchState) {
        if let Some(old) = self.kept.insert(owner, Box::new(state)) {
            self.discard(old);
        }
    }

    /// The pool of this type that all sessions share.
    pub fn shared_pool<T: Pooled>(&self) -> Arc<Pool<T>> {
        let pool =
            self.pools.entry(TypeId::of::<T>()).or_insert_with(|| (self.new_pool::<T>(), T::IS_LEARNED)).0.clone();
        pool.downcast().expect("pools are kept by their types")
    }

    /// An empty pool that nobody else sees.
    pub fn new_pool<T: Pooled>(&self) -> Arc<Pool<T>> {
        Pool::new(&self.budget)
    }

    /// Drops what an owner kept. Call it when the owner goes away.
    pub fn forget(&self, owner: Owner) {
        if let Some((_, state)) = self.kept.remove(&owner) {
            self.discard(state);
        }
    }

    #[cfg(test)]
    pub fn bytes_in_trees(&self) -> usize {
        self.budget.used()
    }

    pub(super) fn budget(&self) -> &Arc<TreeBudget> {
        &self.budget
    }

    pub(super) fn discard(&self, state: Box<dyn SearchState>) {
        state.release();
        let _ = self.reclaimer.get_or_init(reclaimer::start).send(state);
    }

    pub(super) fn set_capacity(&self, bytes: usize) {
        self.budget.set_capacity(bytes);
    }

    pub(super) fn clear(&self, keeps_learned: bool) {
        self.kept.clear();
        self.pools.retain(|_, (_, is_learned)| keeps_learned && *is_learned);
    }
}
