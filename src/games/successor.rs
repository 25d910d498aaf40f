//! A step together with where it leads.

use super::{Game, Step, Value};

/// What minimax wants to know of a child before choosing among them. It cannot be named outside this crate.
#[derive(Clone, Debug)]
pub struct Successor<S> {
    pub(crate) step: Step,
    pub(crate) state: S,
    pub(crate) key: u64,
    /// As [`Game::bounds`] gives them, or tighter.
    pub(crate) bounds: (Value, Value),
    /// The higher, the sooner it is searched.
    pub(crate) promise: i32,
}

impl<S> Successor<S> {
    /// With `evaluate`, its promise is its value for the mover at a glance, and otherwise the step's priority.
    #[inline]
    pub(crate) fn new<G: Game<State = S>>(game: &G, parent: &S, (step, priority): (Step, i16), evaluate: bool) -> Self {
        let state = game.apply(parent, step);
        let sign = if game.player(&state) == game.player(parent) { 1 } else { -1 };
        let promise = if evaluate { sign * game.evaluate(&state) } else { priority.into() };
        Self { step, key: game.key(&state), bounds: game.bounds(&state), promise, state }
    }
}
