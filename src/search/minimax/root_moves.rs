//! The root's moves, with what is proven and what is estimated of each, kept best first.

use super::move_list;
use super::params::ROOT_FETCH;
use crate::games::{Bounds, Move, Step, Value};
use crate::search::moves::after;
use crate::search::root::Candidate;
use crate::search::table::Table;
use crate::search::{RootPosition, Score, Searchable};
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::HashMap;

pub(super) struct RootMove<S> {
    pub steps: Move,
    pub state: S,
    waiting: bool,
    /// Set for a waiting move until it is known whether it forces progress.
    may_force: bool,
    /// For the root's mover.
    pub bounds: Bounds,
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
    /// The value that a line of best play is to keep.
    pub fn proven_value<G: Searchable>(&self) -> Value {
        if G::urgency(self.bounds) < 0 { self.bounds.upper } else { self.bounds.lower }
    }

    /// Of two moves that seem equal, the one that brings the end nearer ranks higher.
    pub fn rank(&self) -> (Value, bool) {
        (self.estimate, !self.waiting)
    }
}

pub(super) struct RootMoves<G: Searchable> {
    pub moves: Vec<RootMove<G::State>>,
    /// How many of them have their positions at hand. Until all do, their order stays.
    fetched: usize,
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
    /// As in [`Searchable`], and so is the next.
    distances: Value,
    has_margins_in_wins: bool,
    /// Whether the distance to the end is being proven too.
    pub is_hastening: bool,
}

/// All that the game and the table prove of a position.
fn proven_bounds<G: Searchable>(game: &G, state: &G::State, table: &Table) -> Bounds {
    let stored = table.probe(game.key(state)).proven;
    stored.into_iter().fold(game.bounds(state), |bounds, entry| bounds.and(entry.bounds(game.banked(state))))
}

impl<G: Searchable> RootMoves<G> {
    pub fn new(position: &RootPosition<G>, lines: usize, table: &Table) -> Self {
        let (game, state) = (&**position.game, position.state);
        let (listed, complete) = move_list::list(position, lines);
        let most = game.of_best_move(proven_bounds(game, state, table)).upper;
        let moves: Vec<_> =
            listed.into_iter().map(|steps| Self::root_move(position, steps, None, most, table)).collect();
        let mut root = Self {
            fetched: if moves.iter().all(|each| game.is_at_hand(&each.state)) { moves.len() } else { 0 },
            lines: lines.clamp(1, moves.len()),
            moves,
            previous_best: None,
            unlisted_upper: (!complete).then_some(most),
            unit: game.value_per_point(),
            banked: game.banked(state),
            outcome_first: G::PROVES_OUTCOME_FIRST,
            distances: game.distances(),
            has_margins_in_wins: game.has_margins_in_wins(),
            is_hastening: false,
        };
        root.promote_proven();
        root
    }

    /// A move starts with all that the game and the table prove of it. The root can be worth at most `most`.
    fn root_move(
        position: &RootPosition<G>,
        steps: Move,
        fetched: Option<G::State>,
        most: Value,
        table: &Table,
    ) -> RootMove<G::State> {
        let (game, state) = (&**position.game, position.state);
        let next = fetched.unwrap_or_else(|| after(game, state, &steps));
        let (same_side, waiting) = (game.player(&next) == game.player(state), game.is_waiting(state, &steps));
        let proven = proven_bounds(game, &next, table).negated_unless(same_side);
        let bounds = Bounds { upper: proven.clamp(most), ..proven };
        RootMove {
            waiting,
            may_force: waiting,
            has_new_proof: bounds != game.bounds(&next).negated_unless(same_side),
            steps,
            state: next,
            bounds,
            estimate: Self::within(bounds, game.banked(state), game.distances()),
            is_searched: false,
            playout_margin: OnceCell::new(),
            line: vec![],
            has_proven_pv: false,
        }
    }

    /// The place of the next moves whose positions are to be fetched, and those positions.
    pub fn unfetched(&self) -> (usize, Vec<G::State>) {
        (self.fetched, self.moves[self.fetched..].iter().take(ROOT_FETCH).map(|each| each.state.clone()).collect())
    }

    /// Takes in those positions, unless another thread was quicker.
    pub fn take_fetched(&mut self, first: usize, states: Vec<G::State>, position: &RootPosition<G>, table: &Table) {
        if first == self.fetched && first < self.moves.len() {
            let most = position.game.of_best_move(proven_bounds(&**position.game, position.state, table)).upper;
            self.fetched += states.len();
            for (each, state) in self.moves[first..].iter_mut().zip(states) {
                *each = Self::root_move(position, each.steps.clone(), Some(state), most, table);
            }
            self.promote_proven();
        }
    }

    /// Lets go of nearly all the positions, for a search that will not go on.
    pub fn release(&mut self) {
        self.moves.truncate(1);
        (self.fetched, self.lines, self.unlisted_upper) = (1, 1, Some(Value::MAX));
    }

    fn promote_proven(&mut self) {
        if self.fetched == self.moves.len() {
            (1..self.moves.len()).for_each(|index| self.promote_if(index, Self::beats));
        }
    }

    /// An estimate as far as the bounds allow it. Once a win or a loss is certain, only its proven distance counts.
    fn within(bounds: Bounds, estimate: Value, distances: Value) -> Value {
        let (proven, is_certain) = (G::urgency(bounds), bounds.lower / distances == bounds.upper / distances);
        if proven != 0 && is_certain { proven } else { bounds.clamp(estimate) }
    }

    pub fn set_estimate(&mut self, index: usize, value: Value, line: Vec<Step>) {
        let root_move = &mut self.moves[index];
        (root_move.estimate, root_move.is_searched) = (Self::within(root_move.bounds, value, self.distances), true);
        if !root_move.has_proven_pv {
            root_move.line = line;
        }
    }

    /// Puts the moves of `best` first, with their margins as estimates, unless others are proven better.
    pub fn start_from(&mut self, position: &RootPosition<G>, best: &[Candidate]) {
        let (game, mut ranks) = (&**position.game, HashMap::new());
        let name = |state: &G::State| (game.key(state), game.banked(state));
        for (rank, candidate) in best.iter().enumerate().rev() {
            ranks.insert(name(&after(game, position.state, &candidate.pv[0])), rank);
        }
        self.moves.sort_by_cached_key(|root_move| ranks.get(&name(&root_move.state)).copied().unwrap_or(best.len()));
        for root_move in &mut self.moves {
            let rank = ranks.get(&name(&root_move.state)).copied().unwrap_or(best.len() - 1);
            let Score { margin, win_probability, .. } = best[rank].score;
            let lead = if self.has_margins_in_wins { 2.0 * win_probability - 1.0 } else { margin };
            let estimate = lead * f64::from(self.unit.unwrap_or(1));
            root_move.estimate = Self::within(root_move.bounds, estimate as Value, self.distances);
        }
        self.promote_proven();
        self.outcome_first = true;
    }

    /// As much of a value as is to be proven.
    fn provable_part(&self, value: Value) -> Value {
        if self.unit.is_some() { value / self.grain() } else { value.signum() }
    }

    fn grain(&self) -> Value {
        if self.is_hastening { 1 } else { self.distances }
    }

    /// The least value whose provable part is this.
    fn least_with(&self, part: Value) -> Value {
        if part >= 0 { part * self.grain() } else { (part - 1) * self.grain() + 1 }
    }

    /// Whether an estimate is that of a whole win or loss in so many moves. A test for just that has a bounded depth,
    /// so it also ends where positions can repeat.
    pub fn is_mate(&self, estimate: Value) -> bool {
        G::COUNTS_DISTANCE && self.unit.is_some_and(|unit| estimate.abs() >= unit)
    }

    pub fn is_solved(&self, index: usize) -> bool {
        self.provable_part(self.moves[index].bounds.lower) >= self.provable_part(self.moves[index].bounds.upper)
    }

    /// 1 if `challenger` displaces `holder` by being as good, else 0.
    fn tie_break(challenger: &RootMove<G::State>, holder: &RootMove<G::State>) -> Value {
        Value::from(holder.waiting && !challenger.waiting)
    }

    /// Whether `challenger` is proven to be the better choice.
    fn beats(&self, challenger: &RootMove<G::State>, holder: &RootMove<G::State>) -> bool {
        let nothing_to_lose =
            (self.unit.is_none() || self.outcome_first) && holder.bounds.upper < 0 && challenger.bounds.upper >= 0;
        let [ours, theirs] = [challenger, holder].map(|each| each.bounds.map(|value| value / self.distances));
        let is_more_urgent =
            ours == theirs && ours.is_solved() && G::urgency(challenger.bounds) > G::urgency(holder.bounds);
        nothing_to_lose
            || is_more_urgent
            || self.provable_part(challenger.bounds.lower) + Self::tie_break(challenger, holder)
                > self.provable_part(holder.bounds.upper)
    }

    /// Moves a move in front of the first reported one that it is `better` than.
    fn promote_if(&mut self, index: usize, better: impl Fn(&Self, &RootMove<G::State>, &RootMove<G::State>) -> bool) {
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
            tested.bounds.lower = tested.bounds.lower.max(bound);
        } else {
            tested.bounds.upper = tested.bounds.upper.min(bound);
        }
        debug_assert!(tested.bounds.lower <= tested.bounds.upper, "proven bounds never cross");
        tested.estimate = Self::within(tested.bounds, tested.estimate, self.distances);
        if bound >= threshold {
            self.promote_if(index, Self::beats);
        } else if index < self.lines {
            (index + 1..self.moves.len()).for_each(|later| self.promote_if(later, Self::beats));
        } else if G::urgency(self.moves[index].bounds) < 0 {
            self.promote_if(index, Self::beats);
        }
    }

    /// The next move and threshold to test on the way to solving the reported moves and ruling out the others.
    pub fn test_for_solution(&self) -> Option<(usize, Value)> {
        if let Some(test) = self.outcome_first.then(|| self.test_for_outcomes()).flatten() {
            return Some(test);
        }
        if let Some(test) = self.has_margins_in_wins.then(|| self.test_for_mate()).flatten() {
            return Some(test);
        }
        if let Some(index) = (0..self.lines).find(|&index| !self.is_solved(index)) {
            let RootMove { bounds: Bounds { lower, upper }, estimate, .. } = self.moves[index];
            if self.is_mate(estimate) && self.has_margins_in_wins {
                let [expected, more] = [self.provable_part(estimate), self.provable_part(lower) + 1];
                return Some((index, self.least_with(expected.max(more))));
            }
            if self.is_mate(estimate) {
                return Some((index, estimate.max(lower + 1)));
            }
            let guess = self.unit.map_or(1, |unit| (estimate + unit / 2).div_euclid(unit) * unit);
            return Some((index, guess.min(upper).max(self.least_with(self.provable_part(lower) + 1))));
        }
        let last = &self.moves[self.lines - 1];
        (self.lines..self.moves.len()).find_map(|index| {
            let threshold = self.provable_part(last.bounds.lower) + 1 - Self::tie_break(&self.moves[index], last);
            let open = self.provable_part(self.moves[index].bounds.upper) >= threshold
                && self.provable_part(self.moves[index].bounds.lower) < threshold;
            let RootMove { bounds, estimate, .. } = self.moves[index];
            let by_mate = (estimate < 0 && self.is_mate(estimate) && !self.has_margins_in_wins)
                .then_some(estimate.max(bounds.lower) + 1);
            open.then(|| (index, self.least_with(threshold).min(by_mate.unwrap_or(Value::MAX))))
        })
    }

    /// The next test for a whole win or loss that is expected and not proven. The margin takes far longer, and can wait.
    fn test_for_mate(&self) -> Option<(usize, Value)> {
        let count =
            if self.moves[0].estimate < 0 && self.is_mate(self.moves[0].estimate) { usize::MAX } else { self.lines };
        let mut expected = self.moves.iter().take(count).enumerate().filter(|(_, each)| self.is_mate(each.estimate));
        expected.find_map(|(index, &RootMove { bounds, estimate, .. })| match estimate > 0 {
            true => (!self.is_mate(bounds.lower.max(0))).then_some((index, estimate)),
            false => (!self.is_mate(bounds.upper.min(0))).then_some((index, estimate.max(bounds.lower) + 1)),
        })
    }

    /// Where the best move waits but its value needs progress: the next move to test for forcing that progress. Other
    /// moves of the same value could be played in a circle for ever.
    pub fn test_for_progress(&self) -> Option<(usize, Value)> {
        let best = self.reported()[0];
        let value = self.provable_part(best.bounds.lower);
        let untested = self.moves.iter().position(|root_move| root_move.may_force && root_move.bounds.upper >= value);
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
        let best_lower = self.moves.iter().map(|root_move| root_move.bounds.lower).max()?;
        let may_reach = |threshold: Value| {
            let index =
                self.moves.iter().position(|root_move| best_lower < threshold && root_move.bounds.upper >= threshold);
            index.map(|index| (index, threshold))
        };
        let of_line = |(index, each): (usize, &RootMove<G::State>)| {
            [1, 0]
                .into_iter()
                .find(|&threshold| each.bounds.lower < threshold && each.bounds.upper >= threshold)
                .map(|threshold| (index, threshold))
        };
        may_reach(1).or_else(|| may_reach(0)).or_else(|| self.moves[..self.lines].iter().enumerate().find_map(of_line))
    }

    /// The next test on the way to proving the outcome that the estimate expects.
    pub fn test_for_outcome(&self) -> Option<(usize, Value)> {
        let best = &self.moves[0];
        if best.estimate > 0 {
            return (best.bounds.lower <= 0).then_some((0, 1));
        }
        let may_be_lost =
            self.unlisted_upper.is_none() && self.moves.iter().all(|root_move| root_move.bounds.lower < 0);
        self.moves.iter().position(|root_move| may_be_lost && root_move.bounds.upper >= 0).map(|index| (index, 0))
    }

    /// Whether the reported moves are solved, and no other can be better.
    pub fn is_finished(&self) -> bool {
        let last = self.provable_part(self.moves[self.lines - 1].bounds.lower);
        self.test_for_solution().is_none() && self.unlisted_upper.is_none_or(|upper| self.provable_part(upper) <= last)
    }

    /// Whether it is finished, and what it has proven settles the game.
    pub fn is_solution(&self, game: &G) -> bool {
        let is_settled = |each: &RootMove<G::State>| game.ranking(game.narrow(each.bounds)).is_solved();
        (self.is_hastening || self.is_finished()) && self.moves[..self.lines].iter().all(is_settled)
    }

    /// The moves of which more is proven than at the last call.
    pub fn take_new_proofs(&mut self, game: &G) -> Vec<(Move, Bounds<i16>)> {
        let new = self.moves.iter_mut().filter_map(|each| std::mem::take(&mut each.has_new_proof).then_some(&*each));
        new.map(|each| (each.steps.clone(), game.narrow(each.bounds))).collect()
    }

    /// The most that any move can be worth.
    pub fn upper(&self, game: &G) -> i16 {
        let upper = self.moves.iter().map(|root_move| root_move.bounds.upper).chain(self.unlisted_upper).max();
        game.narrow((0, upper.unwrap_or(Value::MAX)).into()).upper
    }
}
