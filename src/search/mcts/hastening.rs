//! Once the outcome is proven: finding the best margin, and bringing a win nearer or putting a loss off.
//!
//! The first win that is found need not be the quickest, and a player who takes any win may go round in a circle for
//! ever. Proving the quickest can take far longer than proving one, so this gets only a share of the work so far.

use super::Mcts;
use super::params::{HASTENING_ROUNDS_PER_NODE, MIN_HASTENING_NODES};
use super::selection::Selection;
use super::simulation::Simulator;
use crate::games::{Bounds, Value};
use crate::search::{Searchable, Worker};

impl<'a, G: Searchable> Mcts<'a, G> {
    pub(super) fn is_best_line_solved(&self) -> bool {
        let root = self.root_bounds();
        self.lines.lock().is_solved(1, root)
    }

    /// Where a win has a margin, searches on for that until nothing new turns up. False if it reached `until` first, or
    /// was told to stop.
    pub(super) fn widen_margin(&self, simulator: &mut Simulator<'_, 'a, G>, worker: &mut Worker, until: u64) -> bool {
        if !self.game.has_margins_in_wins() {
            return true;
        }
        simulator.selection = Selection::Hastening;
        let (mut nodes, mut idle_rounds) = (0, 0);
        let is_done = (0..).find_map(|round| {
            let mut open = self.lines_with_open_margins();
            open.retain(|_| idle_rounds <= nodes.max(MIN_HASTENING_NODES * HASTENING_ROUNDS_PER_NODE));
            if open.is_empty() || !worker.check() || worker.known_nodes() >= until {
                return Some(open.is_empty());
            }
            match open[round % open.len()] {
                Some(index) => _ = self.simulate_line(index, 1, simulator, worker),
                None => _ = simulator.simulate(&self.root, None, worker),
            }
            idle_rounds = if worker.total_nodes() > nodes { 0 } else { idle_rounds + 1 };
            nodes = worker.total_nodes();
            None
        });
        simulator.selection = self.leaves.style.selection;
        self.update_lines();
        is_done == Some(true)
    }

    /// The won or lost lines to report whose margins are not proven. None stands for the root's own choice.
    fn lines_with_open_margins(&self) -> Vec<Option<usize>> {
        let (game, root, lines) = (self.game, self.root_bounds(), self.lines.lock());
        let is_open = |bounds: Bounds<i16>| {
            let results = bounds.map(|value| Value::from(value) / game.distances());
            game.is_mate(G::urgency(bounds)) && game.ranking(bounds).is_solved() && !results.is_solved()
        };
        let listed = (0..lines.lines.len()).filter(|_| !self.wants_one_free_line());
        let listed = listed.filter(|&index| is_open(lines.lines[index].edge.bounds)).map(Some);
        listed.chain((self.is_unrestricted() && is_open(root)).then_some(None)).collect()
    }

    /// False if the thread was told to stop first.
    pub(super) fn hasten(&self, simulator: &mut Simulator<'_, 'a, G>, worker: &mut Worker) -> bool {
        let listed = self.lines.lock().bounds();
        if listed.is_none_or(|bounds| G::urgency(bounds.capped(self.root_bounds().upper)) == 0) {
            return true;
        }
        let until = *self.hastening_limit.get_or_init(|| worker.hastening_limit(MIN_HASTENING_NODES));
        let rounds = until.saturating_sub(worker.total_nodes()) * HASTENING_ROUNDS_PER_NODE;
        simulator.selection = Selection::Hastening;
        for round in 0..rounds as usize {
            if worker.total_nodes() >= until || !self.hasten_once(round, simulator, worker) {
                break;
            }
            if !worker.check() {
                return false;
            }
        }
        simulator.selection = self.leaves.style.selection;
        self.update_lines();
        true
    }

    /// Runs one batch, unless the distance is proven.
    fn hasten_once(&self, round: usize, simulator: &mut Simulator<'_, 'a, G>, worker: &mut Worker) -> bool {
        if self.is_unrestricted() {
            let is_open = !self.root_bounds().is_solved();
            is_open.then(|| simulator.simulate(&self.root, None, worker));
            return is_open;
        }
        let lines = self.lines.lock();
        let best = lines.bounds().map_or(0, |bounds| bounds.lower);
        let open: Vec<_> =
            (0..lines.lines.len()).filter(|&index| lines.lines[index].edge.bounds.upper > best).collect();
        drop(lines);
        open.get(round % open.len().max(1)).map(|&index| self.simulate_line(index, 1, simulator, worker)).is_some()
    }
}
