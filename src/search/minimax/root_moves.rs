//! The root's moves, with what is proven and what is estimated of each, kept best first.

use super::move_list;
use crate::games::{Game, Move, Step, Value};
use crate::search::moves::{after, after_line, whole_moves};
use crate::search::root::{Candidate, RootResult, expected_margin, inexact_score};
use crate::search::{Outcome, RootPosition, Score};
use std::cmp::Reverse;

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
    pub line: Vec<Step>,
    /// Whether `line` comes from the proof.
    pub has_proven_pv: bool,
}

impl<S> RootMove<S> {
    pub fn set_estimate(&mut self, value: Value, line: Vec<Step>) {
        self.estimate = value.min(self.upper).max(self.lower);
        if !self.has_proven_pv {
            self.line = line;
        }
    }

    /// Of two moves that seem equal, the one that brings the end nearer ranks higher.
    fn rank(&self) -> (Value, bool) {
        (self.estimate, !self.waiting)
    }
}

pub(super) struct RootMoves<S> {
    pub moves: Vec<RootMove<S>>,
    /// How many of the first moves are reported.
    pub lines: usize,
    /// The most that a move missing from `moves` could be worth.
    unlisted_upper: Option<Value>,
    /// The value of a point, where the margin is to be proven and not only its sign.
    unit: Option<Value>,
    /// What the position is worth if both sides wait for ever.
    banked: Value,
}

impl<S> RootMoves<S> {
    pub fn new<G: Game<State = S>>(position: &RootPosition<G>, lines: usize) -> Self {
        let (game, state) = (&**position.game, position.state);
        let (listed, complete) = move_list::list(position, lines);
        let moves = listed.into_iter().map(|steps| {
            let next = after(game, state, &steps);
            let (lower, upper) = game.bounds(&next);
            let (lower, upper) =
                if game.player(&next) == game.player(state) { (lower, upper) } else { (-upper, -lower) };
            let (waiting, estimate) = (game.is_waiting(state, &steps), game.banked(state).min(upper).max(lower));
            let may_force = waiting;
            RootMove {
                steps,
                state: next,
                waiting,
                may_force,
                lower,
                upper,
                estimate,
                line: vec![],
                has_proven_pv: false,
            }
        });
        let moves: Vec<_> = moves.collect();
        let (lines, unlisted_upper) = (lines.clamp(1, moves.len()), (!complete).then(|| game.bounds(state).1));
        let mut root = Self { moves, lines, unlisted_upper, unit: game.value_per_point(), banked: game.banked(state) };
        (1..root.moves.len()).for_each(|index| root.promote_if(index, Self::beats));
        root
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
        let nothing_to_lose = self.unit.is_none() && holder.upper < 0 && challenger.upper >= 0;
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

    /// The moves to report, best first.
    fn reported(&self) -> Vec<&RootMove<S>> {
        let mut reported: Vec<_> = self.moves[..self.lines].iter().collect();
        reported.sort_by_key(|root_move| Reverse((root_move.lower > 0, root_move.rank())));
        // A move that is known to win comes before one that only seems to win by more.
        if let Some(winner) = self.moves.iter().find(|root_move| root_move.lower > 0).filter(|_| reported[0].lower <= 0)
        {
            reported.pop();
            reported.insert(0, winner);
        }
        reported
    }

    /// The position's outcome, and whether its margin is exact.
    pub fn proof(&self) -> Option<(Outcome, bool)> {
        let uppers = self.moves.iter().map(|root_move| root_move.upper).chain(self.unlisted_upper);
        let (lower, upper) = (self.reported()[0].lower, uppers.max().unwrap_or(Value::MAX));
        Outcome::between(lower, upper).map(|outcome| (outcome, self.unit.is_some() && lower == upper))
    }

    pub fn result<G: Game<State = S>>(&self, position: &RootPosition<G>, depth: u32, depth_limit: u32) -> RootResult {
        let candidates: Vec<_> =
            self.reported().into_iter().map(|root_move| self.candidate(position, root_move)).collect();
        let proven_depth = if self.is_finished() { candidates[0].pv.len() as u32 } else { 0 };
        RootResult {
            algorithm: "minimax",
            depth: depth.max(proven_depth.min(depth_limit)),
            proof: self.proof(),
            candidates,
        }
    }

    fn candidate<G: Game<State = S>>(&self, position: &RootPosition<G>, root_move: &RootMove<S>) -> Candidate {
        let (game, state) = (&**position.game, position.state);
        let mut pv = vec![root_move.steps.clone()];
        pv.extend(whole_moves(game, &root_move.state, &root_move.line));
        let margin = match self.unit {
            Some(unit) => f64::from(root_move.estimate) / f64::from(unit),
            None => expected_margin(game, &after_line(game, state, &pv), game.player(state)),
        };
        let score = match Outcome::between(root_move.lower, root_move.upper) {
            Some(outcome) if self.unit.is_some() => Score::proven(outcome, margin, root_move.lower == root_move.upper),
            outcome => inexact_score(outcome, margin, game.win_probability(state, root_move.estimate)),
        };
        Candidate { pv, score }
    }
}
