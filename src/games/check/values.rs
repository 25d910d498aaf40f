//! Checks of what proofs rest on: `bounds`, the keys, and the moves that `steps` leaves out.
//!
//! A plain negamax on intervals bounds each position from its children. A leaf has the bounds that the game claims,
//! so two intervals for one value that do not overlap show a false claim, however little was searched.

use super::{Checked, Checker, Node};
use crate::games::{Game, Player, Rng, Value};

/// The limit that [`Value`] documents.
pub(super) const MAX_VALUE: Value = 16_384;
/// The positions that the exhaustive search may expand after each game.
const ENDGAME_NODES: u32 = 2000;
/// The limit on that search's recursion, in steps.
const MAX_DEPTH: u32 = 64;

/// The least and the most that a value can be.
pub(super) type Bounds = (Value, Value);

/// Who is to move, a hash of the steps, and the bounds.
pub(super) type NodeContents = (Player, u64, Bounds);

fn intersection(one: Bounds, other: Bounds) -> Option<Bounds> {
    Some((one.0.max(other.0), one.1.min(other.1))).filter(|(lower, upper)| lower <= upper)
}

impl<G: Game> Checker<'_, G> {
    pub(super) fn check_against_children(&mut self, node: &Node<G::State>) -> Checked {
        self.negamax(node, 1, &mut 1).map(drop)
    }

    /// Searches the positions of a finished game exhaustively, from the last one back, until the budget is spent.
    pub(super) fn check_endgame(&mut self, history: &[Node<G::State>]) -> Checked {
        let mut budget = ENDGAME_NODES;
        for node in history.iter().rev() {
            if budget == 0 {
                break;
            }
            let (_, upper) = self.negamax(node, MAX_DEPTH, &mut budget)?;
            for (steps, child) in self.sample_legal_moves(node)? {
                let (lower, _) = self.child_bounds(node, &child, MAX_DEPTH, &mut budget)?;
                if lower > upper {
                    let problem = format!(
                        "leaves out the move {:?}, worth at least {lower}, while those it lists are worth at most \
                         {upper}. List every move that may be the best",
                        self.format(node, &steps)?
                    );
                    return Err(self.error("steps", node.path, problem));
                }
            }
        }
        Ok(())
    }

    /// The bounds that the game claims.
    pub(super) fn bounds(&self, node: &Node<G::State>) -> Checked<Bounds> {
        let (lower, upper) = self.call("bounds", node.path, |game| game.bounds(&node.state))?;
        let advice = if lower > upper {
            "Give the lower bound first".to_owned()
        } else if lower < -MAX_VALUE || upper > MAX_VALUE {
            format!("Keep values within ±{MAX_VALUE}")
        } else if node.is_over && lower != upper {
            "The game is over, so give its result as both bounds".to_owned()
        } else {
            return Ok((lower, upper));
        };
        Err(self.error("bounds", node.path, format!("gives ({lower}, {upper}). {advice}")))
    }

    /// Narrows a position's bounds by searching up to `depth` steps ahead.
    fn negamax(&mut self, node: &Node<G::State>, depth: u32, budget: &mut u32) -> Checked<Bounds> {
        let mut bounds = self.bounds(node)?;
        if !node.is_over && depth > 0 && *budget > 0 {
            *budget -= 1;
            let mut best = (-MAX_VALUE, -MAX_VALUE);
            for step in self.steps(node)? {
                let child = self.apply(node, step)?;
                let (lower, upper) = self.child_bounds(node, &child, depth - 1, budget)?;
                best = (best.0.max(lower), best.1.max(upper));
            }
            bounds = intersection(bounds, best).ok_or_else(|| {
                let problem = format!(
                    "gives {bounds:?}, but the positions that `steps` leads to put the value within {best:?}. Give \
                     only bounds that are certain, for the player to move, and list the best move in `steps`"
                );
                self.error("bounds", node.path, problem)
            })?;
        }
        self.check_key(node, bounds)?;
        self.check_transposition_key(node, bounds)?;
        Ok(bounds)
    }

    /// The bounds of `child` for the mover in `parent`. Like search, this stops where they are equal: a game may cut
    /// a line short there, as Fill does after waiting moves.
    fn child_bounds(
        &mut self,
        parent: &Node<G::State>,
        child: &Node<G::State>,
        depth: u32,
        budget: &mut u32,
    ) -> Checked<Bounds> {
        let (lower, upper) = self.bounds(child)?;
        let (lower, upper) = self.negamax(child, if lower == upper { 0 } else { depth }, budget)?;
        Ok(if child.player == parent.player { (lower, upper) } else { (-upper, -lower) })
    }

    /// Positions may share a key, as symmetric ones do, only if their values agree apart from the banked part.
    fn check_key(&mut self, node: &Node<G::State>, (lower, upper): Bounds) -> Checked {
        let (key, banked) = (self.key(node)?, self.call("banked", node.path, |game| game.banked(&node.state))?);
        let bounds = (lower.saturating_sub(banked), upper.saturating_sub(banked));
        let (known, other) = *self.values.entry(key).or_insert((bounds, node.path));
        let Some(narrowed) = intersection(bounds, known) else {
            let problem = format!(
                "gives the same key as {}, but the value less `banked` is within {bounds:?} here and {known:?} there. \
                 Hash everything that the value depends on",
                self.place(other)
            );
            return Err(self.error("key", node.path, problem));
        };
        if narrowed != known {
            self.values.insert(key, (narrowed, node.path));
        }
        Ok(())
    }

    /// MCTS gives positions with one transposition key one node, so they must agree in everything that a node holds.
    fn check_transposition_key(&mut self, node: &Node<G::State>, bounds: Bounds) -> Checked {
        let key = self.call("transposition_key", node.path, |game| game.transposition_key(&node.state))?;
        let Some(key) = key else { return Ok(()) };
        let steps = if node.is_over { vec![] } else { self.steps(node)? };
        let steps = steps.iter().fold(0, |hash, step| hash ^ Rng::new(step.0.into()).bits());
        let (known, other) = *self.transpositions.entry(key).or_insert(((node.player, steps, bounds), node.path));
        let difference = match intersection(bounds, known.2) {
            _ if known.0 != node.player => "another player is to move",
            _ if known.1 != steps => "the steps differ",
            None => "the values differ",
            Some(narrowed) => {
                self.transpositions.insert(key, ((node.player, steps, narrowed), other));
                return Ok(());
            }
        };
        let problem = format!("gives the same key as {}, but {difference}. Hash the whole position", self.place(other));
        Err(self.error("transposition_key", node.path, problem))
    }
}
