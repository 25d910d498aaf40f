//! The curves from margin to `winProbability`, in the form that `kibitzer learn fill-odds` fits.

use crate::games::WinOdds;

pub(super) const BATTLE_MINIMAX: WinOdds =
    WinOdds { scale: 0.00129, power: 1.420, tempo: 0.044, bias: -0.056, shape: 0.743 };
pub(super) const BATTLE_MCTS: WinOdds =
    WinOdds { scale: 0.00211, power: 1.295, tempo: -0.033, bias: -0.058, shape: 0.675 };
pub(super) const FILLER_MINIMAX: WinOdds =
    WinOdds { scale: 0.04048, power: 0.898, tempo: 0.036, bias: -0.023, shape: 1.588 };
pub(super) const FILLER_MCTS: WinOdds =
    WinOdds { scale: 0.1147, power: 0.604, tempo: 0.049, bias: -0.01, shape: 1.259 };
