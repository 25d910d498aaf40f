//! Judging plans by the worst answer of rivals who know them.

pub(super) fn worst(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::INFINITY, f32::min)
}

/// The order in which a challenger meets the answers: first the kinds that hurt the bar most.
pub(super) fn order(bar: &[f32]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..bar.len()).collect();
    order.sort_by(|&one, &other| bar[one].total_cmp(&bar[other]));
    order
}

/// The alpha cut: one answer that leaves the challenger no better than the bar refutes it.
pub(super) fn is_beaten(bar: &[f32], latest: f32) -> bool {
    latest <= worst(bar)
}
