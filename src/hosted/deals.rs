//! The deals that one search has been given. Where the same few keep coming, as in a small poker, most are drawn from
//! those, and a simulation then needs nothing of the host.

use super::Node;
use crate::games::{Player, Rng};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Deals are drawn again once there are so many for each different one.
const REPEATS: usize = 6;
/// The most different deals of one position, the most in all, and the most positions.
const MOST: (usize, usize, usize) = (64, 4096, 512);
/// A position with n deals is asked for another after n² / this many uses, so that their odds come ever nearer the truth.
/// With fewer, the search takes their luck for the worth of a move, and its score is too high.
const USES_DIVISOR: usize = 64;

#[derive(Default)]
pub(super) struct Deals(HashMap<(u64, Player), Drawn>);

#[derive(Default)]
struct Drawn {
    /// The keys in the search's pool of positions, which may recycle any.
    keys: Vec<u64>,
    different: HashSet<u64>,
    uses: usize,
}

impl Deals {
    /// The key of an earlier deal of this position, unless the host is to be asked.
    pub fn again(&mut self, node: &Node, player: Player, rng: &mut Rng) -> Option<u64> {
        let Drawn { keys, different, uses } = self.0.get_mut(&(node.key, player))?;
        *uses += 1;
        let is_whole = different.len() <= MOST.0 && keys.len() >= REPEATS * different.len();
        let is_due = keys.len() < MOST.1 && *uses * USES_DIVISOR > keys.len() * keys.len();
        (is_whole && !is_due).then(|| keys[rng.below(keys.len())])
    }

    pub fn add(&mut self, node: &Node, player: Player, dealt: &Arc<Node>) {
        if self.0.len() < MOST.2 || self.0.contains_key(&(node.key, player)) {
            let Drawn { keys, different, .. } = self.0.entry((node.key, player)).or_default();
            if different.len() <= MOST.0 && keys.len() < MOST.1 {
                keys.push(dealt.key);
                different.insert(dealt.key);
            }
        }
    }
}
