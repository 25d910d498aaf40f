//! The curves from margin to `winProbability`, in the form that `kibitzer learn fill-odds` fits.

use crate::games::WinOdds;

pub(super) const BATTLE_MINIMAX: WinOdds =
    WinOdds { scale: 0.00061, power: 1.458, tempo: 0.04, bias: 0.0, shape: 0.592 };
pub(super) const BATTLE_MCTS: WinOdds =
    WinOdds { scale: 0.00211, power: 1.295, tempo: -0.033, bias: -0.058, shape: 0.675 };
pub(super) const FILLER_MINIMAX: WinOdds =
    WinOdds { scale: 0.01338, power: 1.034, tempo: 0.092, bias: 0.0, shape: 1.0 };
pub(super) const FILLER_MCTS: WinOdds =
    WinOdds { scale: 0.1147, power: 0.604, tempo: 0.049, bias: -0.01, shape: 1.259 };
