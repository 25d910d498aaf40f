//! Judging plans by their mean over forecasts that were drawn without sight of any plan.
//!
//! Every plan meets the same forecasts, so a difference between two plans is not a difference of luck, and a few
//! playouts are enough to drop most challengers.

use super::params;

pub(super) fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

/// The order in which a challenger meets the forecasts. It starts anywhere, so that no one forecast rules out all.
pub(super) fn order(bar: &[f32], rng: &mut crate::games::Rng) -> Vec<usize> {
    let start = rng.below(bar.len());
    (start..bar.len()).chain(0..start).collect()
}

/// Whether a challenger is unlikely to match the bar, given its playouts so far as pairs of number and value.
pub(super) fn is_beaten(bar: &[f32], playouts: impl Iterator<Item = (usize, f32)>) -> bool {
    let (mut count, mut sum, mut squares) = (0.0, 0.0, 0.0);
    for (number, value) in playouts {
        let lead = value - bar[number];
        (count, sum, squares) = (count + 1.0, sum + lead, squares + lead * lead);
    }
    if count < params::FEWEST_TRIALS {
        return false;
    }
    let variance = (squares - sum * sum / count).max(0.0) / (count - 1.0);
    // The fewer forecasts remain, the less they can change.
    let unseen = 1.0 - count / bar.len() as f32;
    let is_a_twin = squares == 0.0 && count < params::TWIN_TRIALS;
    !is_a_twin && unseen > 0.0 && sum + params::DOUBT * (variance * count * unseen).sqrt() <= 0.0
}
