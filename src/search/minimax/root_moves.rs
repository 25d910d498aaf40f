//! The root's moves, with what is proven and what is estimated of each, kept best first.

use super::move_list;
use super::searcher::negated_unless;
use crate::games::{Game, Move, Step, Value};
use crate::search::RootPosition;
use crate::search::bounds::Bounds;
use crate::search::moves::after;
use crate::search::root::Candidate;
use crate::search::table::Table;
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::HashMap;

pub(super) struct RootMove<S> {
    pub steps: Move,
    pub state: S,
    waiting: bool,
    /// Set for a waiting move until it is known whether it forces progress.
    may_force: bool,
    /// Proven bounds on the value, for the root's mover.
    pub lower: Value,
    pub upper: Value,
    /// Within the bounds. Beyond the wanted lines it may be only an upper estimate.
    pub estimate: Value,
    /// Whether `estimate` comes from a search. Until then it is only a place to start one.
    pub is_searched: bool,
    /// The mean lead in playouts after the move, once a report has needed it.
    pub playout_margin: OnceCell<f64>,
    has_new_proof: bool,
    pub line: Vec<Step>,
    /// Whether `line` comes from the proof.
    pub has_proven_pv: bool,
}

impl<S> RootMove<S> {
    pub fn set_estimate(&mut self, value: Value, line: Vec<Step>) {
        (self.estimate, self.is_searched) = (value.min(self.upper).max(self.lower), true);
        if !self.has_proven_pv {
            self.line = line;
        }
    }

    pub fn bounds<G: Game>(&self, game: &G) -> Bounds {
        Bounds::new(game, (self.lower, self.upper))
    }

    /// Of two moves that seem equal, the one that brings the end nearer ranks higher.
    pub fn rank(&self) -> (Value, bool) {
        (self.estimate, !self.waiting)
    }
}

pub(super) struct RootMoves<S> {
    pub moves: Vec<RootMove<S>>,
    /// How many of the first moves are reported.
    pub lines: usize,
    /// The best estimate of the iteration before the one that the reported moves are from.
    pub previous_best: Option<Value>,
    /// The most that a move missing from `moves` could be worth.
    unlisted_upper: Option<Value>,
    /// The value of a point, where the margin is to be proven and not only its sign.
    unit: Option<Value>,
    /// What the position is worth if both sides wait for ever.
    banked: Value,
    /// Whether outcomes are so much cheaper to prove than margins that they come first.
    outcome_first: bool,
}

impl<S> RootMoves<S> {
    /// The moves start with all that the game and the table prove of them.
    pub fn new<G: Game<State = S>>(position: &RootPosition<G>, lines: usize, table: &Table) -> Self {
        let (game, state) = (&**position.game, position.state);
        let proven_bounds = |state: &S| {
            let ((lower, upper), banked) = (game.bounds(state), game.banked(state));
            let stored = table.probe(game.key(state)).proven;
            stored.map_or((lower, upper), |entry| (lower.max(entry.lower + banked), upper.min(entry.upper + banked)))
        };
        let ((listed, complete), most) = (move_list::list(position, lines), proven_bounds(state).1);
        let moves = listed.into_iter().map(|steps| {
            let next = after(game, state, &steps);
            let same_side = game.player(&next) == game.player(state);
            let (lower, upper) = negated_unless(proven_bounds(&next), same_side);
            let upper = upper.min(most).max(lower);
            let waiting = game.is_waiting(state, &steps);
            RootMove {
                waiting,
                may_force: waiting,
                has_new_proof: (lower, upper) != negated_unless(game.bounds(&next), same_side),
                steps,
                state: next,
                lower,
                upper,
                estimate: game.banked(state).min(upper).max(lower),
                is_searched: false,
                playout_margin: OnceCell::new(),
                line: vec![],
                has_proven_pv: false,
            }
        });
        let moves: Vec<_> = moves.collect();
        let (lines, unlisted_upper) = (lines.clamp(1, moves.len()), (!complete).then_some(most));
        let mut root = Self {
            moves,
            lines,
            previous_best: None,
            unlisted_upper,
            unit: game.value_per_point(),
            banked: game.banked(state),
            outcome_first: G::PREFERS_MCTS,
        };
        (1..root.moves.len()).for_each(|index| root.promote_if(index, Self::beats));
        root
    }

    /// Puts the moves of `best` first, with their margins as estimates, unless others are proven better.
    pub fn start_from<G: Game<State = S>>(&mut self, position: &RootPosition<G>, best: &[Candidate]) {
        let (game, mut ranks) = (&**position.game, HashMap::new());
        let name = |state: &S| (game.key(state), game.banked(state));
        for (rank, candidate) in best.iter().enumerate().rev() {
            ranks.insert(name(&after(game, position.state, &candidate.pv[0])), rank);
        }
        self.moves.sort_by_cached_key(|root_move| ranks.get(&name(&root_move.state)).copied().unwrap_or(best.len()));
        for root_move in &mut self.moves {
            let rank = ranks.get(&name(&root_move.state)).copied().unwrap_or(best.len() - 1);
            let estimate = best[rank].score.margin * f64::from(self.unit.unwrap_or(1));
            root_move.estimate = (estimate as Value).min(root_move.upper).max(root_move.lower);
        }
        (1..self.moves.len()).for_each(|index| self.promote_if(index, Self::beats));
        self.outcome_first = true;
    }

    /// As much of a value as is to be proven.
    fn provable_part(&self, value: Value) -> Value {
        if self.unit.is_some() { value } else { value.signum() }
    }

    pub fn is_solved(&self, index: usize) -> bool {
        self.provable_part(self.moves[index].lower) >= self.provable_part(self.moves[index].upper)
    }

    /// 1 if `challenger` displaces `holder` by being as good, else 0.
    fn tie_break(challenger: &RootMove<S>, holder: &RootMove<S>) -> Value {
        Value::from(holder.waiting && !challenger.waiting)
    }

    /// Whether `challenger` is proven to be the better choice.
    fn beats(&self, challenger: &RootMove<S>, holder: &RootMove<S>) -> bool {
        let nothing_to_lose = (self.unit.is_none() || self.outcome_first) && holder.upper < 0 && challenger.upper >= 0;
        nothing_to_lose
            || self.provable_part(challenger.lower) + Self::tie_break(challenger, holder)
                > self.provable_part(holder.upper)
    }

    /// Moves a move in front of the first reported one that it is `better` than.
    fn promote_if(&mut self, index: usize, better: impl Fn(&Self, &RootMove<S>, &RootMove<S>) -> bool) {
        let beaten = (0..index.min(self.lines)).find(|&holder| better(self, &self.moves[index], &self.moves[holder]));
        if let Some(holder) = beaten {
            self.moves[holder..=index].rotate_right(1);
        }
    }

    /// The estimate that a move must exceed to be reported.
    pub fn alpha_for(&self, index: usize) -> Value {
        let last = &self.moves[self.lines - 1];
        last.estimate - Self::tie_break(&self.moves[index], last)
    }

    pub fn promote_by_estimate(&mut self, index: usize) {
        self.promote_if(index, |_, challenger, holder| challenger.rank() > holder.rank());
    }

    pub fn sort_by_estimate(&mut self, range: std::ops::Range<usize>) {
        self.moves[range].sort_by_key(|root_move| Reverse(root_move.rank()));
    }

    /// Takes in a proven bound: a lower one if it reaches `threshold`, else an upper one.
    pub fn record_bound(&mut self, index: usize, threshold: Value, bound: Value) {
        let tested = &mut self.moves[index];
        tested.has_new_proof = true;
        if bound >= threshold {
            tested.lower = tested.lower.max(bound);
        } else {
            tested.upper = tested.upper.min(bound);
        }
        debug_assert!(tested.lower <= tested.upper, "proven bounds never cross");
        tested.estimate = tested.estimate.min(tested.upper).max(tested.lower);
        if bound >= threshold {
            self.promote_if(index, Self::beats);
        } else if index < self.lines {
            (index + 1..self.moves.len()).for_each(|later| self.promote_if(later, Self::beats));
        }
    }

    /// The next move and threshold to test on the way to solving the reported moves and ruling out the others.
    pub fn test_for_solution(&self) -> Option<(usize, Value)> {
        if let Some(test) = self.outcome_first.then(|| self.test_for_outcomes()).flatten() {
            return Some(test);
        }
        if let Some(index) = (0..self.lines).find(|&index| !self.is_solved(index)) {
            let RootMove { lower, upper, estimate, .. } = self.moves[index];
            let guess = self.unit.map_or(1, |unit| (estimate + unit / 2).div_euclid(unit) * unit);
            return Some((index, guess.min(upper).max(lower + 1)));
        }
        let last = &self.moves[self.lines - 1];
        (self.lines..self.moves.len()).find_map(|index| {
            let threshold = self.provable_part(last.lower) + 1 - Self::tie_break(&self.moves[index], last);
            let open = self.provable_part(self.moves[index].upper) >= threshold
                && self.provable_part(self.moves[index].lower) < threshold;
            open.then_some((index, threshold))
        })
    }

    /// Where the best move waits but its value needs progress: the next move to test for forcing that progress. Other
    /// moves of the same value could be played in a circle for ever.
    pub fn test_for_progress(&self) -> Option<(usize, Value)> {
        let best = self.reported()[0];
        let value = self.provable_part(best.lower);
        let untested = self.moves.iter().position(|root_move| root_move.may_force && root_move.upper >= value);
        untested.filter(|_| best.waiting && value > self.banked).map(|index| (index, value))
    }

    /// Takes in the result of that test. A move that forces progress ranks with those that make it.
    pub fn record_progress(&mut self, index: usize, threshold: Value, forces: bool) {
        (self.moves[index].may_force, self.moves[index].waiting) = (false, !forces);
        if forces {
            self.record_bound(index, threshold, threshold);
        }
    }

    /// The next test on the way to the outcomes of the position and of the reported moves.
    fn test_for_outcomes(&self) -> Option<(usize, Value)> {
        let best_lower = self.moves.iter().map(|root_move| root_move.lower).max()?;
        let may_reach = |threshold: Value| {
            let index = self.moves.iter().position(|root_move| best_lower < threshold && root_move.upper >= threshold);
            index.map(|index| (index, threshold))
        };
        let of_line = |(index, each): (usize, &RootMove<S>)| {
            [1, 0]
                .into_iter()
                .find(|&threshold| each.lower < threshold && each.upper >= threshold)
                .map(|threshold| (index, threshold))
        };
        may_reach(1).or_else(|| may_reach(0)).or_else(|| self.moves[..self.lines].iter().enumerate().find_map(of_line))
    }

    /// The next test on the way to proving the outcome that the estimate expects.
    pub fn test_for_outcome(&self) -> Option<(usize, Value)> {
        let best = &self.moves[0];
        if best.estimate > 0 {
            return (best.lower <= 0).then_some((0, 1));
        }
        let may_be_lost = self.unlisted_upper.is_none() && self.moves.iter().all(|root_move| root_move.lower < 0);
        self.moves.iter().position(|root_move| may_be_lost && root_move.upper >= 0).map(|index| (index, 0))
    }

    /// Whether the reported moves are solved, and no other can be better.
    pub fn is_finished(&self) -> bool {
        let last = self.provable_part(self.moves[self.lines - 1].lower);
        self.test_for_solution().is_none() && self.unlisted_upper.is_none_or(|upper| self.provable_part(upper) <= last)
    }

    /// The moves of which more is proven than at the last call.
    pub fn take_new_proofs<G: Game>(&mut self, game: &G) -> Vec<(Move, Bounds)> {
        let new = self.moves.iter_mut().filter_map(|each| std::mem::take(&mut each.has_new_proof).then_some(&*each));
        new.map(|each| (each.steps.clone(), each.bounds(game))).collect()
    }

    /// The most that any move can be worth.
    pub fn upper<G: Game>(&self, game: &G) -> i16 {
        let upper = self.moves.iter().map(|root_move| root_move.upper).chain(self.unlisted_upper).max();
        Bounds::new(game, (0, upper.unwrap_or(Value::MAX))).upper
    }
}
