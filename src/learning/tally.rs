//! The results of two sides over pairs of games. In a pair, each side has the same seat and the same luck once, while
//! the other has all other seats.

/// The variance of results starts from a guess, which counts as so many pairs.
const PRIOR_PAIRS: f64 = 3.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub pairs: f64,
    sums: (f64, f64),
    squares: f64,
}

impl Tally {
    pub fn add(&mut self, own: f64, other: f64) {
        self.merge(Self { pairs: 1.0, sums: (own, other), squares: (own - other) * (own - other) }, 1.0);
    }

    pub fn merge(&mut self, other: Self, weight: f64) {
        self.pairs += weight * other.pairs;
        self.sums = (self.sums.0 + weight * other.sums.0, self.sums.1 + weight * other.sums.1);
        self.squares += weight * other.squares;
    }

    pub fn means(self) -> (f64, f64) {
        (self.sums.0 / self.pairs, self.sums.1 / self.pairs)
    }

    /// The first side's lead in standard errors, where results usually lie `deviation` from their mean.
    pub fn confidence(self, deviation: f64) -> f64 {
        let lead = self.sums.0 - self.sums.1;
        if self.pairs == 0.0 {
            return 0.0;
        }
        let variance = (self.squares - lead * lead / self.pairs + PRIOR_PAIRS * 2.0 * deviation * deviation)
            / (self.pairs + PRIOR_PAIRS);
        lead / (variance * self.pairs).sqrt()
    }
}
