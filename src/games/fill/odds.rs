//! The curves from margin to `winProbability`, as `kibitzer learn fill-odds` prints them.

use crate::games::WinOdds;

pub(super) const BATTLE_MINIMAX: WinOdds = WinOdds { scale: 0.024, power: 1.0, tempo: 0.0 };
pub(super) const BATTLE_MCTS: WinOdds = WinOdds { scale: 0.024, power: 1.0, tempo: 0.0 };
pub(super) const FILLER_MINIMAX: WinOdds = WinOdds { scale: 0.024, power: 1.0, tempo: 0.0 };
pub(super) const FILLER_MCTS: WinOdds = WinOdds { scale: 0.024, power: 1.0, tempo: 0.0 };
