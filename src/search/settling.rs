//! When a search's best move last changed, which tells how hard it is to find.

use super::{Analysis, Settled};
use parking_lot::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A search that samples looks again once its nodes have grown by one part in this many.
const GROWTH: u64 = 8;

#[derive(Default)]
pub(super) struct Settling {
    best: Mutex<Option<(String, Settled)>>,
    next_look: AtomicU64,
}

impl Settling {
    /// Whether to look at the best move now. It goes by nodes, so that a search that repeats gives the same figures.
    #[inline]
    pub fn is_due(&self, nodes: u64) -> bool {
        let is_due = nodes > self.next_look.load(Relaxed);
        if is_due {
            self.next_look.store(nodes + nodes / GROWTH, Relaxed);
        }
        is_due
    }

    /// Takes in the move that is best after so many nodes.
    pub fn note(&self, name: Option<String>, nodes: u64, depth: impl FnOnce() -> u32) {
        let is_new = |name: &String| self.best.lock().as_ref().is_none_or(|(best, _)| best != name);
        if let Some(name) = name.filter(is_new) {
            let depth = depth();
            *self.best.lock() = Some((name, Settled { depth, nodes }));
        }
    }

    /// A move that was not the best at the last look has only just become so.
    pub fn of(&self, analysis: &Analysis) -> Option<Settled> {
        let (reported, &Analysis { depth, nodes, .. }) = (analysis.best_move()?, analysis);
        let noted = self.best.lock().as_ref().filter(|(best, _)| best == reported).map(|&(_, settled)| settled);
        let since = noted.unwrap_or(Settled { depth, nodes });
        Some(Settled { depth: since.depth.min(depth), nodes: since.nodes.min(nodes) })
    }
}
