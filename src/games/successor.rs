//! A child of a node in the solver.

use super::{Bounds, Step};

/// A step, its resulting position, and what the solver needs to order and prune it.
#[derive(Clone, Debug)]
pub(crate) struct Successor<S> {
    pub step: Step,
    pub state: S,
    pub key: u64,
    /// As the game gives them, or tighter.
    pub bounds: Bounds,
    /// Children with higher scores are searched first.
    pub order_score: i32,
}
