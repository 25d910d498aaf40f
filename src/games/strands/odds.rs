//! The curves to `winProbability`, as `kibitzer learn strands-odds` prints them. Those of minimax and MCTS take the
//! margin, and the network's takes the log-odds of its own estimate.

use crate::games::WinOdds;

pub(super) const MINIMAX: WinOdds = WinOdds { scale: 0.026, power: 1.1, tempo: 0.0 };
pub(super) const MCTS: WinOdds = WinOdds { scale: 0.026, power: 1.1, tempo: 0.0 };
pub(super) const NETWORK: WinOdds = WinOdds { scale: 1.0, power: 0.0, tempo: 0.0 };
