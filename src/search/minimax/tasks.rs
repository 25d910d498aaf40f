//! Carrying out the root's tasks, and finding the lines that go with their results.

use super::alpha_beta::Frame;
use super::continuations::PathHashes;
use super::params::{INFINITY, POINT};
use super::schedule::{Goal, Task, TaskResult};
use super::searcher::{Halt, Searcher};
use super::solver::Horizon;
use crate::games::{Step, Value};
use crate::search::{Need, Searchable};

impl<G: Searchable> Searcher<'_, '_, G> {
    /// `start` is the position after the task's root move, and `first_step` that move's first step. None if the task was aborted.
    pub fn perform(&mut self, task: &Task, start: &G::State, first_step: Step, task_number: u64) -> Option<TaskResult> {
        self.begin(task_number, task.until);
        let root = self.search.position.state;
        let result = match task.goal {
            Goal::Estimate { depth, alpha, previous } => {
                self.estimate(start, first_step, depth, alpha, previous).map(|value| {
                    let matters = alpha.is_none_or(|alpha| value > alpha);
                    TaskResult::Value(value, if matters { self.table_pv(start, depth - 1) } else { vec![] })
                })
            }
            Goal::Test { threshold } => self.test(start, threshold).map(|bound| TaskResult::Value(bound, vec![])),
            Goal::ForceProgress { threshold } => {
                let bound = self.solve_child(root, &self.game.hurried(start), threshold);
                bound.map(|bound| TaskResult::Value(bound, vec![]))
            }
            Goal::ExtractPv { value } => {
                let mut line = vec![];
                let value = if self.game.player(start) == self.game.player(root) { value } else { -value };
                match self.extract_pv(start.clone(), value, &mut line) {
                    Err(Halt::Aborted) => Err(Halt::Aborted),
                    _ => Ok(TaskResult::Value(value, line)),
                }
            }
        };
        match result {
            Ok(result) => Some(result),
            Err(Halt::OverBudget) => Some(TaskResult::OverBudget),
            Err(Halt::Aborted) => None,
            Err(Halt::Overtaken) => unreachable!("the split point takes it"),
        }
    }

    /// A bound on a root move, as from [`Searcher::solve_child`]. Where a slower win can have a larger margin, the
    /// threshold does not limit the depth. So a win is first looked for within the distance that the threshold names.
    fn test(&mut self, start: &G::State, threshold: Value) -> Result<Value, Halt> {
        let (game, root) = (self.game, self.search.position.state);
        let (is_own, mover) = (threshold > 0, game.player(root));
        let wanted = if is_own { threshold } else { 1 - threshold };
        if game.has_margins_in_wins() && game.is_mate(wanted) && wanted % game.distances() != 0 {
            let plies = (game.distances() - 1 - wanted % game.distances()) as u32;
            self.horizon = Some(Horizon { plies, winner: if is_own { mover } else { mover.opponent() }, cuts: 0 });
            let bound = self.solve_child(root, start, threshold);
            let is_whole = self.horizon.take().is_some_and(|horizon| horizon.cuts == 0);
            if bound.as_ref().map_or(true, |&bound| is_whole || (bound >= threshold) == is_own) {
                return bound;
            }
        }
        self.solve_child(root, start, threshold)
    }

    /// The root move's value at `depth` by aspiration windows, or an upper bound if it is no more than `alpha`.
    fn estimate(
        &mut self,
        start: &G::State,
        first_step: Step,
        depth: u32,
        alpha: Option<Value>,
        previous: Value,
    ) -> Result<Value, Halt> {
        let root = self.search.position.state;
        let paths = PathHashes::ROOT.after(self.game.player(root), first_step);
        let mut delta = self.game.value_per_point().unwrap_or(POINT) / G::DEEPENING.windows_per_point;
        let mut window = ((previous - delta).max(-INFINITY), (previous + delta).min(INFINITY));
        let mut gain = None;
        if let Some(alpha) = alpha {
            let value = self.search_child(root, start, None, Frame { depth, window: (alpha, alpha + 1), paths })?;
            if value <= alpha {
                return Ok(value);
            }
            (window, gain) = ((alpha, (value + delta).min(INFINITY)), Some(value));
        }
        let floor = alpha.unwrap_or(-INFINITY);
        loop {
            let value = match self.search_child(root, start, None, Frame { depth, window, paths }) {
                Err(Halt::Aborted) if G::DEEPENING.is_thrifty => return gain.ok_or(Halt::Aborted),
                value => value?,
            };
            delta = (delta * 3).min(INFINITY);
            if value <= window.0 && window.0 > floor {
                window.0 = (value - delta).max(floor);
            } else if value >= window.1 && window.1 < INFINITY {
                window.1 = (value + delta).min(INFINITY);
            } else {
                return Ok(value);
            }
        }
    }

    /// Follows the table's steps for up to `moves` whole moves.
    fn table_pv(&self, start: &G::State, mut moves: u32) -> Vec<Step> {
        let (mut state, mut line) = (start.clone(), vec![]);
        while moves > 0 && !self.is_settled(&state) && self.game.is_at_hand(&state) {
            let Some(step) = self.table_step(&state, false) else { break };
            let next = self.game.apply(&state, step);
            moves -= u32::from(self.game.ends_move(&next, self.game.player(&state)));
            line.push(step);
            state = next;
        }
        line
    }

    /// Extends `line` with steps that are each proven to keep `value`, which is the mover's.
    fn extract_pv(&mut self, mut state: G::State, mut value: Value, line: &mut Vec<Step>) -> Result<(), Halt> {
        'line: while !self.is_settled(&state) && line.len() < super::params::MAX_PLY as usize {
            state = self.fetch(&state, Need::Proof)?.unwrap_or(state);
            value = value.signum() * self.needed(&state, value.abs());
            let threshold = match self.game.value_per_point() {
                // A loss is known to come within so many moves, but it may come sooner.
                Some(_) if value < 0 && G::COUNTS_DISTANCE => 1 - INFINITY,
                Some(_) => value,
                None if value < 0 => 1 - INFINITY,
                None => value.min(1),
            };
            for step in self.table_step(&state, true).into_iter().chain(self.game.ranked_steps(&state)) {
                let next = self.game.apply(&state, step);
                // Whoever needs progress must make it before the line is cut short. The other must not rely on that cut.
                let tested = if value > self.game.banked(&state) { &next } else { &self.game.as_root(next.clone()) };
                if self.solve_child(&state, tested, threshold)? >= threshold {
                    value = if self.game.player(&next) == self.game.player(&state) { value } else { -value };
                    line.push(step);
                    state = next;
                    continue 'line;
                }
            }
            break;
        }
        Ok(())
    }

    fn is_settled(&self, state: &G::State) -> bool {
        self.game.bounds(state).is_solved()
    }

    /// The table's step for a position, if it is one that the position has.
    fn table_step(&self, state: &G::State, proven_first: bool) -> Option<Step> {
        let found = self.table.probe(self.game.key(state));
        let entry = if proven_first { found.proven.or(found.heuristic) } else { found.heuristic.or(found.proven) }?;
        self.game.ranked_steps(state).contains(&entry.step).then_some(entry.step)
    }
}
