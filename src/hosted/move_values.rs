//! How the playouts have gone in which a move of each name was made, wherever that was. It gives a new node priors, while
//! its own RAVE has yet to see anything.

use super::MAX_PLAYERS;
use crate::games::Player;

const SLOTS: usize = 4096;
/// A mean follows about this many playouts, and starts from 0 as if that had the second number.
const WINDOW: (f32, f32) = (400.0, 20.0);

pub(super) struct MoveValues {
    /// By label: the playouts, and their mean result above the usual.
    moves: Box<[(f32, f32)]>,
    /// The same for each player's playouts in all.
    usual: [(f32, f32); MAX_PLAYERS],
}

impl Default for MoveValues {
    fn default() -> Self {
        Self { moves: vec![(WINDOW.1, 0.0); SLOTS].into(), usual: Default::default() }
    }
}

fn add((count, mean): &mut (f32, f32), sample: f32) {
    *count = (*count + 1.0).min(WINDOW.0);
    *mean += (sample - *mean) / *count;
}

impl MoveValues {
    pub const BYTES: usize = 8 * SLOTS;

    pub fn add_playout(&mut self, results: &[f32; MAX_PLAYERS]) {
        self.usual.iter_mut().zip(results).for_each(|(usual, &result)| add(usual, result));
    }

    pub fn add_move(&mut self, player: Player, label: u64, result: f32) {
        add(&mut self.moves[label as usize % SLOTS], result - self.usual[player.index()].1);
    }

    /// How much better than usual its player has done with a move.
    pub fn advantage(&self, label: u64) -> f32 {
        self.moves[label as usize % SLOTS].1
    }
}
