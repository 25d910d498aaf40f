//! What minimax adds to an estimate for having more moves than the other player.
//!
//! An obvious heuristic, such as material, rates most positions alike, and play then drifts. The counts of moves cost
//! nothing, since they come with the positions on the way to a leaf.

/// So few moves are mostly forced ones, such as captures, and say nothing of a player's freedom.
const FEW_MOVES: usize = 2;
/// Having e times as many moves is worth this many standard deviations of what one move does to the figure.
const WEIGHT: f64 = 1.3;
/// The weight follows about this many of the latest moves, and is first set after the second number.
const MOVES: (f64, f64) = (4096.0, 64.0);

/// For each player, the logarithm of the last count of moves that was not few. 0 if there was none.
#[derive(Clone, Copy, Default)]
pub(super) struct Mobility([f32; 2]);

impl Mobility {
    pub fn with(mut self, player: usize, moves: usize) -> Self {
        if moves > FEW_MOVES && player < 2 {
            self.0[player] = libm::logf(moves as f32);
        }
        self
    }

    /// A player who has had no count is taken to be level.
    pub fn each(self) -> [f64; 2] {
        self.0.map(|own| if own > 0.0 { own } else { self.0[0].max(self.0[1]) }.into())
    }
}

/// How much one move changes the figure that minimax goes by, so that the weight of mobility suits any scale.
#[derive(Clone, Copy, Default)]
pub(super) struct Swing {
    count: f64,
    sum: f64,
    squares: f64,
    /// It changes seldom, since values in the table depend on it.
    pub weight: f64,
    counted: f64,
}

impl Swing {
    pub fn add(&mut self, gain: f64) {
        (self.count, self.sum, self.squares) = (self.count + 1.0, self.sum + gain, self.squares + gain * gain);
        if self.count >= MOVES.1.max(2.0 * self.counted) {
            let mean = self.sum / self.count;
            self.weight = WEIGHT * (self.squares / self.count - mean * mean).max(0.0).sqrt();
            if self.count >= MOVES.0 {
                (self.count, self.sum, self.squares) = (self.count / 2.0, self.sum / 2.0, self.squares / 2.0);
            }
            self.counted = self.count;
        }
    }
}
