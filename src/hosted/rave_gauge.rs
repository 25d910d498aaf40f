//! Finding out from playouts whether RAVE helps a game.
//!
//! RAVE takes a move to be worth about the same whenever it is made. Two things show that this is not so. A player may
//! make the same move again and again, as with the columns of Connect Four, so that its name says little. Or what RAVE
//! expects of a move that has not been tried may go against what its first playouts then find.

/// RAVE is left out if more than this share of the moves in playouts repeat one of the same playout.
const MAX_REPEATS: f64 = 0.3;
/// That share is judged once there have been so many moves.
const MIN_MOVES: u64 = 2000;
/// RAVE is also left out if the covariance of expected and found is this many standard errors below 0.
const MISLEADING: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RaveGauge {
    moves: u64,
    repeats: u64,
    /// Over the moves that were tried for the first time: their count, and sums for the covariance and its error.
    trials: f64,
    expected: f64,
    found: f64,
    products: f64,
    squared_products: f64,
}

impl RaveGauge {
    pub fn count_move(&mut self, is_repeat: bool) {
        self.moves += 1;
        self.repeats += u64::from(is_repeat);
    }

    pub fn add_trial(&mut self, expected: f64, found: f64) {
        self.trials += 1.0;
        self.expected += expected;
        self.found += found;
        self.products += expected * found;
        self.squared_products += expected * found * expected * found;
    }

    pub fn helps(&self) -> bool {
        let has_repeats = self.moves >= MIN_MOVES && self.repeats as f64 > MAX_REPEATS * self.moves as f64;
        let covariance = self.products - self.expected * self.found / self.trials.max(1.0);
        !has_repeats && covariance >= -MISLEADING * self.squared_products.sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Rng;

    #[test]
    fn rave_is_left_out_where_playouts_go_against_it() {
        for (slope, helps) in [(1.0, true), (0.2, true), (-1.0, false)] {
            let (mut gauge, mut rng) = (RaveGauge::default(), Rng::new(1));
            for _ in 0..5000 {
                let expected = 0.3 * rng.fraction() - 0.1;
                gauge.add_trial(expected, f64::from(rng.fraction() < 0.4 + slope * expected) - 0.5);
            }
            assert_eq!(gauge.helps(), helps, "{slope}");
        }
    }
}
