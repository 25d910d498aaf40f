//! What searches have found out about a game under one set of rules. It is kept beside the game's positions, and is
//! forgotten with them.

use super::look_ahead::Outlook;
use super::mobility::Swing;
use super::move_values::MoveValues;
use super::rave_gauge::RaveGauge;
use super::reach::Reach;
use super::spread::Spread;
use crate::search::Pooled;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};

const HISTORY_SLOTS: usize = 4096;
/// A move's merit stays below this.
const MAX_MERIT: i32 = 1 << 14;

#[derive(Default)]
pub(super) struct Experience {
    pub rave: Mutex<RaveGauge>,
    pub move_values: Mutex<MoveValues>,
    /// The results of the playouts that have come to an end.
    pub endings: Mutex<Spread>,
    pub reach: Mutex<Reach>,
    pub outlook: Mutex<Outlook>,
    pub history: History,
    /// Of the estimate, and of a first model.
    pub swings: Mutex<[Swing; 2]>,
    pub was_used: AtomicBool,
}

impl Pooled for Experience {
    fn bytes(&self) -> usize {
        size_of::<Self>() + 4 * HISTORY_SLOTS + MoveValues::BYTES + Outlook::MEMO_BYTES
    }

    /// It is small, and took long to find out.
    fn spare(&self) -> bool {
        self.was_used.swap(false, Relaxed)
    }
}

/// The history heuristic: how often, and in how deep a search, a move of each name has been the best.
pub(super) struct History(Box<[AtomicI32]>);

impl Default for History {
    fn default() -> Self {
        Self((0..HISTORY_SLOTS).map(|_| AtomicI32::new(0)).collect())
    }
}

impl History {
    pub fn merit(&self, label: u64) -> i32 {
        self.0[label as usize % HISTORY_SLOTS].load(Relaxed)
    }

    /// The nearer a merit is to the most, the less it grows.
    pub fn credit(&self, label: u64, depth: u32) {
        let (merit, bonus) = (self.merit(label), 8 * depth.min(16).pow(2) as i32);
        self.0[label as usize % HISTORY_SLOTS].store(merit + bonus - merit * bonus / MAX_MERIT, Relaxed);
    }

    /// Lets what the last searches found count for more than what came before.
    pub fn fade(&self) {
        self.0.iter().for_each(|merit| merit.store(merit.load(Relaxed) / 2, Relaxed));
    }
}
