//! Carrying out the root's tasks, and finding the lines that go with their results.

use super::guessing::Scope;
use super::params::{INFINITY, POINT};
use super::replies::Paths;
use super::schedule::{Goal, Task, TaskResult};
use super::searcher::{Halt, Searcher};
use crate::games::{Game, Step, Steps, Value};

impl<G: Game> Searcher<'_, '_, G> {
    /// `start` is the position after the task's root move, and `name` that move's first step. None if the task is moot.
    pub fn perform(&mut self, task: &Task, start: &G::State, name: Step, stage: u64) -> Option<TaskResult> {
        self.begin(stage, task.until);
        let root = self.search.question.state;
        let result = match task.goal {
            Goal::Estimate { depth, to_beat, guess } => {
                self.estimate(start, name, depth, to_beat, guess).map(|value| {
                    let matters = to_beat.is_none_or(|to_beat| value > to_beat);
                    TaskResult::Value(value, if matters { self.stored_line(start, depth - 1) } else { vec![] })
                })
            }
            Goal::Test { threshold } => {
                let bound = self.test_child(root, start, threshold);
                bound.map(|bound| TaskResult::Value(bound, vec![]))
            }
            Goal::Trace { value } => {
                let mut line = vec![];
                let value = if self.game.player(start) == self.game.player(root) { value } else { -value };
                match self.trace(start.clone(), value, &mut line) {
                    Err(Halt::Moot) => Err(Halt::Moot),
                    _ => Ok(TaskResult::Value(value, line)),
                }
            }
        };
        match result {
            Ok(result) => Some(result),
            Err(Halt::OverBudget) => Some(TaskResult::OverBudget),
            Err(Halt::Moot) => None,
        }
    }

    /// The root move's value at `depth`, or an upper bound if it is no more than `to_beat`.
    fn estimate(
        &mut self,
        start: &G::State,
        name: Step,
        depth: u32,
        to_beat: Option<Value>,
        guess: Value,
    ) -> Result<Value, Halt> {
        let root = self.search.question.state;
        let paths = Paths::ROOT.after(self.game.player(root), name);
        let mut width = self.game.value_per_point().unwrap_or(POINT);
        let mut window = (guess - width, guess + width);
        if let Some(to_beat) = to_beat {
            let value = self.guess_child(root, start, Scope { depth, window: (to_beat, to_beat + 1), paths })?;
            if value <= to_beat {
                return Ok(value);
            }
            window = (to_beat, value + width);
        }
        let floor = to_beat.unwrap_or(-INFINITY);
        loop {
            let value = self.guess_child(root, start, Scope { depth, window, paths })?;
            width = (width * 3).min(INFINITY);
            if value <= window.0 && window.0 > floor {
                window.0 = (value - width).max(floor);
            } else if value >= window.1 && window.1 < INFINITY {
                window.1 = (value + width).min(INFINITY);
            } else {
                return Ok(value);
            }
        }
    }

    /// Follows the table's steps for up to `moves` whole moves.
    fn stored_line(&self, start: &G::State, mut moves: u32) -> Vec<Step> {
        let (mut state, mut line) = (start.clone(), vec![]);
        while moves > 0 && !self.is_settled(&state) {
            let Some(step) = self.stored_step(&state, false) else { break };
            let next = self.game.apply(&state, step);
            moves -= u32::from(self.game.player(&next) != self.game.player(&state));
            line.push(step);
            state = next;
        }
        line
    }

    /// Extends `line` with steps that are each proven to keep `value`, which is the mover's.
    fn trace(&mut self, mut state: G::State, mut value: Value, line: &mut Vec<Step>) -> Result<(), Halt> {
        'line: while !self.is_settled(&state) && line.len() < super::params::MAX_PLY as usize {
            let threshold = match self.game.value_per_point() {
                Some(_) => value,
                None if value < 0 => 1 - INFINITY,
                None => value.min(1),
            };
            for step in self.stored_step(&state, true).into_iter().chain(Steps::ranked(self.game, &state)) {
                let next = self.game.apply(&state, step);
                if self.test_child(&state, &next, threshold)? >= threshold {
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
        let (lower, upper) = self.game.bounds(state);
        lower >= upper
    }

    /// The table's step for a position, if it is one that the position has.
    fn stored_step(&self, state: &G::State, proven_first: bool) -> Option<Step> {
        let found = self.table.probe(self.key(state));
        let entry = if proven_first { found.proven.or(found.guessed) } else { found.guessed.or(found.proven) }?;
        Steps::ranked(self.game, state).contains(&entry.step).then_some(entry.step)
    }
}
