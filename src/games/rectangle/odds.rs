//! The weights behind `margin` and `winProbability`, as `kibitzer learn rectangle-odds` prints them. Games
//! between `minimax` players are steadier, so each algorithm has its own. The scripted players use those of `mcts`.

use super::planning::Weights;

pub(super) const MINIMAX: Weights = Weights {
    closing: 0.569,
    closing_by_time: -0.160,
    closing_by_paint: 1.284,
    closing_by_clearance: 4.885,
    closing_if_safe: 0.264,
    spread: -1.607,
    spread_by_open: 0.906,
    spread_by_share: 1.704,
    spread_by_players: -1.716,
    spread_by_risk: 0.539,
    spread_by_lead: 0.787,
};

pub(super) const MCTS: Weights = Weights {
    closing: 1.888,
    closing_by_time: -0.515,
    closing_by_paint: -0.411,
    closing_by_clearance: 3.304,
    closing_if_safe: 0.716,
    spread: -1.792,
    spread_by_open: 1.009,
    spread_by_share: 1.796,
    spread_by_players: -1.620,
    spread_by_risk: 0.482,
    spread_by_lead: 0.712,
};
