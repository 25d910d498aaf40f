//! The step that last did best after the same steps by the same player, whatever the opponent did meanwhile.
//! Where the players' moves hardly interact, as early in a territory game, that is nearly always best again.

use crate::games::{Player, Step};

const SLOTS: usize = 1 << 12;

/// A hash of each player's own steps since the root.
#[derive(Clone, Copy)]
pub(super) struct Paths([u32; 2]);

impl Paths {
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

pub(super) struct Replies(Box<[Option<Step>]>);

impl Default for Replies {
    fn default() -> Self {
        Self(vec![None; SLOTS].into())
    }
}

impl Replies {
    #[inline]
    pub fn get(&self, paths: Paths, player: Player) -> Option<Step> {
        self.0[paths.slot(player)]
    }

    #[inline]
    pub fn set(&mut self, paths: Paths, player: Player, step: Step) {
        self.0[paths.slot(player)] = Some(step);
    }
}
