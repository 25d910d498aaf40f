//! The whole moves that the root chooses among.

use super::params::EXHAUSTIVE_MOVES;
use crate::games::Move;
use crate::search::moves::single_step_moves;
use crate::search::{RootPosition, Searchable};
use std::collections::HashSet;

/// The moves, likely best first, and whether the best of them is surely the best of all that are allowed.
pub(super) fn list<G: Searchable>(position: &RootPosition<G>, lines: usize) -> (Vec<Move>, bool) {
    let (game, state) = (&**position.game, position.state);
    if !position.moves.is_empty() {
        return (position.moves.to_vec(), true);
    }
    if let Some(moves) = single_step_moves(game, state) {
        return (moves, true);
    }
    let exhaustive = game.legal_move_count(state) <= EXHAUSTIVE_MOVES;
    // The root looks a little wider than other nodes, and wider still when many lines are wanted.
    for widening in 1.. {
        let extra = (!exhaustive).then_some(widening);
        let mut lister = MoveLister { game, extra, seen: HashSet::new(), moves: vec![], complete: true };
        lister.extend(state, &Move::default());
        if lister.complete || lister.moves.len() >= lines.min(EXHAUSTIVE_MOVES as usize) {
            let complete = lister.complete;
            return if lines > 1 {
                with_other_legal_moves(game, state, lister.moves, lines)
            } else {
                (lister.moves, complete)
            };
        }
    }
    unreachable!("a wide enough listing is complete")
}

/// Adds the legal moves that the game's steps leave out. None of them is the best, but one may be the second best.
fn with_other_legal_moves<G: Searchable>(
    game: &G,
    state: &G::State,
    mut moves: Vec<Move>,
    lines: usize,
) -> (Vec<Move>, bool) {
    let count = game.legal_move_count(state);
    let wanted = if count <= EXHAUSTIVE_MOVES { count as usize } else { lines };
    if moves.len() < wanted {
        let listed: HashSet<_> = moves.iter().map(|steps| game.name_move(state, steps)).collect();
        let others = (0..count).map(|index| game.legal_move(state, index));
        moves.extend(others.filter(|steps| !listed.contains(&game.name_move(state, steps))).take(wanted - moves.len()));
    }
    let complete = moves.len() as u64 >= count;
    (moves, complete)
}

struct MoveLister<'a, G> {
    game: &'a G,
    /// How many steps beyond the game's breadth to follow; None for all.
    extra: Option<usize>,
    /// The keys of the positions reached, so that each set of steps is taken in one order only.
    seen: HashSet<u64>,
    moves: Vec<Move>,
    complete: bool,
}

impl<G: Searchable> MoveLister<'_, G> {
    fn extend(&mut self, state: &G::State, so_far: &Move) {
        let steps = self.game.ranked_steps(state);
        let breadth = self.game.breadth(state);
        let most = self.extra.map_or(steps.len(), |extra| breadth + extra * breadth.min(3) - 1);
        for (rank, step) in steps.into_iter().enumerate() {
            if rank >= most || self.moves.len() as u64 > EXHAUSTIVE_MOVES {
                self.complete = false;
                return;
            }
            let (next, mut longer) = (self.game.apply(state, step), so_far.clone());
            longer.push(step);
            if !self.seen.insert(self.game.key(&next) ^ self.game.banked(&next) as u64) {
                continue;
            }
            if self.game.ends_move(&next, self.game.player(state)) {
                self.moves.push(longer);
            } else {
                self.extend(&next, &longer);
            }
        }
    }
}
