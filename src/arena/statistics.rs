//! Estimates with 95% confidence intervals.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The normal quantile for 95%, two-sided.
const Z: f64 = 1.96;

/// An estimate and its 95% confidence interval. In JSON, a bound that the data cannot give is null.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Applies an increasing function.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self { value: function(self.value), low: function(self.low), high: function(self.high) }
    }

    /// Whether the two differ by more than luck explains, as one of so many `comparisons`.
    pub fn differs_from(self, other: Self, comparisons: usize) -> bool {
        let (lower, higher) = if self.value < other.value { (self, other) } else { (other, self) };
        let error = (lower.high - lower.value).hypot(higher.value - higher.low) / Z;
        higher.value - lower.value > error * Normal::standard().inverse_cdf(1.0 - 0.025 / comparisons as f64)
    }

    /// A figure that is known.
    pub fn exactly(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    pub fn show(self, number: impl Fn(f64) -> String) -> String {
        if self.low.is_nan() {
            return number(self.value);
        }
        format!("{} ({} to {})", number(self.value), number(self.low), number(self.high))
    }
}

/// Independent observations, summed as they come by Welford's algorithm.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    count: f64,
    mean: f64,
    /// The sum of squared distances from the mean.
    sum_of_squares: f64,
}

impl Sample {
    pub fn add(&mut self, value: f64) {
        let distance = value - self.mean;
        self.count += 1.0;
        self.mean += distance / self.count;
        self.sum_of_squares += distance * (value - self.mean);
    }

    /// The mean, with Student's t interval. One observation gives no interval.
    pub fn mean(&self) -> Estimate {
        let freedom = self.count - 1.0;
        let quantile = StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |student| student.inverse_cdf(0.975));
        let error = quantile * (self.sum_of_squares / freedom / self.count).sqrt();
        Estimate { value: self.mean, low: self.mean - error, high: self.mean + error }
    }

    /// The mean of values from 0 to 1, with Wilson's score interval, which has a width even if all values are equal.
    /// The effective sample size is the number of Bernoulli trials whose mean would vary as much. The variance
    /// includes one Bernoulli pseudo-observation, so that a small sample does not get too narrow an interval.
    pub fn share(&self) -> Estimate {
        wilson(self.mean, self.count, self.count, self.sum_of_squares)
    }

    /// The mean alone.
    pub fn value(&self) -> f64 {
        self.mean
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0.0
    }

    /// For values from 0 to 1: the log-likelihood ratio of a true mean of `alternative` against one of `null`,
    /// in the normal approximation of the generalised SPRT.
    pub fn log_likelihood_ratio(&self, null: f64, alternative: f64) -> f64 {
        let variance = (self.sum_of_squares + 0.25) / self.count;
        self.count * (alternative - null) * (2.0 * self.mean - null - alternative) / (2.0 * variance)
    }
}

/// A share of `trials` that come in independent groups, whose hits vary about their expectation by `sum_of_squares`.
fn wilson(share: f64, trials: f64, groups: f64, sum_of_squares: f64) -> Estimate {
    let variance = share * (1.0 - share);
    let effective = if variance > 0.0 { trials * trials * variance / (sum_of_squares + variance) } else { groups };
    let shrinkage = Z * Z / effective;
    let (centre, error) = (share + shrinkage / 2.0, (shrinkage * variance + shrinkage * shrinkage / 4.0).sqrt());
    let low = if share == 0.0 { 0.0 } else { (centre - error) / (1.0 + shrinkage) };
    let high = if share == 1.0 { 1.0 } else { (centre + error) / (1.0 + shrinkage) };
    Estimate { value: share, low, high }
}

/// How often something happens when it can, where the occasions within a group are not independent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rate {
    pub hits: u64,
    pub occasions: u64,
    groups: f64,
    /// Over the groups: the sums of hits squared, of hits times occasions, and of occasions squared.
    moments: [f64; 3],
}

impl Rate {
    pub fn add_group(&mut self, hits: u64, occasions: u64) {
        (self.hits, self.occasions, self.groups) = (self.hits + hits, self.occasions + occasions, self.groups + 1.0);
        let terms = [hits * hits, hits * occasions, occasions * occasions];
        self.moments = std::array::from_fn(|index| self.moments[index] + terms[index] as f64);
    }

    /// The ratio estimator, with an interval as [`Sample::share`] has.
    pub fn estimate(&self) -> Estimate {
        let (rate, [hits, mixed, occasions]) = (self.hits as f64 / self.occasions as f64, self.moments);
        // A few groups say little of how much groups vary.
        let own = if self.groups > 1.0 { self.groups / (self.groups - 1.0) } else { 0.0 };
        let sum_of_squares = own * (hits - 2.0 * rate * mixed + rate * rate * occasions).max(0.0);
        let doubt = rate * (1.0 - rate) * (occasions / self.groups - 1.0) / self.groups;
        wilson(rate, self.occasions as f64, self.groups, sum_of_squares + doubt)
    }
}

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut sample = Sample::default();
        values.into_iter().for_each(|value| sample.add(value));
        sample
    }
}

pub(crate) fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Estimate {
    values.into_iter().map(f64::ln).collect::<Sample>().mean().map(f64::exp)
}

/// The `share` quantile of one or more values, with an interval from their order statistics.
pub(crate) fn quantile(mut values: Vec<f64>, share: f64) -> Estimate {
    values.sort_by(f64::total_cmp);
    let last = (values.len() - 1) as f64;
    let at = |rank: f64| values[rank.clamp(0.0, last) as usize];
    let (rank, error) = (share * last, Z * (values.len() as f64 * share * (1.0 - share)).sqrt());
    let value = (at(rank.floor()) + at(rank.ceil())) / 2.0;
    Estimate { value, low: at((rank - error).floor()), high: at((rank + error).ceil()) }
}

/// The rating difference that predicts this share of the points.
pub(crate) fn elo(share: f64) -> f64 {
    400.0 * (share / (1.0 - share)).log10()
}

pub(crate) fn share_for_elo(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Rng;

    #[test]
    fn intervals_hold_the_truth_about_nineteen_times_in_twenty() {
        let mut rng = Rng::new(1);
        let mut held = [0; 3];
        for _ in 0..2000 {
            let pairs: Sample = (0..40).map(|_| (0..2).filter(|_| rng.fraction() < 0.8).count() as f64 / 2.0).collect();
            let few: Sample = (0..6).map(|_| (0..12).map(|_| rng.fraction()).sum()).collect();
            let median = quantile((0..100).map(|_| rng.fraction()).collect(), 0.5);
            for (held, (estimate, truth)) in
                held.iter_mut().zip([(pairs.share(), 0.8), (few.mean(), 6.0), (median, 0.5)])
            {
                *held += u32::from((estimate.low..=estimate.high).contains(&truth));
            }
        }
        assert!(held.iter().all(|held| (1860..1970).contains(held)), "{held:?}");
    }

    #[test]
    fn the_interval_of_a_rate_allows_for_groups_that_differ() {
        let mut rng = Rng::new(2);
        let holds = |_: &u32| {
            let mut rate = Rate::default();
            for _ in 0..60 {
                let (occasions, chance) = (1 + rng.below(20), 0.6 * rng.fraction());
                rate.add_group((0..occasions).filter(|_| rng.fraction() < chance).count() as u64, occasions as u64);
            }
            (rate.estimate().low..=rate.estimate().high).contains(&0.3)
        };
        let held = (0..2000).filter(holds).count();
        assert!((1860..1970).contains(&held), "{held}");
    }

    #[test]
    fn the_interval_of_a_mean_matches_the_t_table() {
        for (count, t) in [(2, 12.706), (6, 2.571), (20, 2.093), (1000, 1.962), (100_000, 1.960)] {
            let mean = (0..count).map(|index| f64::from(index % 2)).collect::<Sample>().mean();
            let standard_error = 0.5 / f64::from(count - 1).sqrt();
            assert!(((mean.high - mean.value) / standard_error - t).abs() < 1e-3, "{count}: {mean:?}");
        }
        assert!(Sample::from_iter([1.0]).mean().low.is_nan());
    }

    #[test]
    fn a_clean_sweep_still_has_an_error_bar() {
        let sweep = Sample::from_iter([1.0; 10]).share();
        assert!((sweep.low - 0.7225).abs() < 1e-3 && sweep.high == 1.0, "{sweep:?}");
    }

    #[test]
    fn elo_follows_the_logistic_curve() {
        assert!((elo(0.75) - 190.85).abs() < 0.01 && (share_for_elo(190.85) - 0.75).abs() < 1e-4);
    }
}
