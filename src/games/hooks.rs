//! What a built-in game adds to [`Game`], which other crates cannot.

use super::{AnyEvaluator, Game, Successor, Value};

pub(crate) trait Hooks<G: Game>: Send + Sync + 'static {
    /// Whether [`Game::evaluate`] is a noisy mean of playouts. Minimax picks out the luckiest of those, so its value
    /// swings with the depth, and a line's score is taken from fresh playouts after its move.
    const EVALUATES_BY_PLAYOUTS: bool = false;

    /// What is mixed into the game's keys, unless they already cover the game and its rules.
    #[inline]
    fn salt(&self) -> u64 {
        0
    }

    /// The lead that a value stands for, in a game with [`Game::value_per_point`].
    fn lead(game: &G, value: Value) -> f64 {
        f64::from(value) / f64::from(game.value_per_point().unwrap_or(1))
    }

    /// The nodes that an evaluation by the game's network counts as, if it has one that `auto` should use.
    fn network_cost(_game: &G) -> Option<u32> {
        None
    }

    /// That network, as an evaluator for one thread.
    fn network(_game: &G) -> Option<AnyEvaluator<'_, G::State>> {
        None
    }

    /// The position after a waiting move, changed so that a line ends unless the player who waited makes progress on
    /// their next turn. Whatever that player can force there beyond [`Game::banked`], they can also force in `state`.
    fn hurried(state: &G::State) -> G::State {
        state.clone()
    }

    /// A proven lower bound that reaches `threshold` or upper bound below it, if one is known without search.
    #[inline]
    fn shortcut(_game: &G, _state: &G::State, _threshold: Value) -> Option<Value> {
        None
    }

    /// Appends the children of a node in a proof and returns true, if they are made faster together than one by one.
    /// Each key goes to `prefetch` as soon as it is known.
    #[inline]
    fn successors(_game: &G, _state: &G::State, _list: &mut Vec<Successor<G::State>>, _prefetch: impl Fn(u64)) -> bool {
        false
    }
}

/// The hooks of a game from another crate: only a hash of its name and rules, so that no two share a table entry.
pub(crate) struct Salted(pub u64);

impl<G: Game> Hooks<G> for Salted {
    #[inline]
    fn salt(&self) -> u64 {
        self.0
    }
}
