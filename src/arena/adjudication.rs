//! Ending games that their rules would let go on for ever.

use super::record::Ending;
use crate::engine::any_position::AnyPosition;
use crate::games::entry::GameType;
use crate::games::{Description, Player};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A game is scored as it stands after this many moves, unless the user names another number.
pub(crate) const MAX_MOVES: usize = 20_000;
const REPETITIONS: usize = 3;

/// The positions of a game so far.
#[derive(Clone, Default)]
pub(crate) struct History {
    hashes: Vec<u64>,
    counts: HashMap<u64, usize>,
}

impl History {
    pub fn push(&mut self, position: &dyn AnyPosition) {
        let mut hasher = DefaultHasher::new();
        position.describe().position.to_string().hash(&mut hasher);
        self.hashes.push(hasher.finish());
        *self.counts.entry(hasher.finish()).or_default() += 1;
    }

    /// Keeps the first `count` positions.
    pub fn truncate(&mut self, count: usize) {
        for hash in self.hashes.drain(count..) {
            self.counts.entry(hash).and_modify(|times| *times -= 1);
        }
    }

    /// Why a game that its rules have not ended is scored as it stands, after so many moves.
    pub fn ending(&self, moves: usize, max_moves: usize) -> Option<Ending> {
        let is_repeated = self.hashes.last().is_some_and(|last| self.counts[last] >= REPETITIONS);
        (moves >= max_moves).then_some(Ending::MoveLimit).or(is_repeated.then_some(Ending::Repetition))
    }
}

/// A position with the scores and winners that it has as it stands.
pub(crate) fn adjudicate(game: &dyn GameType, position: &dyn AnyPosition) -> Description {
    let end = position.describe();
    let scores = game.adjudicate(&end);
    Description { winners: leaders(&scores, None), scores, ..end }
}

/// The players with the highest score, leaving out one who forfeited.
pub(crate) fn leaders(scores: &[f64], out: Option<Player>) -> Vec<Player> {
    let standing = || (0..).map(Player).zip(scores).filter(|&(player, _)| Some(player) != out);
    let best = standing().map(|(_, &score)| score).reduce(f64::max);
    standing().filter(|&(_, &score)| Some(score) == best).map(|(player, _)| player).collect()
}
