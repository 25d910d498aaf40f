//! The weights behind `margin` and `winProbability`, as `kibitzer learn rectangle-odds` prints them. Games
//! between `minimax` players are steadier, so each algorithm has its own. The scripted players use those of `mcts`.

use super::planning::Weights;

pub(super) const MINIMAX: Weights = Weights {
    closing: -4.260,
    closing_by_time: 0.641,
    closing_by_paint: 5.062,
    closing_by_clearance: 2.425,
    closing_if_safe: 2.008,
    spread: -3.333,
    spread_by_open: 1.197,
    spread_by_share: 1.238,
    spread_by_players: -1.061,
    spread_by_risk: 0.301,
    spread_by_lead: 0.312,
};

pub(super) const MCTS: Weights = Weights {
    closing: 3.210,
    closing_by_time: -0.691,
    closing_by_paint: -1.539,
    closing_by_clearance: 4.293,
    closing_if_safe: 0.244,
    spread: -3.751,
    spread_by_open: 1.260,
    spread_by_share: 1.538,
    spread_by_players: -0.909,
    spread_by_risk: 0.467,
    spread_by_lead: 0.821,
};
