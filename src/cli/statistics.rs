//! Estimates with 95% confidence intervals.

use serde::Serialize;

/// The normal quantile for 95%, two-sided.
const Z: f64 = 1.96;

/// An estimate and its 95% confidence interval. In JSON, a bound that the data cannot give is null.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Applies a rising function.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self { value: function(self.value), low: function(self.low), high: function(self.high) }
    }

    pub fn show(self, number: impl Fn(f64) -> String) -> String {
        if self.low.is_nan() {
            return number(self.value);
        }
        format!("{} ({} to {})", number(self.value), number(self.low), number(self.high))
    }
}

/// Independent observations, summed as they come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    count: f64,
    mean: f64,
    /// The sum of squared distances from the mean.
    spread: f64,
}

impl Sample {
    pub fn add(&mut self, value: f64) {
        let distance = value - self.mean;
        self.count += 1.0;
        self.mean += distance / self.count;
        self.spread += distance * (value - self.mean);
    }

    /// The mean, with Student's interval.
    pub fn mean(&self) -> Estimate {
        let freedom = self.count - 1.0;
        // From five degrees of freedom on, this series for the quantile is within 0.4%.
        let series = Z + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3);
        let quantile = [f64::NAN, 12.706, 4.303, 3.182, 2.776].get(freedom as usize).copied().unwrap_or(series);
        let error = quantile * (self.spread / freedom / self.count).sqrt();
        Estimate { value: self.mean, low: self.mean - error, high: self.mean + error }
    }

    /// The mean of values from 0 to 1. The interval is Wilson's, for as many coin flips as would vary this much,
    /// so a clean sweep still has an error bar. One imagined extreme value keeps a small sample modest.
    pub fn share(&self) -> Estimate {
        let (share, flip) = (self.mean, self.mean * (1.0 - self.mean));
        let flips = if flip > 0.0 { self.count * self.count * flip / (self.spread + flip) } else { self.count };
        let pull = Z * Z / flips;
        let (centre, error) = (share + pull / 2.0, (pull * flip + pull * pull / 4.0).sqrt());
        let low = if share == 0.0 { 0.0 } else { (centre - error) / (1.0 + pull) };
        let high = if share == 1.0 { 1.0 } else { (centre + error) / (1.0 + pull) };
        Estimate { value: share, low, high }
    }

    /// For values from 0 to 1: the log-likelihood ratio of a true mean of `alternative` against one of `null`,
    /// in the normal approximation of the generalised SPRT.
    pub fn log_likelihood_ratio(&self, null: f64, alternative: f64) -> f64 {
        let variance = (self.spread + 0.25) / self.count;
        self.count * (alternative - null) * (2.0 * self.mean - null - alternative) / (2.0 * variance)
    }
}

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut sample = Sample::default();
        values.into_iter().for_each(|value| sample.add(value));
        sample
    }
}

pub(super) fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Estimate {
    values.into_iter().map(f64::ln).collect::<Sample>().mean().map(f64::exp)
}

/// The value that `share` of at least one value lie below, with an interval from the ranks around it.
pub(super) fn quantile(mut values: Vec<f64>, share: f64) -> Estimate {
    values.sort_by(f64::total_cmp);
    let last = (values.len() - 1) as f64;
    let at = |rank: f64| values[rank.clamp(0.0, last) as usize];
    let (rank, error) = (share * last, Z * (values.len() as f64 * share * (1.0 - share)).sqrt());
    let value = (at(rank.floor()) + at(rank.ceil())) / 2.0;
    Estimate { value, low: at((rank - error).floor()), high: at((rank + error).ceil()) }
}

/// The rating difference that predicts this share of the points.
pub(super) fn elo(share: f64) -> f64 {
    400.0 * (share / (1.0 - share)).log10()
}

pub(super) fn share_for_elo(elo: f64) -> f64 {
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
    fn a_clean_sweep_still_has_an_error_bar() {
        let sweep = Sample::from_iter([1.0; 10]).share();
        assert!((sweep.low - 0.7225).abs() < 1e-3 && sweep.high == 1.0, "{sweep:?}");
    }

    #[test]
    fn elo_follows_the_logistic_curve() {
        assert!((elo(0.75) - 190.85).abs() < 0.01 && (share_for_elo(190.85) - 0.75).abs() < 1e-4);
    }
}
