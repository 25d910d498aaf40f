//! The cells that a move of one name always changes, such as those that a piece leaves and reaches. They tie names,
//! which are only text, to the board.

const CANDIDATES: usize = 4;
/// A cell gains 1 when it changes, up to `.0`, and loses `.1` when it does not. From `.2` up it is an anchor.
const VOTES: (u8, u8, u8) = (16, 4, 4);

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct Anchors([(u16, u8); CANDIDATES]);

impl Anchors {
    pub fn observe(&mut self, changed: &[u16]) {
        for (cell, votes) in self.0.iter_mut().filter(|(_, votes)| *votes > 0) {
            *votes = if changed.contains(cell) { (*votes).min(VOTES.0 - 1) + 1 } else { votes.saturating_sub(VOTES.1) };
        }
        for &cell in changed {
            let is_known = self.0.iter().any(|&(known, votes)| known == cell && votes > 0);
            if let Some(free) = self.0.iter_mut().find(|(_, votes)| *votes == 0).filter(|_| !is_known) {
                *free = (cell, 1);
            }
        }
    }

    #[inline(always)]
    pub fn cells(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().filter(|&(_, votes)| votes >= VOTES.2).map(|(cell, _)| cell.into())
    }
}
