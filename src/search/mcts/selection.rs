//! Which edge a simulation follows.

use super::node::{Edge, Node};
use super::params::*;
use crate::games::{BatchPlan, Player, PlayerValues};
use crate::search::{Chooser, Searchable};

/// Scores below those of any values, which may be points: for an edge whose first visit is under way, one that is
/// finished, and one that proofs rule out.
const TAKEN: f32 = -1e36;
const FINISHED: f32 = -1e37;
const RULED_OUT: f32 = -1e38;

/// The rule that balances a step's value against the need to explore it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Selection {
    /// For playouts in a game that does not suit RAVE.
    Ucb1,
    /// For playouts: RAVE values, with a bonus from the priors.
    Rave,
    /// For an evaluator with a policy.
    Puct,
    /// For evaluations that are too slow to spend on a finished step.
    Uct,
    /// The same, with a learned policy.
    Guided,
    /// For self-play: the step whose share of the visits lags most behind the improved policy.
    Gumbel,
    /// Each step in turn that is not finished, to reach what the values have led search away from.
    Survey,
    /// Each step in turn that could still change the distance to the end.
    Hastening,
}

impl Selection {
    /// Whether its choices say nothing of what is good. Then only a step's first visit counts.
    pub fn is_round_robin(self) -> bool {
        matches!(self, Selection::Survey | Selection::Hastening)
    }

    pub fn keeps_rave(self) -> bool {
        matches!(self, Selection::Rave | Selection::Uct)
    }

    /// The index of the edge to follow. `batch` is the visits that one simulation counts as.
    #[inline]
    pub fn select<G: Searchable>(self, game: &G, node: &Node<G::Values>, batch: f32, plan: BatchPlan) -> usize {
        let (mover, total) = (node.player(), node.edge_visits as f32);
        let utility = |edge: &Edge<G::Values>| edge.values.of(mover).utility;
        let virtual_loss = |edge: &Edge<G::Values>| f32::from(edge.in_flight) * VIRTUAL_LOSS * batch;
        match self {
            Selection::Survey => round_robin(node, |edge| !edge.is_finished(game) && !node.rules_out(game, edge)),
            Selection::Hastening => round_robin(node, |edge| {
                !edge.bounds.is_solved() && (node.chooser != Chooser::Mover || edge.bounds.upper > node.bounds.lower)
            }),
            // The outcome that is furthest behind its share: less noisy than a draw.
            _ if node.chooser == Chooser::Chance => best_by(game, node, |edge, visits| match edge.is_finished(game) {
                true => FINISHED,
                false => edge.prior / (visits + f32::from(edge.in_flight) + 0.5),
            }),
            Selection::Gumbel => {
                let shares = super::gumbel::improved_policy(node).into_iter().zip(&node.edges);
                let lags = shares.map(|(share, edge)| share - edge.visits as f32 / (1.0 + total));
                lags.enumerate().max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |(index, _)| index)
            }
            Selection::Ucb1 => {
                let exploration = UCB1_EXPLORATION * (fast_ln(total / batch + 2.0) * batch).sqrt();
                best_by(game, node, |edge, visits| {
                    let value = if edge.visits == 0 { 1.0 } else { utility(edge) };
                    value + exploration / (visits + batch).sqrt() - virtual_loss(edge) / (visits + batch)
                })
            }
            Selection::Rave => {
                let exploration = RAVE_PRIOR_WEIGHT * (node.visits() as f32 + batch).sqrt();
                best_by(game, node, |edge, visits| {
                    let bonus = (exploration * edge.prior - virtual_loss(edge)) / (visits + RAVE_PRIOR_DAMPING);
                    rave_value(edge, mover) + bonus
                })
            }
            Selection::Puct => {
                let usual = node.mean.of(mover).utility;
                let scale = 1.0 - DECIDED_CALM * (2.0 * usual - 1.0) * (2.0 * usual - 1.0);
                let exploration = scale * PUCT_EXPLORATION * (total + 1.0).sqrt();
                let first_play = usual - scale * FIRST_PLAY_REDUCTION;
                best_by(game, node, |edge, visits| match (edge.visits, edge.in_flight) {
                    (0, 0) => first_play + exploration * edge.prior,
                    // Another thread is evaluating this very leaf.
                    (0, _) => TAKEN,
                    (_, in_flight) => {
                        let bonus = exploration * edge.prior - PUCT_VIRTUAL_LOSS * f32::from(in_flight);
                        utility(edge) + bonus / (1.0 + visits + f32::from(in_flight))
                    }
                })
            }
            Selection::Guided => {
                let (exploration, usual) =
                    (plan.spread * GUIDED_EXPLORATION * (total + 1.0).sqrt(), node.mean.of(mover));
                best_by(game, node, |edge, visits| match (edge.visits, f32::from(edge.in_flight)) {
                    _ if edge.is_finished(game) => FINISHED,
                    (0, 0.0) => usual.utility - plan.spread * GUIDED_FIRST_PLAY_REDUCTION + exploration * edge.prior,
                    (0, _) => TAKEN,
                    (_, in_flight) => {
                        let value = utility(edge) + plan.point * (edge.values.of(mover).margin - usual.margin);
                        let bonus = exploration * edge.prior - plan.spread * PUCT_VIRTUAL_LOSS * in_flight;
                        value + bonus / (1.0 + visits + in_flight)
                    }
                })
            }
            Selection::Uct => {
                let constant = plan.spread * (UCT_EXPLORATION.0 + UCT_EXPLORATION.1 / (plan.playouts as f32).sqrt());
                let breadth = fast_ln(total + 2.0) * node.edges.len() as f32;
                let usual = node.mean.of(mover);
                let equivalence = if plan.uses_rave { UCT_RAVE_EQUIVALENCE } else { 0.0 };
                best_by(game, node, |edge, visits| {
                    if edge.is_finished(game) {
                        return FINISHED;
                    }
                    if edge.visits == 0 && edge.in_flight > 0 {
                        return TAKEN;
                    }
                    let (rave, own) = (edge.rave.count.min(equivalence), visits + UCT_PRIOR_VISITS);
                    let value = utility(edge) + plan.point * (edge.values.of(mover).margin - usual.margin);
                    let sum = visits * value + rave * edge.rave.mean + UCT_PRIOR_VISITS * usual.utility
                        - plan.spread * virtual_loss(edge);
                    let certainty = own + f32::from(edge.in_flight) + rave * UCT_RAVE_CERTAINTY;
                    sum / (own + rave) + constant * (breadth * edge.prior / certainty).sqrt()
                })
            }
        }
    }
}

fn round_robin<V: PlayerValues>(node: &Node<V>, is_open: impl Fn(&Edge<V>) -> bool) -> usize {
    let open = || (0..node.edges.len()).filter(|&index| is_open(&node.edges[index]));
    open().nth(usize::from(node.turn) % open().count().max(1)).unwrap_or(0)
}

/// The edge with the highest `score`, among those that proofs leave worth a visit.
#[inline(always)]
fn best_by<G: Searchable>(game: &G, node: &Node<G::Values>, score: impl Fn(&Edge<G::Values>, f32) -> f32) -> usize {
    let (mut best, mut best_score, choice) = (0, f32::MIN, game.ranking(node.bounds));
    for (index, edge) in node.edges.iter().enumerate() {
        let score = match game.ranking(edge.bounds) {
            _ if node.chooser != Chooser::Mover => score(edge, edge.visits as f32),
            bounds if bounds.is_ruled_out(choice) => RULED_OUT,
            // There is no more to learn of a solved step, so half of the visits go to proving the others.
            bounds if bounds.is_solved() && edge.visits * 2 > node.edge_visits => FINISHED,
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

/// A logarithm to within 0.06, read off the bits: quick, and the same on every platform.
#[inline]
fn fast_ln(number: f32) -> f32 {
    (number.to_bits() as f32 / (1 << 23) as f32 - 127.0) * std::f32::consts::LN_2
}
