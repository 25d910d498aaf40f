//! The trait by which a game for two is written in Rust.

use super::{Description, Hooks, Move, Player, Playouts, Rng, Step, Steps};
use crate::input::IllegalMove;

/// What a position is worth to the player to move: above 0 a win, below 0 a loss. It stays within ±16,384.
pub type Value = i32;

/// A game for two players who move in turn. The implementor holds what never changes in a game (the rules, the
/// board), and [`Game::State`] what does. A turn may be several [`Step`]s; it ends when [`Game::player`] changes.
///
/// Proofs rest on [`Game::steps`], [`Game::bounds`] and [`Game::key`] alone. Everything else may be a heuristic.
/// [`check_game`](crate::check_game) tests an implementation against the contracts of these methods.
pub trait Game: Sized + Send + Sync + 'static {
    /// A position, perhaps in the middle of a turn. Search copies it at every step, so keep it small and off the heap.
    type State: Clone + Send + Sync + 'static;

    /// Whether `auto` uses MCTS, rather than minimax, while a proof is out of reach.
    const PREFERS_MCTS: bool = false;

    /// Whether a step is worth about the same whenever it is taken, as placing a stone often is. MCTS then uses RAVE.
    const SUITS_RAVE: bool = false;

    /// The player to move, 0 or 1. It keeps alternating when the game ends.
    fn player(&self, state: &Self::State) -> Player;

    /// Whether the game has ended. Its [`Game::bounds`] must then be equal.
    fn is_over(&self, state: &Self::State) -> bool;

    /// Lists the steps to search: at least one, unless the game is over. A step that is never better than a listed
    /// one may be left out, if [`Game::legal_move_count`] and [`Game::legal_move`] are implemented to include it.
    fn steps(&self, state: &Self::State, steps: &mut Steps);

    /// The position after a step.
    fn apply(&self, state: &Self::State, step: Step) -> Self::State;

    /// The least and the most that the position can be worth under best play. Search stops where they are equal.
    fn bounds(&self, state: &Self::State) -> (Value, Value);

    /// The static evaluation: an estimate of the position's value.
    fn evaluate(&self, state: &Self::State) -> Value;

    /// A well-mixed hash of everything that the value depends on, the board included. The engine mixes in the game's
    /// name and the `rules` of [`Game::describe`].
    fn key(&self, state: &Self::State) -> u64;

    /// The position as clients see it.
    fn describe(&self, state: &Self::State) -> Description;

    /// Writes a whole move.
    fn format_move(&self, steps: &[Step]) -> String;

    /// Reads a whole move, in a game that is not over. By default, it looks for the text among the legal moves.
    fn parse_move(&self, state: &Self::State, text: &str) -> Result<Move, IllegalMove> {
        let legal = || (0..self.legal_move_count(state)).map(|index| self.legal_move(state, index));
        legal().find(|steps| self.format_move(steps).eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            let names: Vec<_> = legal().take(20).map(|steps| self.format_move(&steps)).collect();
            IllegalMove::new(format!("expected a legal move, such as {}", names.join(", ")))
        })
    }

    /// How many moves the rules allow, in a game that is not over. By default each step is a whole move.
    fn legal_move_count(&self, state: &Self::State) -> u64 {
        Steps::ranked(self, state).len() as u64
    }

    /// One of those moves, counting from 0 in a fixed order.
    fn legal_move(&self, state: &Self::State, index: u64) -> Move {
        let mut steps = Steps::ranked(self, state);
        steps.sort();
        steps[index as usize].into()
    }

    /// For click-by-click input: what can extend an unfinished move. By default a move is entered in one go.
    fn choices(&self, state: &Self::State, partial: &str) -> Result<Vec<String>, IllegalMove> {
        if !partial.is_empty() {
            return self.parse_move(state, partial).map(|_| vec![]);
        }
        Ok((0..self.legal_move_count(state)).map(|index| self.format_move(&self.legal_move(state, index))).collect())
    }

    /// About the base-2 logarithm of the nodes that it takes to solve the position. Search uses it to decide when
    /// to try for a proof, and which nodes are worth keeping or sharing between threads.
    fn difficulty(&self, _state: &Self::State) -> u32 {
        16
    }

    /// About how many more moves the player to move will make, for time management.
    fn moves_left(&self, _state: &Self::State) -> u32 {
        20
    }

    /// If values measure the final lead, how many make one point of it. Otherwise only their sign is proven.
    fn value_per_point(&self) -> Option<Value> {
        None
    }

    /// The chance of winning, a draw counting half, when search expects `value`.
    fn win_probability(&self, _state: &Self::State, value: Value) -> f64 {
        1.0 / (1.0 + libm::exp(-f64::from(value) / 200.0))
    }

    /// The chance of winning, when the mover's playouts in MCTS have this mean `result` and final lead.
    fn playout_win_probability(&self, _state: &Self::State, result: f64, _margin: f64) -> f64 {
        result
    }

    /// The part of the value that is already settled and that [`Game::key`] leaves out, so that positions which
    /// differ only in it share their results.
    fn banked(&self, _state: &Self::State) -> Value {
        0
    }

    /// How many of the best steps a depth-limited minimax looks at. Proofs look at all of them.
    fn breadth(&self, _state: &Self::State) -> usize {
        Step::LIMIT
    }

    /// Runs one or more playouts, at most 100, for MCTS. By default it runs one, with uniformly random steps.
    /// It must record at least one, even if the game is over. [`Playouts`] has an example.
    fn play_out(&self, state: &Self::State, rng: &mut Rng, playouts: &mut Playouts) {
        playouts.play_at_random(self, state, rng);
    }

    /// Rows shaped like the board, each cell the chance that `player` ends up with it, if the game has such a notion.
    fn ownership(&self, _state: &Self::State, _player: Player) -> Option<Vec<Vec<f64>>> {
        None
    }

    /// Whether the move brings the end no nearer. Among equally good moves, search picks one that does.
    fn is_waiting(&self, _state: &Self::State, _steps: &[Step]) -> bool {
        false
    }

    /// Resets any counters that a state keeps from the root of a search. It is called after each move really played.
    fn as_root(&self, state: Self::State) -> Self::State {
        state
    }

    /// False if `later` surely cannot arise from `state`. It speeds up tree reuse in MCTS.
    fn may_reach(&self, _state: &Self::State, _later: &Self::State) -> bool {
        true
    }

    /// A well-mixed hash, if it can be had, that is equal only for positions with the same player to move, the same
    /// value, and the same steps with the same meanings. MCTS then gives all orders of the same steps one node.
    /// Unlike [`Game::key`], it must tell mirror images apart.
    fn transposition_key(&self, _state: &Self::State) -> Option<u64> {
        None
    }
}

/// Receives a game whose type depends on the size of its board.
pub(crate) trait GameVisitor {
    type Output;

    fn visit<G: Game>(self, game: G, hooks: impl Hooks<G>, state: G::State) -> Self::Output;
}
