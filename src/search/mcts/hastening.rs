//! Once a search is solved: bringing its win nearer, or putting its loss off.
//!
//! The first win that is found need not be the quickest, and a player who takes any win may go round in a circle for
//! ever. Proving the quickest can take far longer than proving one, so this gets only a share of the work so far.

use super::Mcts;
use super::params::{HASTENING_ROUNDS_PER_NODE, MIN_HASTENING_NODES};
use super::selection::Selection;
use super::simulation::Simulator;
use crate::search::{Searchable, Worker};

impl<'a, G: Searchable> Mcts<'a, G> {
    pub(super) fn is_best_line_solved(&self) -> bool {
        let root = self.root_bounds();
        self.lines.lock().is_solved(1, root)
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
