//! Move ordering by continuations, a relative of the killer heuristic: the step that last did best after the same steps
//! by the same player, whatever the opponent did meanwhile. Where the players' moves hardly interact, as early in a
//! territory game, that step is nearly always best again.

use crate::games::{Player, Step};

const SLOTS: usize = 1 << 12;

/// A hash of each player's own steps since the root.
#[derive(Clone, Copy)]
pub(super) struct PathHashes([u32; 2]);

impl PathHashes {
    pub const ROOT: Self = Self([1, 2]);

    #[inline]
    pub fn after(mut self, player: Player, step: Step) -> Self {
        let path = &mut self.0[player.index() & 1];
        *path = (path.rotate_left(15) ^ (u32::from(step.0) + 1)).wrapping_mul(0x9E37_79B1);
        self
    }

    #[inline]
    fn slot(self, player: Player) -> usize {
        (self.0[player.index() & 1] >> 20) as usize % SLOTS
    }
}

pub(super) struct Continuations(Box<[Option<Step>]>);

impl Default for Continuations {
    fn default() -> Self {
        Self(vec![None; SLOTS].into())
    }
}

impl Continuations {
    #[inline]
    pub fn get(&self, paths: PathHashes, player: Player) -> Option<Step> {
        self.0[paths.slot(player)]
    }

    #[inline]
    pub fn set(&mut self, paths: PathHashes, player: Player, step: Step) {
        self.0[paths.slot(player)] = Some(step);
    }
}
