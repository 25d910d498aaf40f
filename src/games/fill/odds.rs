//! The curves from margin to `winProbability`, in the form that `kibitzer learn fill-odds` fits.

use crate::games::WinOdds;

pub(super) const BATTLE_MINIMAX: WinOdds =
    WinOdds { scale: 0.00097, power: 1.470, tempo: 0.025, bias: -0.054, shape: 0.794 };
pub(super) const BATTLE_MCTS: WinOdds =
    WinOdds { scale: 0.00565, power: 1.109, tempo: 0.001, bias: -0.069, shape: 0.637 };
pub(super) const FILLER_MINIMAX: WinOdds =
    WinOdds { scale: 0.01589, power: 1.032, tempo: 0.026, bias: -0.031, shape: 1.101 };
pub(super) const FILLER_MCTS: WinOdds =
    WinOdds { scale: 0.07256, power: 0.726, tempo: 0.032, bias: -0.021, shape: 1.332 };
