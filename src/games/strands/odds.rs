//! The curves to `winProbability`, in the form that `kibitzer learn strands-odds` fits. Those of minimax and MCTS take
//! the margin, and the network's takes the log-odds of its own estimate.

use crate::games::WinOdds;

pub(super) const MINIMAX: WinOdds = WinOdds { scale: 0.00154, power: 1.990, tempo: 0.568, bias: -0.088, shape: 0.552 };
pub(super) const MCTS: WinOdds = WinOdds { scale: 0.00408, power: 1.565, tempo: 0.032, bias: -0.389, shape: 0.87 };
pub(super) const NETWORK: WinOdds = WinOdds { scale: 0.3743, power: 0.183, tempo: 0.074, bias: 0.0, shape: 1.0 };
