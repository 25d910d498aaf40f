//! Evaluating plans by their worst case over the counter-strategies of rivals who know them.

pub(super) fn worst(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::INFINITY, f32::min)
}

/// The order in which a mutant meets the counter-strategies: first those that hurt the baseline most.
pub(super) fn order(baseline: &[f32]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..baseline.len()).collect();
    order.sort_by(|&one, &other| baseline[one].total_cmp(&baseline[other]));
    order
}

/// The alpha cutoff: one counter-strategy that leaves the mutant no better than the baseline refutes it.
pub(super) fn is_cut_off(baseline: &[f32], latest: f32) -> bool {
    latest <= worst(baseline)
}
