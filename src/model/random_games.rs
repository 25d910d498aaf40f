//! Random games, played side by side so that each request makes a move in all of them.

use super::{Apply, Position, Values};
use crate::games::Rng;

/// A game is given up after so many moves.
const MAX_MOVES: usize = 4000;
/// A game's last positions, by which an estimate is judged. An even number cancels whose turn it is.
pub(super) const LAST_POSITIONS: usize = 4;
/// The most positions that are kept of a game, and about the most text.
const KEPT: (usize, usize) = (64, 96 << 10);

pub(crate) struct RandomGame<P> {
    /// Positions at even intervals, and the last few before the end.
    pub positions: Vec<P>,
    pub end: P,
    pub moves: usize,
}

impl<P: Position> RandomGame<P> {
    /// For one that was given up, the estimate.
    pub fn result(&self) -> Option<Values> {
        self.end.result().or(self.end.estimate())
    }
}

struct Walk<P> {
    kept: Vec<P>,
    interval: usize,
    latest: Vec<P>,
    at: P,
    moves: usize,
}

pub(crate) struct RandomGames<P>(Vec<Walk<P>>);

impl<P> Default for RandomGames<P> {
    fn default() -> Self {
        Self(vec![])
    }
}

impl<P: Position + Clone> RandomGames<P> {
    /// Starts a game from a position that is not over.
    pub fn add(&mut self, start: &P) {
        self.0.push(Walk { kept: vec![], interval: 1, latest: vec![], at: start.clone(), moves: 0 });
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Makes a move in every game, and gives those that have ended. If that fails, nothing changes.
    ///
    /// It tries so many moves in each, and takes the first that `is_eventful`, or else the last.
    pub fn step<E>(
        &mut self,
        tries: usize,
        is_eventful: &dyn Fn(&P, &P) -> bool,
        rng: &mut Rng,
        apply: Apply<P, E>,
    ) -> Result<Vec<RandomGame<P>>, E> {
        let tries_at = |at: &P| if at.mover().is_some() { tries.min(at.move_count()) } else { 1 };
        let starts = self.0.iter().flat_map(|walk| std::iter::repeat_n(&walk.at, tries_at(&walk.at)));
        let jobs: Vec<_> = starts.map(|at| (at, at.draw(rng.fraction()))).collect();
        let mut made = apply(&jobs)?.into_iter();
        for walk in &mut self.0 {
            let mut tried = Vec::from_iter(made.by_ref().take(tries_at(&walk.at)));
            let last = tried.len() - 1;
            let chosen = tried[..last].iter().position(|next| is_eventful(&walk.at, next));
            walk.advance(tried.swap_remove(chosen.unwrap_or(last)));
        }
        let ended = self.0.extract_if(.., |walk| walk.at.move_count() == 0 || walk.moves >= MAX_MOVES);
        Ok(ended
            .map(|Walk { mut kept, latest, at, moves, .. }| {
                kept.extend(latest);
                RandomGame { positions: kept, end: at, moves }
            })
            .collect())
    }
}

impl<P: Position> Walk<P> {
    fn advance(&mut self, next: P) {
        let most = (KEPT.1 / (next.state().len() + next.board().map_or(0, str::len) + 16 * next.move_count() + 1))
            .clamp(4, KEPT.0);
        self.latest.push(std::mem::replace(&mut self.at, next));
        self.moves += 1;
        if self.latest.len() > LAST_POSITIONS {
            let earlier = self.latest.remove(0);
            // An odd interval keeps the positions of both players.
            self.kept.extend(self.moves.is_multiple_of(self.interval).then_some(earlier));
        }
        if self.kept.len() > most {
            let mut count = 0;
            self.kept.retain(|_| {
                count += 1;
                count % 4 < 2
            });
            self.interval = 2 * self.interval + 1;
        }
    }
}
