//! Which edge is played.

use super::node::{Edge, Node};
use super::params::SURE_WIN_BONUS;
use crate::games::{Player, PlayerValues};
use crate::search::{Chooser, Searchable};

/// Orders a node's edges for play: proven wins, then by their support, and last those that proofs rule out.
pub(super) fn play_rank<V: PlayerValues>(game: &impl Searchable, node: &Node<V>, edge: &Edge<V>) -> (u8, i64, u32) {
    let is_won = node.chooser == Chooser::Mover && game.ranking(edge.bounds).lower > 0;
    let class = if node.rules_out(game, edge) { 0 } else { 1 + u8::from(is_won) };
    // Positive floats are in the order of their bits.
    (class, node.support(edge), (edge.rave.mean.max(0.0) + edge.prior / 64.0).to_bits())
}

/// The edge to play; the first of equals. A finished one beats a more visited one that seems worse.
pub(super) fn edge_to_play<'n, G: Searchable>(game: &G, node: &'n Node<G::Values>) -> &'n Edge<G::Values> {
    let (player, edges) = (node.player(), || node.edges.iter().rev());
    let utility = |edge: &Edge<G::Values>| edge.values.of(player).utility;
    if node.chooser == Chooser::Chance {
        return edges()
            .max_by_key(|edge| (edge.visits > 0, edge.prior.to_bits(), edge.visits))
            .unwrap_or(&node.edges[0]);
    }
    // A known edge takes no more visits, so its count says nothing.
    let open = edges().filter(|edge| !edge.values.is_known()).max_by_key(|edge| play_rank(game, node, edge));
    let known = edges().filter(|edge| edge.values.is_known()).max_by_key(|edge| known_rank(game, edge, player));
    let best = match (open, known) {
        (Some(open), Some(known)) if node.is_known || node.rules_out(game, open) || utility(known) >= utility(open) => {
            known
        }
        (open, known) => open.or(known).unwrap_or(&node.edges[0]),
    };
    if node.chooser != Chooser::Mover {
        return best;
    }
    let is_safer = |edge: &&Edge<G::Values>| {
        let bounds = game.ranking(edge.bounds);
        let is_sure = bounds.is_solved() && !node.rules_out(game, edge);
        is_sure && bounds.lower > game.ranking(best.bounds).lower && utility(edge) > utility(best)
    };
    let best = node.edges.iter().find(is_safer).unwrap_or(best);
    edges().max_by_key(|edge| G::urgency(edge.bounds)).filter(|win| is_surer(game, win, best, player)).unwrap_or(best)
}

/// Orders known edges: by their values, then by their margins, and then the nearest win or the furthest loss first.
pub(super) fn known_rank<G: Searchable>(game: &G, edge: &Edge<G::Values>, player: Player) -> (i64, i64, i32, i16) {
    // Equal values may have been summed in different orders. Of two losses that may be as far off, one may be nearer.
    let value = ordinal((edge.values.of(player).utility * 1e6).round());
    (value, margin_rank(game, edge, player), G::urgency(edge.bounds), edge.bounds.lower)
}

/// Orders edges with equal results by the best that is known of their margins.
pub(super) fn margin_rank<G: Searchable>(game: &G, edge: &Edge<G::Values>, player: Player) -> i64 {
    if !game.has_margins_in_wins() {
        return 0;
    }
    let proven =
        || Some(G::urgency(edge.bounds)).filter(|&value| game.is_mate(value)).and_then(|it| game.margin_of(it));
    let margin = edge.values.exact_margin(player).or_else(proven).unwrap_or(edge.values.of(player).margin.into());
    ordinal((margin * 1e6).round())
}

/// Whether `win` is a proven win that is to be played in place of `other`, so that the end comes nearer.
pub(super) fn is_surer<G: Searchable>(
    game: &G,
    win: &Edge<G::Values>,
    other: &Edge<G::Values>,
    player: Player,
) -> bool {
    let (urgency, utility) = (G::urgency(win.bounds), |edge: &Edge<G::Values>| edge.values.of(player).utility);
    let is_whole = game.value_per_point().is_some_and(|whole| urgency >= whole);
    let bonus = if win.values.is_known() && other.values.is_known() { 1e-6 } else { SURE_WIN_BONUS };
    // All that can follow an exact margin has been seen, so that way comes to an end too.
    let is_narrower = other.values.exact_margin(player).is_some()
        && utility(other) >= utility(win)
        && margin_rank(game, other, player) > margin_rank(game, win, player);
    !is_narrower && urgency > G::urgency(other.bounds).max(0) && (is_whole || utility(win) + bonus >= utility(other))
}

/// A whole number in the order of the floats.
#[inline]
pub(super) fn ordinal(number: impl Into<f64>) -> i64 {
    let bits = (number.into() + 0.0).to_bits() as i64;
    if bits < 0 { bits ^ i64::MAX } else { bits }
}
