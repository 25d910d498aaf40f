//! How much to ask of a host at once, learned from how long it takes.

use std::time::Duration;

/// Long enough that the round trips cost little, and short enough that a stop wastes little.
const BATCH_SECONDS: f64 = 0.003;
const SIMULATIONS: (usize, usize) = (4, crate::games::MAX_BATCH);
const MAX_PLAYOUTS: f64 = 16.0;
/// A leaf's playouts should take this many times as long as the move that made it, which is mostly overhead.
const PLAYOUTS_PER_MOVE: f64 = 3.0;
/// The weight of the latest timing.
const SMOOTHING: f64 = 0.1;

/// The default suits a search that must not depend on timing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    /// In seconds, for one leaf.
    apply: Option<f64>,
    play_out: Option<f64>,
    playouts: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self { apply: None, play_out: None, playouts: 1.0 }
    }
}

impl Pace {
    pub fn simulations(&self) -> usize {
        let leaf = self.apply.map(|apply| apply + self.play_out.unwrap_or(0.0));
        leaf.map_or(8, |seconds| ((BATCH_SECONDS / seconds) as usize).clamp(SIMULATIONS.0, SIMULATIONS.1))
    }

    /// The same where there are no playouts.
    pub fn moves(&self) -> usize {
        Self { play_out: None, ..*self }.simulations()
    }

    /// What a move takes, or a guess before one has been timed.
    pub fn move_seconds(&self) -> f64 {
        self.apply.unwrap_or(30e-6)
    }

    pub fn playouts(&self) -> u32 {
        self.playouts.round() as u32
    }

    pub fn record_moves(&mut self, jobs: usize, time: Duration) {
        smooth(&mut self.apply, jobs, time);
    }

    pub fn record_playouts(&mut self, leaves: usize, time: Duration) {
        smooth(&mut self.play_out, leaves, time);
        // In a small batch, the round trip would pass for the cost of the work.
        if let Some((apply, play_out)) = self.apply.zip(self.play_out).filter(|_| leaves >= SIMULATIONS.0) {
            let change = if play_out < PLAYOUTS_PER_MOVE * apply { 1.05 } else { 0.95 };
            self.playouts = (self.playouts * change).clamp(1.0, MAX_PLAYOUTS);
        }
    }
}

fn smooth(mean: &mut Option<f64>, items: usize, time: Duration) {
    if items > 0 {
        let each = time.as_secs_f64() / items as f64;
        // One pause, such as a copy of the host starting, must not shrink the batches for long.
        let next = |mean: f64| mean + (each.min(4.0 * mean) - mean) * SMOOTHING * (items as f64 / 8.0).min(1.0);
        *mean = Some(mean.map_or(each.min(BATCH_SECONDS / 8.0), next));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(move_micros: u32, playout_micros: u32) -> (usize, u32) {
        let mut pace = Pace::default();
        for _ in 0..500 {
            let leaves = pace.simulations() as u32;
            pace.record_moves(leaves as usize, Duration::from_micros(move_micros.into()) * leaves);
            pace.record_playouts(
                leaves as usize,
                Duration::from_micros(playout_micros.into()) * leaves * pace.playouts(),
            );
        }
        (pace.simulations(), pace.playouts())
    }

    #[test]
    fn quick_playouts_come_several_to_a_leaf_and_slow_ones_in_small_batches() {
        assert_eq!(settled(20, 1), (32, 16));
        assert_eq!(settled(20, 5000), (4, 1));
        assert!((4..=8).contains(&settled(20, 10).1));
    }
}
