//! Testing an implementation of [`Game`] against the trait's contracts, by random play.

mod error;
mod heuristics;
mod moves;
mod rules;
#[cfg(test)]
mod tests;
mod values;

use super::{Game, Player, Rng, Step};
pub use error::ContractError;
use std::collections::HashMap;

/// A random game of this many steps counts as endless.
const MAX_GAME_STEPS: usize = 20_000;
/// Between games, the checker forgets the positions that it has seen if there are more than this many.
const MAX_REMEMBERED: usize = 500_000;

/// Plays `games` random games from `state`, and returns the first broken contract of [`Game`] that it finds.
///
/// It checks the rules, notation, evaluation and playouts in every position on the way, and compares bounds and keys
/// with an exhaustive search near the end of each game. A panic in the game is returned as an error too. The same
/// `seed` plays the same games. Positions are sampled, so `Ok` is evidence and not proof.
///
/// ```
/// use kibitzer::{Description, Game, Player, Rng, Step, Steps, Value, check_game};
/// use serde_json::json;
///
/// /// Players take 1 to 3 counters, and whoever takes the last one wins.
/// struct Nim {
///     /// `bounds` claims that a multiple of this many counters is lost. That is true of 4.
///     period: u16,
/// }
///
/// impl Game for Nim {
///     type State = (u16, Player);
///
///     fn player(&self, &(_, player): &Self::State) -> Player {
///         player
///     }
///     fn is_over(&self, &(counters, _): &Self::State) -> bool {
///         counters == 0
///     }
///     fn steps(&self, &(counters, _): &Self::State, steps: &mut Steps) {
///         (1..=counters.min(3)).for_each(|taken| steps.push(Step(taken), 0));
///     }
///     fn apply(&self, &(counters, player): &Self::State, Step(taken): Step) -> Self::State {
///         (counters - taken, player.opponent())
///     }
///     fn bounds(&self, &(counters, _): &Self::State) -> (Value, Value) {
///         if counters % self.period == 0 { (-1, -1) } else { (-1, 1) }
///     }
///     fn evaluate(&self, _: &Self::State) -> Value {
///         0
///     }
///     fn key(&self, &(counters, _): &Self::State) -> u64 {
///         Rng::new(counters.into()).bits()
///     }
///     fn describe(&self, &(counters, player): &Self::State) -> Description {
///         Description::new(json!({}), json!({"counters": counters, "turn": player}), vec![0, 0])
///     }
///     fn format_move(&self, steps: &[Step]) -> String {
///         steps[0].0.to_string()
///     }
/// }
///
/// check_game(&Nim { period: 4 }, &(10, Player(0)), 20, 0)?;
///
/// let error = check_game(&Nim { period: 3 }, &(10, Player(0)), 20, 0).unwrap_err();
/// assert_eq!(error.method(), "bounds");
/// println!("{error}");
/// # Ok::<(), kibitzer::ContractError>(())
/// ```
pub fn check_game<G: Game>(game: &G, state: &G::State, games: u32, seed: u64) -> Result<(), ContractError> {
    let mut checker =
        Checker { game, rng: Rng::new(seed), edges: vec![], values: HashMap::new(), transpositions: HashMap::new() };
    for _ in 0..games {
        if checker.edges.len() > MAX_REMEMBERED {
            checker.edges.clear();
            checker.values.clear();
            checker.transpositions.clear();
        }
        checker.play_game(state)?;
    }
    Ok(())
}

type Checked<T = ()> = Result<T, ContractError>;

/// The way to a position: the index of its last step in [`Checker::edges`], or `None` for the starting position.
type Path = Option<usize>;

/// A step in the tree of visited positions.
struct Edge {
    parent: Path,
    step: Step,
    ends_turn: bool,
}

/// A visited position.
#[derive(Clone)]
struct Node<S> {
    state: S,
    path: Path,
    player: Player,
    is_over: bool,
    /// The steps taken so far in the turn in progress: 0 between turns.
    turn_steps: usize,
}

struct Checker<'a, G: Game> {
    game: &'a G,
    rng: Rng,
    edges: Vec<Edge>,
    /// By key: the bounds found for the value without its banked part, and where they were last narrowed.
    values: HashMap<u64, (values::Bounds, Path)>,
    transpositions: HashMap<u64, (values::NodeContents, Path)>,
}

impl<G: Game> Checker<'_, G> {
    fn play_game(&mut self, start: &G::State) -> Checked {
        let (mut node, mut history, mut length) = (self.node(start.clone(), None)?, vec![], 0);
        self.check_ownership(&node)?;
        loop {
            node.state = self.call("as_root", node.path, |game| game.as_root(node.state.clone()))?;
            self.check_position(&node)?;
            self.check_description(&node)?;
            if node.is_over {
                break;
            }
            if length >= MAX_GAME_STEPS {
                let problem = format!(
                    "is still false after {MAX_GAME_STEPS} random steps. End the game when nobody can make progress, \
                     for example by a limit on moves"
                );
                return Err(self.error("is_over", node.path, problem));
            }
            let (steps, next) = self.random_turn(&node)?;
            self.call("is_waiting", node.path, |game| game.is_waiting(&node.state, &steps))?;
            self.check_may_reach(&node, &next)?;
            length += steps.len();
            history.push(std::mem::replace(&mut node, next));
        }
        self.check_ownership(&node)?;
        self.check_endgame(&history)
    }

    /// Checks the moves of a position, and picks one. Most picks come from `steps`, as in search. The others are any
    /// legal move, as from a client.
    fn random_turn(&mut self, start: &Node<G::State>) -> Checked<(Vec<Step>, Node<G::State>)> {
        let (mut turn, mut node) = (vec![], start.clone());
        loop {
            let steps = self.steps(&node)?;
            let step = steps[self.rng.below(steps.len())];
            turn.push(step);
            node = self.apply_repeatably(&node, step)?;
            if node.turn_steps == 0 {
                break;
            }
            self.check_position(&node)?;
        }
        let mut legal = self.sample_legal_moves(start)?;
        self.check_notation(start, &legal, &turn, &node)?;
        Ok(if self.rng.below(4) == 0 { legal.swap_remove(self.rng.below(legal.len())) } else { (turn, node) })
    }

    /// The checks for any position that search may visit, which includes those in the middle of a turn.
    fn check_position(&mut self, node: &Node<G::State>) -> Checked {
        self.check_against_children(node)?;
        self.check_heuristics(node)?;
        self.check_playouts(node)
    }
}
