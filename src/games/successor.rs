//! A child of a node in the solver.

use super::{Game, Step, Value};

/// A step, its resulting position, and what the solver needs to order and prune it. Other crates cannot name it.
#[derive(Clone, Debug)]
pub struct Successor<S> {
    pub(crate) step: Step,
    pub(crate) state: S,
    pub(crate) key: u64,
    /// As [`Game::bounds`] gives them, or tighter.
    pub(crate) bounds: (Value, Value),
    /// Children with higher scores are searched first.
    pub(crate) order_score: i32,
}

impl<S> Successor<S> {
    /// `order_score` is given the child's state.
    #[inline]
    pub(crate) fn new<G: Game<State = S>>(
        game: &G,
        parent: &S,
        step: Step,
        order_score: impl FnOnce(&S) -> i32,
    ) -> Self {
        let state = game.apply(parent, step);
        Self { step, key: game.key(&state), bounds: game.bounds(&state), order_score: order_score(&state), state }
    }
}
