//! MCTS from a position in which chance is due. It has a score, and no move to choose.

use super::Mcts;
use super::leaves::Forecast;
use super::node::Summary;
use super::simulation::Simulator;
use crate::games::{Player, PlayerValues, mean};
use crate::search::{Analysis, Reason, Search, Searchable, Worker};

pub(in crate::search) struct ChanceRoot<'m, 'a, G: Searchable> {
    pub mcts: &'m Mcts<'a, G>,
    /// Whose score is wanted.
    pub player: Player,
}

impl<G: Searchable> ChanceRoot<'_, '_, G> {
    fn summary(&self) -> Option<Summary<G::Values>> {
        self.mcts.graph.get(self.mcts.root.key).map(|root| root.lock().summary(self.mcts.game))
    }
}

impl<G: Searchable> Search for ChanceRoot<'_, '_, G> {
    fn work(&self, worker: &mut Worker) {
        let (mcts, mut simulator) = (self.mcts, Simulator::new(self.mcts, worker));
        let has_depth = |depth, nodes| nodes >= mcts.leaves.nodes_for(depth) || mcts.depth() >= depth;
        while worker.tick(0) {
            if mcts.search_from_root(&mut simulator, worker) {
                return worker.control.finish(Reason::Solved);
            }
            if mcts.request.limits.depth.is_some_and(|depth| has_depth(depth, worker.total_nodes())) {
                return worker.control.finish(Reason::Depth);
            }
        }
    }

    fn analysis(&self) -> Analysis {
        let (&Self { mcts, player }, summary) = (self, self.summary());
        let (game, state) = (mcts.game, mcts.position.state);
        let unsearched = || (mean(&mut *game.quick_evaluator(), state, 1), 0);
        let found = summary.map_or_else(unsearched, |root| (root.values, root.visits));
        let Forecast { chance, margin, sample } =
            mcts.leaves.forecast(game, &**mcts.evaluator.lock(), state, player, found);
        let bounds = summary.map_or(game.unknown(), |root| root.bounds.negated_unless(root.mover == player));
        let known = found.0.is_known().then_some((found.0, player));
        let score = game.with_expected(game.score(bounds, known, margin, chance), player, Some(sample.or_known(known)));
        let analysis = Analysis::new(player, mcts.algorithm(), mcts.depth(), score, vec![]);
        Analysis { evaluator: game.evaluator_name(mcts.algorithm()).map(String::from), ..analysis }
    }
}
