//! The weights behind `margin` and `winProbability`, as `kibitzer learn rectangle-odds` prints them. Games
//! between `minimax` players are steadier, so each algorithm has its own. The scripted players use those of `mcts`.
//! One fit to all games would overrate a small lead between two players, and underrate it among more.
//! A `lead_power` above 2 acts as 2, and is written so.

use super::planning::Weights;

pub(super) fn weights(is_minimax: bool, players: u16) -> &'static Weights {
    match (is_minimax, players) {
        (true, 2) => &MINIMAX_FOR_TWO,
        (true, _) => &MINIMAX_FOR_MORE,
        (false, 2) => &MCTS_FOR_TWO,
        (false, _) => &MCTS_FOR_MORE,
    }
}

pub(super) const MINIMAX_FOR_TWO: Weights = Weights {
    closing: -2.991,
    closing_by_time: -0.099,
    closing_by_paint: 3.980,
    closing_by_clearance: 2.867,
    closing_if_safe: 0.889,
    spread: -3.808,
    spread_by_open: 1.218,
    spread_by_share: 2.204,
    spread_by_players: 0.000,
    spread_by_risk: 0.450,
    spread_by_lead: 0.215,
    lead_power: 2.000,
};

pub(super) const MINIMAX_FOR_MORE: Weights = Weights {
    closing: 1.471,
    closing_by_time: 0.293,
    closing_by_paint: 0.254,
    closing_by_clearance: 5.812,
    closing_if_safe: 0.916,
    spread: -5.206,
    spread_by_open: 1.308,
    spread_by_share: 1.125,
    spread_by_players: -0.713,
    spread_by_risk: 0.481,
    spread_by_lead: 0.435,
    lead_power: 1.317,
};

pub(super) const MCTS_FOR_TWO: Weights = Weights {
    closing: -2.111,
    closing_by_time: -0.176,
    closing_by_paint: 2.987,
    closing_by_clearance: 2.401,
    closing_if_safe: 1.081,
    spread: -2.756,
    spread_by_open: 1.035,
    spread_by_share: 1.875,
    spread_by_players: 0.000,
    spread_by_risk: 0.475,
    spread_by_lead: -0.167,
    lead_power: 2.000,
};

pub(super) const MCTS_FOR_MORE: Weights = Weights {
    closing: 1.850,
    closing_by_time: 0.149,
    closing_by_paint: -0.295,
    closing_by_clearance: 4.161,
    closing_if_safe: 1.240,
    spread: -2.238,
    spread_by_open: 0.800,
    spread_by_share: 0.816,
    spread_by_players: -1.123,
    spread_by_risk: 0.435,
    spread_by_lead: 0.624,
    lead_power: 0.916,
};
