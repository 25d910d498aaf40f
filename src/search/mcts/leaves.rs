//! What values the leaves of a search, and the style of search that suits it.

use super::params::*;
use super::selection::Selection;
use crate::games::{AnyEvaluator, Evaluator, Player, PlayerValues, Prospects};
use crate::search::{Sample, Searchable};

type NewEvaluator<G> = for<'g> fn(&'g G) -> AnyEvaluator<'g, <G as Searchable>::State, <G as Searchable>::Values>;

pub(crate) struct Leaves<G: Searchable> {
    /// The name that an Analysis gives.
    pub algorithm: &'static str,
    pub style: &'static Style,
    /// Makes the evaluator of one thread.
    pub evaluator: NewEvaluator<G>,
}

impl<G: Searchable> Clone for Leaves<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Searchable> Copy for Leaves<G> {}

impl<G: Searchable> Leaves<G> {
    /// The nodes after which a search to this depth ends, if the line is not that long by then.
    pub(in crate::search) fn nodes_for(&self, depth: u32) -> u64 {
        u64::from(depth) * self.style.nodes_per_depth
    }

    /// What a mean of so many visits shows for a player, in a search from `root`.
    pub(super) fn forecast(
        &self,
        game: &G,
        evaluator: &dyn Evaluator<G::State, G::Values>,
        root: &G::State,
        player: Player,
        (values, visits): (G::Values, i64),
    ) -> Forecast<G::Values> {
        let (prospects, doubt) = (values.of(player), self.style.doubt / (visits as f32 + self.style.doubt).max(1.0));
        let sample = Sample { values, doubt };
        let result = sample.result(player, game.par());
        let chance = evaluator.win_probability(root, Prospects { result, ..prospects });
        Forecast { chance, margin: prospects.margin.into(), sample }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Forecast<V> {
    pub chance: f64,
    pub margin: f64,
    pub sample: Sample<V>,
}

/// When a leaf gets a node.
#[derive(Clone, Copy)]
pub(super) enum Expansion {
    /// After so many evaluations between turns, and so many visits within a turn.
    After { evaluations: i64, visits_in_turn: i64 },
    /// As it is evaluated, since the evaluator gives the priors. A forced step within a turn may skip the evaluation.
    ByPolicy { skips_forced_steps: bool },
}

/// How MCTS spends its effort, given what an evaluation costs and tells.
pub(crate) struct Style {
    pub(super) selection: Selection,
    pub(super) expansion: Expansion,
    /// The difference in priorities that makes a prior e times as large.
    pub(super) temperature: f32,
    /// Otherwise they are quick approximations, and none is tiny.
    pub(super) has_exact_priors: bool,
    pub(super) nodes_per_depth: u64,
    /// Whether a simulation takes so little time that a root line gets several at once.
    pub(super) is_quick: bool,
    /// The simulations between two looks at the depth.
    pub(super) depth_interval: u64,
    /// Within the turn to play, each position gets at least this share of the visits of the one before.
    pub(super) turn_share: f32,
    /// Whether values are exact enough that few visits tell the best edge. It then counts for more than its share of them.
    pub(super) leans_to_best: bool,
    /// A reported result leans towards par, as if par had so many visits. A few playouts can all end alike by luck.
    pub(super) doubt: f32,
    /// Whether a report may give lines that have not been searched, with the quick evaluator's scores.
    pub(super) reports_unsearched: bool,
    /// Whether an edge may lead to another position each time. It then keeps the mean of its own samples.
    pub(super) is_sampled: bool,
}

impl Style {
    /// Playouts within the engine.
    pub const PLAYOUTS: Self = Self {
        selection: Selection::Ucb1,
        expansion: Expansion::After { evaluations: 2, visits_in_turn: 1 },
        temperature: PRIORITY_TEMPERATURE,
        has_exact_priors: false,
        nodes_per_depth: 100_000,
        is_quick: true,
        depth_interval: 16,
        turn_share: 0.0,
        leans_to_best: false,
        doubt: 2.0,
        reports_unsearched: true,
        is_sampled: false,
    };

    /// The same, where a step is worth about as much whenever it is taken.
    pub const RAVE: Self = Self { selection: Selection::Rave, ..Self::PLAYOUTS };

    /// An evaluator with a policy, such as a network.
    pub const POLICY: Self = Self {
        selection: Selection::Puct,
        expansion: Expansion::ByPolicy { skips_forced_steps: true },
        temperature: POLICY_TEMPERATURE,
        is_quick: false,
        turn_share: 0.42,
        leans_to_best: true,
        doubt: 0.0,
        ..Self::PLAYOUTS
    };

    /// The same in self-play, where the priors go into what the policy learns.
    pub const SELF_PLAY: Self = Self {
        selection: Selection::Gumbel,
        expansion: Expansion::ByPolicy { skips_forced_steps: false },
        has_exact_priors: true,
        leans_to_best: false,
        ..Self::POLICY
    };

    /// An evaluator that must be waited for, and that takes many leaves at once.
    pub const BATCHES: Self = Self {
        selection: Selection::Uct,
        expansion: Expansion::After { evaluations: 1, visits_in_turn: 0 },
        nodes_per_depth: 1000,
        is_quick: false,
        depth_interval: 1,
        reports_unsearched: false,
        ..Self::PLAYOUTS
    };

    /// The same with a learned model, whose policy comes as the steps' priorities.
    pub const GUIDED: Self = Self { selection: Selection::Guided, doubt: 0.0, ..Self::BATCHES };

    /// Batches over information sets. Most of those are met only once, so a descent ends at the first new one.
    pub const DEALT: Self =
        Self { expansion: Expansion::ByPolicy { skips_forced_steps: false }, is_sampled: true, ..Self::BATCHES };
}
