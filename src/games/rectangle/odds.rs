//! The weights behind `margin` and `winProbability`, as `kibitzer learn rectangle-odds` prints them. Games
//! between `minimax` players are steadier, so each algorithm has its own. The scripted players use those of `mcts`.
//! Under `mcts`, one fit to games for two and for four overrates a small lead between two, so two have their own.

use super::planning::Weights;

pub(super) fn weights(is_minimax: bool, players: u16) -> &'static Weights {
    match (is_minimax, players) {
        (true, _) => &MINIMAX,
        (false, 2) => &MCTS_FOR_TWO,
        (false, _) => &MCTS,
    }
}

pub(super) const MINIMAX: Weights = Weights {
    closing: -0.889,
    closing_by_time: -0.098,
    closing_by_paint: 2.478,
    closing_by_clearance: 3.881,
    closing_if_safe: 0.890,
    spread: -4.453,
    spread_by_open: 1.279,
    spread_by_share: 1.432,
    spread_by_players: -1.101,
    spread_by_risk: 0.407,
    spread_by_lead: 0.201,
    lead_power: 2.025,
};

pub(super) const MCTS_FOR_TWO: Weights = Weights {
    closing: -2.437,
    closing_by_time: -0.192,
    closing_by_paint: 3.344,
    closing_by_clearance: 2.376,
    closing_if_safe: 1.106,
    spread: -2.973,
    spread_by_open: 1.099,
    spread_by_share: 1.998,
    spread_by_players: 0.000,
    spread_by_risk: 0.548,
    spread_by_lead: 0.126,
    lead_power: 2.189,
};

pub(super) const MCTS: Weights = Weights {
    closing: 2.056,
    closing_by_time: -0.456,
    closing_by_paint: -0.560,
    closing_by_clearance: 3.917,
    closing_if_safe: 0.592,
    spread: -2.707,
    spread_by_open: 0.962,
    spread_by_share: 1.609,
    spread_by_players: -0.903,
    spread_by_risk: 0.497,
    spread_by_lead: 0.417,
    lead_power: 1.387,
};
