//! What values the leaves of a search, and the rule of selection that suits it.

use super::playouts::PlayoutEvaluator;
use super::selection::Selection;
use crate::games::{Evaluator, Game, ZeroSum};

type NewEvaluator<G, V> = for<'g> fn(&'g G) -> Box<dyn Evaluator<G, V> + 'g>;

pub(crate) struct Leaves<G, V = ZeroSum> {
    pub(super) algorithm: &'static str,
    pub(super) selection: Selection,
    pub(super) evaluator: NewEvaluator<G, V>,
    /// For reports: estimates at once a line that search has not reached.
    pub(super) quick_evaluator: NewEvaluator<G, V>,
}

impl<G: Game> Leaves<G> {
    pub(in crate::search) fn playouts() -> Self {
        let selection = if G::SUITS_RAVE { Selection::Rave } else { Selection::Ucb1 };
        let evaluator: NewEvaluator<G, ZeroSum> = |game| Box::new(PlayoutEvaluator::new(game));
        Self { algorithm: "mcts", selection, evaluator, quick_evaluator: evaluator }
    }

    pub(in crate::search) fn network() -> Self {
        let evaluator: NewEvaluator<G, ZeroSum> = |game| game.network().expect("only a game with a network offers it");
        Self { algorithm: "network", selection: Selection::Puct, evaluator, ..Self::playouts() }
    }
}

impl<G: Game, V> Leaves<G, V> {
    /// The evaluator must work [in batches](Evaluator::in_batches), and otherwise never wait for the host.
    pub fn hosted(evaluator: NewEvaluator<G, V>) -> Self {
        let selection = Selection::Uct { playouts: 1, uses_rave: false };
        Self { algorithm: "mcts", selection, evaluator, quick_evaluator: evaluator }
    }

    pub(super) fn is_network(&self) -> bool {
        self.selection == Selection::Puct
    }
}
