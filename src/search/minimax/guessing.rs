//! The search to a depth: principal-variation search that spends less on steps that look poor. Its values are guesses,
//! and never feed a proof.

use super::params::*;
use super::replies::Paths;
use super::searcher::{DONE, Halt, PUT_OFF, Searcher, cutoff, seen_across};
use crate::games::{Game, Step, Successor, Value};
use crate::search::table::{Entry, UNBOUNDED};
use std::cmp::Reverse;

/// How a position is to be searched.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    /// In whole moves.
    pub depth: u32,
    pub window: (Value, Value),
    pub paths: Paths,
}

impl<G: Game> Searcher<'_, '_, G> {
    /// Searches `child` for the player to move in `parent`. The result may lie outside the window, as a bound.
    #[inline]
    pub fn guess_child(&mut self, parent: &G::State, child: &G::State, scope: Scope) -> Result<Value, Halt> {
        self.count(1)?;
        let same_side = self.game.player(child) == self.game.player(parent);
        let (depth, window) = (scope.depth.saturating_sub(u32::from(!same_side)), seen_across(scope.window, same_side));
        let (lower, upper) = self.game.bounds(child);
        let value = match cutoff((lower, upper), window) {
            Some(value) => value,
            None if depth == 0 => self.game.evaluate(child),
            None => self.guess(child, Scope { depth, window, ..scope })?,
        };
        Ok(value.min(upper).max(lower) * if same_side { 1 } else { -1 })
    }

    fn guess(&mut self, state: &G::State, scope: Scope) -> Result<Value, Halt> {
        let (key, banked) = (self.key(state), self.game.banked(state));
        let found = self.table.probe(key);
        self.worker.hits += u64::from(found.proven.is_some() || found.guessed.is_some());
        let bounds = |entry: Entry| (entry.lower + banked, entry.upper + banked);
        let (lower, upper) = found.proven.map_or((-UNBOUNDED, UNBOUNDED), bounds);
        let guessed = found.guessed.filter(|entry| entry.depth >= scope.depth);
        if let Some(value) = cutoff((lower, upper), scope.window).or_else(|| cutoff(bounds(guessed?), scope.window)) {
            return Ok(value.min(upper).max(lower));
        }
        let reply = self.replies.get(scope.paths, self.game.player(state));
        let hint = found.guessed.or(found.proven).map(|entry| entry.step);

        let first = self.children.len();
        self.ply += 1;
        let (value, step) = self.guess_children(state, first, hint.or(reply), scope)?;
        self.ply -= 1;
        self.children.truncate(first);

        let value = value.min(upper).max(lower);
        if value > scope.window.0 {
            self.replies.set(scope.paths, self.game.player(state), step);
        }
        let step = if value > scope.window.0 { step } else { hint.unwrap_or(step) };
        let entry = Entry { lower: value, upper: value, step, depth: scope.depth, work: 1 + 2 * scope.depth };
        self.store(key, scope.window, banked, entry);
        Ok(value)
    }

    /// The steps to look at, the hinted one first.
    #[inline]
    fn ranked_steps(&mut self, state: &G::State, hint: Option<Step>) -> arrayvec::ArrayVec<Step, { Step::LIMIT }> {
        self.steps.0.clear();
        self.game.steps(state, &mut self.steps);
        self.steps.0.sort_unstable_by_key(|&(step, priority)| (Some(step) != hint, Reverse(priority), step));
        self.steps.0.iter().take(self.game.breadth(state).max(1)).map(|&(step, _)| step).collect()
    }

    #[inline]
    fn guess_children(
        &mut self,
        state: &G::State,
        first: usize,
        hint: Option<Step>,
        mut scope: Scope,
    ) -> Result<(Value, Step), Halt> {
        let (game, steps, mut best) = (self.game, self.ranked_steps(state, hint), (-INFINITY, Step(0)));
        let (depth, beta) = (scope.depth, scope.window.1);
        // Near the leaves, and for a hinted step, a cut-off is too likely to be worth preparing the others.
        let lazy = if depth < EVALUATE_FROM { steps.len() } else { usize::from(Some(steps[0]) == hint) };
        for (rank, &step) in steps[..lazy].iter().enumerate() {
            let value = self.guess_ranked(state, &game.apply(state, step), step, scope, rank, 0)?;
            if value > best.0 {
                (best, scope.window.0) = ((value, step), scope.window.0.max(value));
            }
            if value >= beta {
                return Ok(best);
            }
        }
        let static_value =
            |child: &G::State| game.evaluate(child) * if game.player(child) == game.player(state) { 1 } else { -1 };
        self.children.extend(steps[lazy..].iter().map(|&step| Successor::new(game, state, step, static_value)));
        self.count(steps.len() - lazy)?;
        let (busy, mut rank) = (self.search.busy.as_ref(), lazy);
        let top = self.children[first..].iter().map(|child| child.order_score).max().unwrap_or(0);
        while let Some(index) = self.next_child(first) {
            let child = self.children[index].clone();
            let mark = busy.filter(|_| rank > 0).map(|busy| busy.enter(child.key, child.order_score == PUT_OFF));
            if let Some(None) = mark {
                self.children[index].order_score = PUT_OFF;
                continue;
            }
            self.children[index].order_score = DONE;
            let behind = if child.order_score == PUT_OFF { 0 } else { top - child.order_score };
            let value = self.guess_ranked(state, &child.state, child.step, scope, rank, behind)?;
            if value > best.0 {
                (best, scope.window.0) = ((value, child.step), scope.window.0.max(value));
            }
            if value >= beta {
                break;
            }
            rank += 1;
        }
        Ok(best)
    }

    /// Searches the child that comes at `rank` in the order. Later ones must first pass a cheaper test.
    #[inline]
    fn guess_ranked(
        &mut self,
        state: &G::State,
        child: &G::State,
        step: Step,
        scope: Scope,
        rank: usize,
        behind: Value,
    ) -> Result<Value, Halt> {
        let scope @ Scope { depth, window: (alpha, beta), .. } =
            Scope { paths: scope.paths.after(self.game.player(state), step), ..scope };
        if rank > 0 && depth > 1 {
            let reduction =
                reduction(depth, rank as u32, (behind / self.game.value_per_point().unwrap_or(POINT)) as u32);
            if reduction > 0 || beta > alpha + 1 {
                let value = self.guess_child(
                    state,
                    child,
                    Scope { depth: depth - reduction, window: (alpha, alpha + 1), ..scope },
                )?;
                if value <= alpha || (value >= beta && reduction == 0) {
                    return Ok(value);
                }
            }
        }
        self.guess_child(state, child, scope)
    }
}
