//! The solver: a null-window search to the end of the game. It evaluates no leaf, skips no step and reads
//! only proven entries, so its bounds are proofs.

use super::params::*;
use super::searcher::{HASH_STEP, Halt, SEARCHED, Searcher, SplitPoint};
use crate::games::{Bounds, Player, Step, Successor, Value};
use crate::search::table::{Entry, PROVEN, UNBOUNDED};
use crate::search::{Need, Searchable};

/// How far a search for one player's win goes. Beyond it the win is taken to fail, so only success is then a proof.
#[derive(Clone, Copy)]
pub(super) struct Horizon {
    pub plies: u32,
    pub winner: Player,
    /// How often it has been reached.
    pub cuts: u64,
}

impl<G: Searchable> Searcher<'_, '_, G> {
    /// For the mover in `parent`: a lower bound on `child` that reaches `threshold`, or an upper bound below it.
    pub fn solve_child(&mut self, parent: &G::State, child: &G::State, threshold: Value) -> Result<Value, Halt> {
        self.count(1)?;
        let same_side = self.game.player(child) == self.game.player(parent);
        self.solve_for_parent(child, self.game.key(child), self.game.bounds(child), same_side, threshold)
    }

    #[inline(always)]
    fn solve_for_parent(
        &mut self,
        child: &G::State,
        key: u64,
        bounds: Bounds,
        same_side: bool,
        threshold: Value,
    ) -> Result<Value, Halt> {
        let value = self.solve(child, key, bounds, if same_side { threshold } else { 1 - threshold })?;
        Ok(if same_side { value } else { -value })
    }

    fn solve(&mut self, state: &G::State, key: u64, mut bounds: Bounds, threshold: Value) -> Result<Value, Halt> {
        let (window, banked, found) = ((threshold - 1, threshold), self.game.banked(state), self.table.probe(key));
        if let Some(entry) = found.proven {
            self.worker.hits += 1;
            bounds = bounds.and(entry.bounds(banked));
        }
        if let Some(value) = bounds.cutoff(window) {
            return Ok(value);
        }
        let before = self.horizon.filter(|_| G::COUNTS_DISTANCE);
        if let Some(horizon @ Horizon { plies, winner, cuts }) = before
            && self.ply >= plies
        {
            self.horizon = Some(Horizon { cuts: cuts + 1, ..horizon });
            return Ok(threshold - Value::from(self.game.player(state) == winner));
        }
        let hash_step = found.proven.filter(|entry| entry.lower > -UNBOUNDED).map(|entry| entry.step);
        let hash_step = hash_step.or(found.heuristic.filter(|_| !G::ORDERS_STEPS).map(|entry| entry.step));

        if let Some(value) = self.game.shortcut(state, threshold) {
            return Ok(bounds.clamp(value));
        }
        let fetched = self.fetch(state, Need::Proof)?;
        let state = fetched.as_ref().unwrap_or(state);
        let (first, work) = (self.children.len(), self.game.difficulty(state).unwrap_or(USUAL_WORK));
        let prefetch = |key| self.table.prefetch(key);
        if !self.game.successors(state, &mut self.children, prefetch) {
            self.steps.clear();
            self.game.order(state, &mut self.steps);
            let successor = |&(step, priority): &(Step, i16)| self.game.successor(state, step, |_| priority.into());
            self.children.extend(self.steps.iter().map(successor).inspect(|child| prefetch(child.key)));
        }
        debug_assert!(self.children.len() > first, "a position whose bounds differ has a step");
        self.count(self.children.len() - first)?;
        let needed = self.needed(state, threshold);
        let mut best = self.enhanced_cutoff(state, first, needed);
        if best.0 < needed {
            let from_table = self.children[first..]
                .iter_mut()
                .filter(|child| Some(child.step) == hash_step && child.order_score != SEARCHED);
            from_table.for_each(|child| child.order_score = HASH_STEP);
            let (ply, level) = (self.ply, self.split_points.len());
            let is_shared = self.search.in_progress.is_some() && work >= MIN_DEFER_WORK;
            if is_shared {
                self.split_points.push(SplitPoint { key, threshold: threshold - banked });
            }
            self.ply += 1;
            let searched = self.solve_children(state, first, needed, is_shared, best);
            self.ply = ply;
            self.split_points.truncate(level);
            best = match (searched, self.overtaken) {
                (Err(Halt::Overtaken), (at, bound)) if is_shared && at == level => {
                    self.children.truncate(first);
                    return Ok(bounds.clamp(bound + banked));
                }
                (searched, _) => searched?,
            };
        }
        self.children.truncate(first);

        let value = bounds.clamp(self.further(state, best.0));
        if let Some((before, now)) = before.zip(self.horizon)
            && now.cuts > before.cuts
            && (value >= threshold) != (self.game.player(state) == now.winner)
        {
            return Ok(value);
        }
        if value >= threshold {
            self.game.note_best(state, best.1, 1);
        }
        let step = if value >= threshold { best.1 } else { hash_step.unwrap_or(best.1) };
        self.store(key, window, banked, Entry { lower: value, upper: value, step, depth: PROVEN, work });
        Ok(value)
    }

    /// Enhanced transposition cut-offs: marks as searched the children whose bounds or entries decide the test, and
    /// returns the best of those.
    #[inline(always)]
    fn enhanced_cutoff(&mut self, state: &G::State, first: usize, threshold: Value) -> (Value, Step) {
        let (game, mover, mut best) = (self.game, self.game.player(state), (-INFINITY, Step(0)));
        let mut settle = |child: &mut Successor<G::State>| {
            let Bounds { lower: least, upper: most } = child.bounds.negated_unless(game.player(&child.state) == mover);
            let value = if least >= threshold {
                least
            } else if most < threshold {
                most
            } else {
                -INFINITY
            };
            child.order_score = if value > -INFINITY { SEARCHED } else { child.order_score };
            best = best.max((value, child.step));
            least >= threshold
        };
        let mut refuted = false;
        for child in &mut self.children[first..] {
            refuted |= settle(child);
        }
        if !refuted {
            for child in self.children[first..].iter_mut().filter(|child| child.order_score != SEARCHED) {
                let Some(entry) = self.table.probe(child.key).proven else { continue };
                child.bounds = child.bounds.and(entry.bounds(game.banked(&child.state)));
                self.worker.hits += 1;
                if settle(child) {
                    break;
                }
            }
        }
        best
    }

    #[inline(always)]
    fn solve_children(
        &mut self,
        state: &G::State,
        first: usize,
        threshold: Value,
        is_shared: bool,
        mut best: (Value, Step),
    ) -> Result<(Value, Step), Halt> {
        if is_shared {
            self.check_for_cutoffs()?;
        }
        // The first child is not claimed: most cut-offs come from it, so all threads share its work. A thread that comes
        // later still defers a claimed child, though it is the first that the table leaves open.
        let (in_progress, mut claims) = (self.search.in_progress.as_ref().filter(|_| is_shared), false);
        while let Some((child, _claim)) = self.pick_child(first, in_progress, claims) {
            claims = true;
            let same_side = self.game.player(&child.state) == self.game.player(state);
            let value = self.solve_for_parent(&child.state, child.key, child.bounds, same_side, threshold)?;
            best = best.max((value, child.step));
            if value >= threshold {
                break;
            }
        }
        Ok(best)
    }

    /// Now and then, looks whether another thread has decided a position on this one's path. All below that is wasted.
    fn check_for_cutoffs(&mut self) -> Result<(), Halt> {
        self.split_count = self.split_count.wrapping_add(1);
        if !self.split_count.is_multiple_of(CUTOFF_CHECK_INTERVAL) {
            return Ok(());
        }
        let decided = self.split_points.iter().enumerate().find_map(|(level, &SplitPoint { key, threshold })| {
            let entry = self.table.probe(key).proven?;
            Some((level, entry.bounds(0).cutoff((threshold - 1, threshold))?))
        });
        decided.map_or(Ok(()), |decided| {
            self.overtaken = decided;
            Err(Halt::Overtaken)
        })
    }
}
