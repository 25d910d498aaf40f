//! One step of the tree, with its statistics.
//!
//! Threads update statistics with a plain load and store. An update can be lost, but a count and its mean share one
//! word and so always belong together. Proofs are only ever set to what is true, so their races are harmless.

use super::params::*;
use crate::games::{Game, Step, Steps};
use crate::search::Outcome;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64, Ordering::Relaxed};

/// A count of playouts and their mean result.
#[derive(Default)]
pub(super) struct MeanResult(AtomicU64);

impl MeanResult {
    #[inline]
    pub fn get(&self) -> (f32, f32) {
        let bits = self.0.load(Relaxed);
        ((bits >> 32) as u32 as f32, f32::from_bits(bits as u32))
    }

    /// Adds `count` playouts whose results come to `sum`.
    #[inline]
    pub fn add(&self, count: u32, sum: f32) {
        let bits = self.0.load(Relaxed);
        let (total, mean) = (((bits >> 32) as u32).saturating_add(count), f32::from_bits(bits as u32));
        let mean = mean + (sum - mean * count as f32) / (total as f32).min(MEAN_WINDOW);
        self.0.store(u64::from(total) << 32 | u64::from(mean.to_bits()), Relaxed);
    }
}

/// Everything here is for the player who takes the step.
#[derive(Default)]
pub(super) struct Edge {
    pub step: Step,
    /// The chance that this is the best step, going by its priority, in 65,535ths.
    prior: u16,
    proof: AtomicU8,
    /// The simulations that are below this edge just now, for virtual loss.
    pub in_flight: AtomicU8,
    margin: AtomicU32,
    pub results: MeanResult,
    /// The playouts in which the player took this step at any later time.
    pub rave: MeanResult,
    pub below: OnceLock<Box<[Edge]>>,
}

impl Edge {
    /// Edges for a position's steps, likely best first.
    pub fn for_steps<G: Game>(game: &G, state: &G::State) -> Box<[Edge]> {
        let mut steps = Steps::default();
        game.steps(state, &mut steps);
        debug_assert!(!steps.0.is_empty(), "an unfinished game has a step");
        steps.0.sort_unstable_by_key(|&(step, priority)| (std::cmp::Reverse(priority), step));
        let top = steps.0.first().map_or(0.0, |&(_, priority)| f32::from(priority));
        let odds = |priority: i16| fast_exp((f32::from(priority) - top) / PRIOR_TEMPERATURE);
        let scale = 65_535.0 / steps.0.iter().map(|&(_, priority)| odds(priority)).sum::<f32>();
        let edge = |&(step, priority)| Edge {
            step,
            prior: ((odds(priority) * scale) as u16).max(MIN_PRIOR),
            ..Edge::default()
        };
        steps.0.iter().map(edge).collect()
    }

    pub fn for_indices(count: usize) -> Box<[Edge]> {
        (0..count).map(|place| Edge { step: Step(place as u16), ..Edge::default() }).collect()
    }

    pub fn children(&self) -> &[Edge] {
        self.below.get().map_or(&[], |children| children)
    }

    #[inline]
    pub fn playouts(&self) -> f32 {
        self.results.get().0
    }

    #[inline]
    pub fn prior(&self) -> f32 {
        f32::from(self.prior) * (1.0 / 65_535.0)
    }

    /// The mean result, leaning on RAVE while the edge has few playouts of its own.
    #[inline]
    pub fn estimate(&self) -> f32 {
        let ((count, mean), (rave_count, rave_mean)) = (self.results.get(), self.rave.get());
        let rave_count = rave_count.min(RAVE_EQUIVALENCE);
        (count * mean + rave_count * rave_mean + 1.0) / (count + rave_count + 2.0)
    }

    /// The mean final lead.
    pub fn margin(&self) -> f32 {
        f32::from_bits(self.margin.load(Relaxed))
    }

    #[inline]
    pub fn record(&self, count: u32, wins: f32, margins: f32) {
        self.results.add(count, wins);
        let mean = self.margin() + (margins - self.margin() * count as f32) / self.playouts().clamp(1.0, MEAN_WINDOW);
        self.margin.store(mean.to_bits(), Relaxed);
    }

    #[inline]
    pub fn proof(&self) -> Option<Outcome> {
        [None, Some(Outcome::Loss), Some(Outcome::Draw), Some(Outcome::Win)][usize::from(self.proof.load(Relaxed) & 3)]
    }

    pub fn prove(&self, outcome: Outcome) {
        debug_assert!(self.proof().is_none_or(|known| known == outcome), "proofs never contradict each other");
        self.proof.store(outcome as u8 + 1, Relaxed);
    }
}

/// An exponential to within 6%, written into the bits: quick, and the same on every platform.
fn fast_exp(power: f32) -> f32 {
    f32::from_bits(((power.max(-60.0) * std::f32::consts::LOG2_E + 127.0) * (1 << 23) as f32) as u32)
}

/// The outcome for the player who chooses among `edges`, if their proofs settle it.
pub(super) fn proof_of(edges: &[Edge]) -> Option<Outcome> {
    let (mut best, mut all_proven) = (None, true);
    for proof in edges.iter().map(Edge::proof) {
        best = best.max(proof);
        all_proven &= proof.is_some();
    }
    best.filter(|&best| all_proven || best == Outcome::Win)
}
