//! Depth-limited alpha-beta: principal variation search with late move reductions. Its values are estimates, and never
//! feed a proof.

use super::continuations::PathHashes;
use super::params::*;
use super::searcher::{DEFERRED, Halt, Searcher};
use crate::games::{Bounds, Step, Value};
use crate::search::table::{Entry, UNBOUNDED};
use crate::search::{LookAhead, Need, Searchable};
use std::cmp::Reverse;

/// The arguments of one node's search.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// In whole moves.
    pub depth: u32,
    pub window: (Value, Value),
    pub paths: PathHashes,
}

impl<G: Searchable> Searcher<'_, '_, G> {
    /// Searches `child` for the player to move in `parent`. The result may lie outside the window, as a bound.
    /// `key` is the child's key, if the caller has it.
    #[inline]
    pub fn search_child(
        &mut self,
        parent: &G::State,
        child: &G::State,
        key: Option<u64>,
        frame: Frame,
    ) -> Result<Value, Halt> {
        self.count(1)?;
        let same_side = self.game.player(child) == self.game.player(parent);
        let is_extended =
            G::DEEPENING.extends_forced_moves && self.ply < MAX_EXTENDED_PLY && self.game.legal_move_count(child) == 1;
        let ends_move = self.game.ends_move(child, self.game.player(parent));
        let depth = frame.depth.saturating_sub((ends_move && !is_extended).into());
        let window = if same_side { frame.window } else { (-frame.window.1, -frame.window.0) };
        let bounds = self.game.bounds(child);
        let value = match bounds.cutoff(window) {
            Some(value) => value,
            None if depth == 0 => self.game.evaluate(child),
            None => {
                self.alpha_beta(child, key.unwrap_or_else(|| self.game.key(child)), Frame { depth, window, ..frame })?
            }
        };
        Ok(bounds.clamp(value) * if same_side { 1 } else { -1 })
    }

    fn alpha_beta(&mut self, state: &G::State, key: u64, frame: Frame) -> Result<Value, Halt> {
        debug_assert!(frame.depth > 0 && frame.window.0 < frame.window.1);
        let (banked, found) = (self.game.banked(state), self.table.probe(key));
        self.worker.hits += u64::from(found.proven.is_some() || found.heuristic.is_some());
        let proven = found.proven.map_or(Bounds::from((-UNBOUNDED, UNBOUNDED)), |entry| entry.bounds(banked));
        let heuristic = found.heuristic.filter(|entry| entry.depth >= frame.depth);
        if let Some(value) = proven.cutoff(frame.window).or_else(|| heuristic?.bounds(banked).cutoff(frame.window)) {
            return Ok(proven.clamp(value));
        }
        let hint = found.heuristic.or(found.proven).map(|entry| entry.step);
        let most_nodes = self.worker.nodes_allowed();
        let look_ahead = LookAhead { depth: frame.depth, window: frame.window, hint, most_nodes };
        let sighting = self.wait_for(|game, keep_going| game.look_ahead(state, look_ahead, keep_going))?;
        if sighting.nodes > 0 {
            self.count(sighting.nodes as usize)?;
        }
        let (value, step) = match sighting.best {
            Some(best) => best,
            None => self.search_here(state, hint, frame)?,
        };

        let value = proven.clamp(value);
        if value > frame.window.0 {
            self.game.note_best(state, step, frame.depth);
            self.continuations.set(frame.paths, self.game.player(state), step);
        }
        let step = if value > frame.window.0 { step } else { hint.unwrap_or(step) };
        let entry = Entry { lower: value, upper: value, step, depth: frame.depth, work: 1 + 2 * frame.depth };
        if !(G::DEEPENING.is_thrifty && found.heuristic.is_some_and(|old| old.depth > frame.depth + 1)) {
            self.store(key, frame.window, banked, entry);
        }
        Ok(value)
    }

    /// The position's value and its best step, from its children.
    #[inline]
    fn search_here(&mut self, state: &G::State, hint: Option<Step>, frame: Frame) -> Result<(Value, Step), Halt> {
        let (game, first) = (self.game, self.children.len());
        let continuation = self.continuations.get(frame.paths, game.player(state));
        let hint = hint.or(continuation.filter(|_| G::DEEPENING.follows_continuations));
        // Only mates count their distance here. Otherwise a reduced search would beat a full one of equal worth.
        let needed = |value| if game.is_mate(value) { self.needed(state, value) } else { value };
        let window = (needed(frame.window.0 + 1) - 1, needed(frame.window.1));
        self.ply += 1;
        let (value, step) = self.search_children(state, first, hint, Frame { window, ..frame })?;
        self.ply -= 1;
        self.children.truncate(first);
        Ok((if game.is_mate(value) { self.further(state, value) } else { value }, step))
    }

    /// The steps to look at, the one from the table or the continuations first.
    #[inline]
    fn ranked_steps(&mut self, state: &G::State, hint: Option<Step>) -> arrayvec::ArrayVec<Step, { Step::LIMIT }> {
        self.steps.0.clear();
        self.game.order(state, &mut self.steps);
        self.steps.0.sort_unstable_by_key(|&(step, priority)| (Some(step) != hint, Reverse(priority), step));
        self.steps.0.iter().take(self.game.breadth(state).max(1)).map(|&(step, _)| step).collect()
    }

    #[inline]
    fn search_children(
        &mut self,
        state: &G::State,
        first: usize,
        hint: Option<Step>,
        mut frame: Frame,
    ) -> Result<(Value, Step), Halt> {
        let (game, steps, mut best) = (self.game, self.ranked_steps(state, hint), (-INFINITY, Step(0)));
        let (depth, beta) = (frame.depth, frame.window.1);
        // Near the leaves, and for a hinted step, a cut-off is too likely to be worth preparing the others.
        let lazy = match depth {
            _ if depth < G::DEEPENING.eval_ordering_depth => steps.len(),
            _ => usize::from(Some(steps[0]) == hint || (depth == 1 && game.evaluate(state) >= beta)),
        };
        for (rank, &step) in steps[..lazy].iter().enumerate() {
            let mut child = game.apply(state, step);
            self.wait_for(|game, keep_going| game.fetch(&mut [&mut child], Need::Evaluation, keep_going))?;
            let value = self.search_with_reductions(state, (&child, None), step, frame, rank, 0)?;
            if value > best.0 {
                (best, frame.window.0) = ((value, step), frame.window.0.max(value));
            }
            if value >= beta {
                return Ok(best);
            }
        }
        let fetched = self.fetch(state, Need::Evaluation)?;
        let state = fetched.as_ref().unwrap_or(state);
        let static_value =
            |child: &G::State| game.evaluate(child) * if game.player(child) == game.player(state) { 1 } else { -1 };
        self.children.extend(steps[lazy..].iter().map(|&step| game.successor(state, step, static_value)));
        self.count(steps.len() - lazy)?;
        let (in_progress, mut rank) = (self.search.in_progress.as_ref(), lazy);
        let top = self.children[first..].iter().map(|child| child.order_score).max().unwrap_or(0);
        while let Some((child, _claim)) = self.pick_child(first, in_progress.filter(|_| rank > 0), true) {
            let behind = if child.order_score == DEFERRED { 0 } else { top - child.order_score };
            let value =
                self.search_with_reductions(state, (&child.state, Some(child.key)), child.step, frame, rank, behind)?;
            if value > best.0 {
                (best, frame.window.0) = ((value, child.step), frame.window.0.max(value));
            }
            if value >= beta {
                break;
            }
            rank += 1;
        }
        Ok(best)
    }

    /// Searches the child that comes at `rank` in the order. Later ones first get a reduced search with a null window.
    #[inline]
    fn search_with_reductions(
        &mut self,
        state: &G::State,
        (child, key): (&G::State, Option<u64>),
        step: Step,
        frame: Frame,
        rank: usize,
        behind: Value,
    ) -> Result<Value, Halt> {
        let frame @ Frame { depth, window: (alpha, beta), .. } =
            Frame { paths: frame.paths.after(self.game.player(state), step), ..frame };
        if rank > 0 && depth > 1 {
            let points_behind = (behind / self.game.value_per_point().unwrap_or(POINT)) as u32;
            let reduction = (G::DEEPENING.reduction)(depth, rank as u32, points_behind);
            if reduction > 0 || beta > alpha + 1 {
                let value = self.search_child(
                    state,
                    child,
                    key,
                    Frame { depth: depth - reduction, window: (alpha, alpha + 1), ..frame },
                )?;
                if value <= alpha || (value >= beta && reduction == 0) {
                    return Ok(value);
                }
            }
        }
        self.search_child(state, child, key, frame)
    }
}
