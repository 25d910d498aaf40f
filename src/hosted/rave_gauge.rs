//! Finding out whether RAVE helps a game.
//!
//! When a move is first tried, RAVE has already said how it compares with the others, from playouts in which it came
//! later. If a move is worth about the same whenever it is made, the playouts that follow bear that out. So the slope
//! of what was found on what was expected is near 1 where RAVE helps, and near 0 where it misleads.

/// The slope that is assumed at first, and how much evidence that counts as.
const PRIOR: (f64, f64) = (0.3, 1.0);
const USEFUL_SLOPE: f64 = 0.4;
/// After so many leaves, playouts come without their moves unless RAVE helps.
const TRIAL_LEAVES: u64 = 5000;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RaveGauge {
    leaves: u64,
    /// The weighted sums of a linear regression.
    weight: f64,
    expected: f64,
    found: f64,
    squares: f64,
    products: f64,
}

impl RaveGauge {
    pub fn count_leaves(&mut self, leaves: usize) {
        self.leaves += leaves as u64;
    }

    pub fn add(&mut self, expected: f64, found: f64, weight: f64) {
        self.weight += weight;
        self.expected += weight * expected;
        self.found += weight * found;
        self.squares += weight * expected * expected;
        self.products += weight * expected * found;
    }

    pub fn helps(&self) -> bool {
        let mean = self.expected / self.weight.max(1.0);
        let (covariance, variance) = (self.products - mean * self.found, self.squares - mean * self.expected);
        (covariance + PRIOR.0 * PRIOR.1) / (variance + PRIOR.1) >= USEFUL_SLOPE
    }

    pub fn wants_moves(&self) -> bool {
        self.leaves < TRIAL_LEAVES || self.helps()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Rng;

    #[test]
    fn rave_is_used_only_where_playouts_bear_it_out() {
        for (slope, helps) in [(1.0, true), (0.0, false), (-1.0, false)] {
            let (mut gauge, mut rng) = (RaveGauge::default(), Rng::new(1));
            for _ in 0..TRIAL_LEAVES {
                let expected = 0.3 * rng.fraction() - 0.1;
                gauge.add(expected, f64::from(rng.fraction() < 0.4 + slope * expected) - 0.5, 1.0);
                gauge.count_leaves(1);
            }
            assert_eq!((gauge.helps(), gauge.wants_moves()), (helps, helps), "{slope}");
        }
    }
}
