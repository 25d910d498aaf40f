//! The weights behind `margin` and `winProbability`, as `kibitzer learn rectangle-odds` prints them. Games
//! between `minimax` players are steadier, so each algorithm has its own. The scripted players use those of `mcts`.

use super::planning::Weights;

pub(super) const MINIMAX: Weights = Weights {
    closing: -2.878,
    closing_by_time: -0.126,
    closing_by_paint: 3.687,
    closing_by_clearance: 1.999,
    closing_if_safe: 2.425,
    spread: 0.585,
    spread_by_open: 0.661,
    spread_by_share: 2.074,
    spread_by_players: -1.953,
    spread_by_risk: 0.583,
    spread_by_lead: 0.3,
};

pub(super) const MCTS: Weights = Weights {
    closing: -2.878,
    closing_by_time: -0.126,
    closing_by_paint: 3.687,
    closing_by_clearance: 1.999,
    closing_if_safe: 2.425,
    spread: 0.585,
    spread_by_open: 0.661,
    spread_by_share: 2.074,
    spread_by_players: -1.953,
    spread_by_risk: 0.583,
    spread_by_lead: 0.3,
};
