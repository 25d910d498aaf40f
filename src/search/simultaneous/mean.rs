//! Evaluating plans by their mean over forecasts that were sampled without sight of any plan.
//!
//! Every plan meets the same forecasts (common random numbers), so a paired test drops most mutants early.

use super::params;

pub(super) fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

/// The order in which a mutant meets the forecasts. It starts at random, so that no one forecast rejects every mutant.
pub(super) fn order(baseline: &[f32], rng: &mut crate::games::Rng) -> Vec<usize> {
    let start = rng.below(baseline.len());
    (start..baseline.len()).chain(0..start).collect()
}

/// Whether a mutant is unlikely to match the baseline, given its playouts so far as pairs of number and value.
pub(super) fn is_cut_off(baseline: &[f32], playouts: impl Iterator<Item = (usize, f32)>) -> bool {
    let (mut count, mut sum, mut squares) = (0.0, 0.0, 0.0);
    for (number, value) in playouts {
        let lead = value - baseline[number];
        (count, sum, squares) = (count + 1.0, sum + lead, squares + lead * lead);
    }
    if count < params::MIN_PLAYOUTS {
        return false;
    }
    let variance = (squares - sum * sum / count).max(0.0) / (count - 1.0);
    // The finite population correction: the fewer forecasts remain, the less they can change the mean.
    let unseen = 1.0 - count / baseline.len() as f32;
    let is_tied_so_far = squares == 0.0 && count < params::MIN_PLAYOUTS_IF_TIED;
    !is_tied_so_far && unseen > 0.0 && sum + params::CUTOFF_STANDARD_ERRORS * (variance * count * unseen).sqrt() <= 0.0
}
