//! Which edge a simulation follows, and which one is played.

use super::node::{Edge, Node};
use super::params::*;
use crate::games::{Chooser, Player, PlayerValues};

/// The rule that balances a step's value against the need to explore it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Selection {
    /// For playouts in a game that does not suit RAVE.
    Ucb1,
    /// For playouts: RAVE values, with a bonus from the priors.
    Rave,
    /// For an evaluator with a policy.
    Puct,
    /// For a host's playouts, of which each visit has this many.
    Uct { playouts: u32, uses_rave: bool },
}

impl Selection {
    /// The index of the edge to follow. `batch` is the visits that one simulation counts as.
    #[inline]
    pub fn select<V: PlayerValues>(self, node: &Node<V>, batch: f32) -> usize {
        let (mover, total) = (node.player(), node.edge_visits as f32);
        let utility = |edge: &Edge<V>| edge.values.of(mover).utility;
        let virtual_loss = |edge: &Edge<V>| f32::from(edge.in_flight) * VIRTUAL_LOSS * batch;
        match self {
            Selection::Ucb1 => {
                let exploration = UCB1_EXPLORATION * (fast_ln(total / batch + 2.0) * batch).sqrt();
                best_by(node, |edge, visits| {
                    let value = if edge.visits == 0 { 1.0 } else { utility(edge) };
                    value + exploration / (visits + batch).sqrt() - virtual_loss(edge) / (visits + batch)
                })
            }
            Selection::Rave => {
                let exploration = RAVE_PRIOR_WEIGHT * (node.visits() as f32 + batch).sqrt();
                best_by(node, |edge, visits| {
                    let bonus = (exploration * edge.prior - virtual_loss(edge)) / (visits + RAVE_PRIOR_DAMPING);
                    rave_value(edge, mover) + bonus
                })
            }
            Selection::Puct => {
                let exploration = PUCT_EXPLORATION * (total + 1.0).sqrt();
                let first_play = node.mean.of(mover).utility - FIRST_PLAY_REDUCTION;
                best_by(node, |edge, visits| match (edge.visits, edge.in_flight) {
                    (0, 0) => first_play + exploration * edge.prior,
                    // Another thread is evaluating this very leaf.
                    (0, _) => -1.0,
                    (_, in_flight) => {
                        let bonus = exploration * edge.prior - PUCT_VIRTUAL_LOSS * f32::from(in_flight);
                        utility(edge) + bonus / (1.0 + visits + f32::from(in_flight))
                    }
                })
            }
            Selection::Uct { .. } if node.chooser == Chooser::Chance => {
                // The outcome that is furthest behind its share: less noisy than a draw.
                best_by(node, |edge, visits| edge.prior / (visits + f32::from(edge.in_flight) + 0.5))
            }
            Selection::Uct { playouts, uses_rave } => {
                let constant = UCT_EXPLORATION.0 + UCT_EXPLORATION.1 / (playouts as f32).sqrt();
                let spread = fast_ln(total + 2.0) * node.edges.len() as f32;
                let from_node = UCT_PRIOR_VISITS * node.mean.of(mover).utility;
                let equivalence = if uses_rave { UCT_RAVE_EQUIVALENCE } else { 0.0 };
                best_by(node, |edge, visits| {
                    if edge.visits == 0 && edge.in_flight > 0 {
                        return -1.0;
                    }
                    // A call to the host is better spent on any step that may still be proven.
                    if node.chooser == Chooser::Mover && edge.bounds.is_solved() {
                        return -100.0;
                    }
                    let (rave, own) = (edge.rave.count.min(equivalence), visits + UCT_PRIOR_VISITS);
                    let sum = visits * utility(edge) + rave * edge.rave.mean + from_node - virtual_loss(edge);
                    let certainty = own + f32::from(edge.in_flight) + rave * UCT_RAVE_CERTAINTY;
                    sum / (own + rave) + constant * (spread * edge.prior / certainty).sqrt()
                })
            }
        }
    }
}

/// The edge with the highest `score`, among those that proofs leave worth a visit.
#[inline(always)]
fn best_by<V: PlayerValues>(node: &Node<V>, score: impl Fn(&Edge<V>, f32) -> f32) -> usize {
    let (mut best, mut best_score) = (0, f32::MIN);
    for (index, edge) in node.edges.iter().enumerate() {
        let score = match edge.bounds {
            _ if node.chooser != Chooser::Mover => score(edge, edge.visits as f32),
            bounds if bounds.is_ruled_out(node.bounds) => -200.0,
            // There is no more to learn of a solved step, so half of the visits go to proving the others.
            bounds if bounds.is_solved() && edge.visits * 2 > node.edge_visits => -100.0,
            _ => score(edge, edge.visits as f32),
        };
        if score > best_score {
            (best, best_score) = (index, score);
        }
    }
    best
}

/// The edge's mean, leaning on RAVE while it has few playouts of its own.
#[inline]
fn rave_value<V: PlayerValues>(edge: &Edge<V>, mover: Player) -> f32 {
    let (visits, rave_visits) = (edge.visits as f32, edge.rave.count.min(RAVE_EQUIVALENCE));
    (visits * edge.values.of(mover).utility + rave_visits * edge.rave.mean + 1.0) / (visits + rave_visits + 2.0)
}

/// Orders a node's edges for play: proven wins, then by visits, and last those that proofs rule out.
pub(super) fn play_rank<V: PlayerValues>(node: &Node<V>, edge: &Edge<V>) -> (u8, i64, u32) {
    let is_won = node.chooser == Chooser::Mover && edge.bounds.lower > 0;
    let class = if node.rules_out(edge) { 0 } else { 1 + u8::from(is_won) };
    // Positive floats are in the order of their bits.
    (class, edge.visits, (edge.rave.mean.max(0.0) + edge.prior / 64.0).to_bits())
}

/// The edge to play; the first of equals. A solved one beats a more visited one that seems worse.
pub(super) fn edge_to_play<V: PlayerValues>(node: &Node<V>) -> &Edge<V> {
    let best = node.edges.iter().rev().max_by_key(|edge| play_rank(node, edge)).unwrap_or(&node.edges[0]);
    let utility = |edge: &Edge<V>| edge.values.of(node.mover).utility;
    let is_safer = |edge: &&Edge<V>| {
        let is_sure = node.chooser == Chooser::Mover && edge.bounds.is_solved() && !node.rules_out(edge);
        is_sure && edge.bounds.lower > best.bounds.lower && utility(edge) > utility(best)
    };
    node.edges.iter().find(is_safer).unwrap_or(best)
}

/// A logarithm to within 0.06, read off the bits: quick, and the same on every platform.
#[inline]
fn fast_ln(number: f32) -> f32 {
    (number.to_bits() as f32 / (1 << 23) as f32 - 127.0) * std::f32::consts::LN_2
}
