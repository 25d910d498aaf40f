//! How long a playout may be, and whether playouts that seldom end are worth making.

/// The first limit of a search that follows the clock, and of one that does not.
const FIRST_LIMITS: (u32, u32) = (16, 1024);
const MAX_LIMIT: u32 = 16_384;
/// Playouts are given up while more than this share of them is cut short, or takes too long.
const MAX_FAILURES: f64 = 0.75;
/// The weight of the latest playout in that share.
const SMOOTHING: f64 = 0.1;
/// A cost is believed up to this many times the last. One delay, such as a copy of the host starting, says nothing.
const MAX_RISE: f64 = 1.5;

#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    limit: Option<u32>,
    failures: f64,
    /// The leaves that must go without before playouts are tried again.
    pause: u64,
    /// The last cost, as far as it is believed.
    cost: Option<f64>,
}

/// What became of some playouts.
pub(super) struct Attempt {
    pub playouts: usize,
    pub cut: usize,
    /// Where the search follows the clock: the time of each over the time that it can afford, and over that of a move.
    pub costs: Option<(f64, f64)>,
}

impl Reach {
    pub fn limit(&mut self, is_paced: bool) -> u32 {
        *self.limit.get_or_insert(if is_paced { FIRST_LIMITS.0 } else { FIRST_LIMITS.1 })
    }

    pub fn is_given_up(&self) -> bool {
        self.failures > MAX_FAILURES
    }

    /// How many of so many leaves are to get playouts.
    pub fn admit(&mut self, leaves: usize) -> usize {
        if !self.is_given_up() {
            return leaves;
        }
        self.pause = self.pause.saturating_sub(leaves as u64);
        leaves.min((self.pause == 0).into())
    }

    /// Takes in an attempt, and says whether to make it again with the new limit.
    pub fn record(&mut self, Attempt { playouts, cut, costs }: Attempt) -> bool {
        let (limit, cost) = (self.limit(costs.is_some()), costs.map_or(0.0, |costs| costs.0));
        let believed = self.cost.filter(|&last| last > 0.0).map_or(cost, |last| cost.min(MAX_RISE * last));
        self.cost = Some(believed);
        let may_grow = cut > 0 && limit < MAX_LIMIT && cost < 0.5;
        if may_grow {
            self.limit = Some((limit * if cost < 0.125 { 4 } else { 2 }).min(MAX_LIMIT));
            return cut * 2 > playouts;
        }
        if believed > 1.0 {
            self.limit = Some((limit / 2).max(FIRST_LIMITS.0));
        }
        // What is far too slow, or has the longest limit, is too dear to be tried again and again.
        let (failed, is_clear) = match believed > 2.0 {
            true => (1.0, believed > 8.0),
            false => (cut as f64 / playouts as f64, cut == playouts && limit == MAX_LIMIT),
        };
        let weight = if is_clear {
            1.0
        } else if self.is_given_up() {
            0.5
        } else {
            SMOOTHING * playouts.min(8) as f64
        };
        self.failures += (failed - self.failures) * weight;
        self.pause = costs.map_or(limit.into(), |costs| (4.0 * costs.1 * believed / cost) as u64);
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limit and the share of leaves with playouts, where these take `length` moves and a search affords `allowed`.
    fn settled(length: u32, allowed: u32) -> (u32, f64) {
        let (mut reach, mut played) = (Reach::default(), 0);
        for _ in 0..20_000 {
            let (playouts, limit) = (reach.admit(4), reach.limit(true));
            let moves = f64::from(limit.min(length));
            let (cut, costs) = (if length > limit { playouts } else { 0 }, Some((moves / f64::from(allowed), moves)));
            played += playouts;
            let _ = playouts > 0 && reach.record(Attempt { playouts, cut, costs });
        }
        (reach.limit(true), played as f64 / 80_000.0)
    }

    #[test]
    fn one_delay_does_not_end_playouts() {
        let mut reach = Reach::default();
        for cost in [0.01, 50.0, 50.0] {
            reach.record(Attempt { playouts: 8, cut: 0, costs: Some((cost, 1000.0 * cost)) });
        }
        assert_eq!(reach.admit(4), 4);
    }

    #[test]
    fn playouts_get_the_moves_that_they_need_or_are_given_up() {
        assert!(matches!(settled(3000, 100_000), (3000.., 1.0)));
        assert!(matches!(settled(u32::MAX, 1000), (..=1000, ..0.01)));
        assert!(matches!(settled(60, 20), (..=20, ..0.05)));
    }
}
