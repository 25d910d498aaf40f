//! The root moves as a report gives them.

use super::params::SCORING_PLAYOUTS;
use super::root_moves::{RootMove, RootMoves};
use crate::games::{PlayerValues, Value, mean};
use crate::search::moves::{after_line, whole_moves};
use crate::search::root::{Candidate, RootResult};
use crate::search::{RootPosition, Searchable};
use std::cmp::Reverse;

impl<G: Searchable> RootMoves<G> {
    pub fn result(&self, position: &RootPosition<G>, depth: u32, depth_limit: u32) -> RootResult {
        let mut candidates: Vec<_> = self.reported().into_iter().map(|each| self.candidate(position, each)).collect();
        candidates.sort_by(|one, other| {
            other.score.order(&one.score).then(G::urgency(other.bounds).cmp(&G::urgency(one.bounds)))
        });
        let proven_depth = if self.is_finished() { candidates[0].pv.len() as u32 } else { 0 };
        let (depth, upper) = (depth.max(proven_depth.min(depth_limit)), self.upper(&**position.game));
        RootResult { algorithm: "minimax", depth, upper, known: None, candidates }
    }

    /// The moves to report, best first.
    pub fn reported(&self) -> Vec<&RootMove<G::State>> {
        let mut reported: Vec<_> = self.moves[..self.lines].iter().collect();
        reported.sort_by_key(|root_move| Reverse((root_move.bounds.lower > 0, root_move.rank())));
        // A move that is known to win comes before one that only seems to win by more.
        let winners = self.moves.iter().filter(|root_move| root_move.bounds.lower > 0 && reported[0].bounds.lower <= 0);
        if let Some(winner) = winners.min_by_key(|root_move| Reverse(G::urgency(root_move.bounds))) {
            reported.pop();
            reported.insert(0, winner);
        }
        reported
    }

    /// Values swing in favour of whoever moves last in a search. Taking this off gives the mean of the last two
    /// iterations, of which the first is the evaluation itself.
    fn odd_even_swing(&self, game: &G, state: &G::State) -> Value {
        let previous = self.previous_best.unwrap_or_else(|| game.evaluate(state));
        let is_mate = game.is_mate(self.moves[0].estimate) || game.is_mate(previous);
        if is_mate { 0 } else { (self.moves[0].estimate - previous) / 2 }
    }

    fn candidate(&self, position: &RootPosition<G>, root_move: &RootMove<G::State>) -> Candidate {
        let (game, state, mover) = (&**position.game, position.state, position.game.player(position.state));
        let mut pv = vec![root_move.steps.clone()];
        pv.extend(whole_moves(game, &root_move.state, &root_move.line));
        let playout_margin =
            |end: &G::State, playouts| f64::from(mean(&mut *game.quick_evaluator(), end, playouts).of(mover).margin);
        let (bounds, unit) = (game.narrow(root_move.bounds), game.value_per_point());
        let value = match unit {
            Some(_) if bounds.is_solved() || G::urgency(bounds) != 0 => root_move.estimate,
            Some(unit) if G::EVALUATES_BY_PLAYOUTS => {
                let (in_all, least, most) = SCORING_PLAYOUTS;
                let playouts = (in_all / self.lines as u32).clamp(least, most);
                (root_move.playout_margin.get_or_init(|| playout_margin(&root_move.state, playouts)) * f64::from(unit))
                    as Value
            }
            Some(_) if root_move.is_searched => root_move.estimate - self.odd_even_swing(game, state),
            _ if root_move.is_searched || bounds.is_solved() => root_move.estimate,
            _ => game.evaluate(&root_move.state) * if game.player(&root_move.state) == mover { 1 } else { -1 },
        };
        let margin = match unit {
            Some(_) if game.has_margins_in_wins() => {
                let end = after_line(game, state, &pv);
                let is_told = root_move.is_searched || G::urgency(bounds) != 0;
                let by_value = if game.is_mate(root_move.estimate) { root_move.estimate } else { value };
                game.margin_of(by_value)
                    .filter(|_| is_told && !game.is_over(&end))
                    .unwrap_or_else(|| playout_margin(&end, 1))
            }
            Some(_) => game.lead(value),
            None => {
                let end = after_line(game, state, &pv);
                game.final_lead(&end, mover).unwrap_or_else(|| playout_margin(&end, 32))
            }
        };
        let score = game.score(bounds, None, margin, game.win_probability(state, value));
        Candidate { pv, bounds, score: game.with_expected(score, mover, None), visits: None }
    }
}
