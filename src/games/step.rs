//! Moves as search sees them: a few small steps by one player.

use arrayvec::ArrayVec;
use std::ops::Deref;

/// One decision within a turn, numbered as the game likes, below [`Step::LIMIT`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step(pub u16);

impl Step {
    /// Steps are numbered below this.
    pub const LIMIT: usize = 512;
}

/// One player's whole turn: up to 16 steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Move(ArrayVec<Step, { Move::MAX_STEPS }>);

impl Move {
    pub(crate) const MAX_STEPS: usize = 16;

    /// Adds a step to the end.
    pub fn push(&mut self, step: Step) {
        self.0.push(step);
    }
}

impl From<Step> for Move {
    fn from(step: Step) -> Self {
        Self::from_iter([step])
    }
}

impl FromIterator<Step> for Move {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl Deref for Move {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

/// The steps open in a position, each with a priority. Search tries high priorities first.
///
/// It reads as a slice of `(step, priority)`, so a game's own [`play_out`](super::Game::play_out) can choose among
/// what [`Game::steps`](super::Game::steps) lists. It holds up to [`Step::LIMIT`] steps and never allocates.
///
/// ```
/// use kibitzer::{Step, Steps};
///
/// let mut steps = Steps::default();
/// steps.push(Step(3), 0);
/// steps.push(Step(5), 100);
/// assert_eq!(steps.len(), 2);
/// assert_eq!(steps.iter().max_by_key(|(_, priority)| priority), Some(&(Step(5), 100)));
/// steps.clear();
/// assert!(steps.is_empty());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Steps(pub(crate) ArrayVec<(Step, i16), { Step::LIMIT }>);

impl Steps {
    /// Adds a step. Use 0 for all if there is nothing to go by. Minimax needs only their order, while MCTS reads them
    /// as log-odds in hundredths: a step with 100 more is about 2.7 times as likely to be the best.
    #[inline]
    pub fn push(&mut self, step: Step, priority: i16) {
        self.0.push((step, priority));
    }

    /// Removes all steps, so that the list can be filled for another position.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The steps of `state`, highest priority first.
    pub(crate) fn ranked<G: super::Game>(game: &G, state: &G::State) -> Vec<Step> {
        let mut steps = Steps::default();
        game.steps(state, &mut steps);
        steps.by_priority()
    }

    /// The steps, highest priority first.
    pub(crate) fn by_priority(mut self) -> Vec<Step> {
        self.0.sort_by_key(|&(_, priority)| std::cmp::Reverse(priority));
        self.0.iter().map(|&(step, _)| step).collect()
    }
}

impl Deref for Steps {
    type Target = [(Step, i16)];

    #[inline]
    fn deref(&self) -> &[(Step, i16)] {
        &self.0
    }
}
