//! Between steps, which search takes, and whole moves, which players make.

use super::Searchable;
use crate::games::{Move, Step};

pub(crate) fn after<G: Searchable>(game: &G, state: &G::State, steps: &[Step]) -> G::State {
    steps.iter().fold(state.clone(), |state, &step| game.apply(&state, step))
}

pub(super) fn after_line<G: Searchable>(game: &G, state: &G::State, line: &[Move]) -> G::State {
    line.iter().fold(state.clone(), |state, steps| after(game, &state, steps))
}

/// The names of a line's moves, as far as they can be told.
pub(super) fn name_line<G: Searchable>(game: &G, state: &G::State, line: &[Move]) -> Vec<String> {
    let name = |state: &mut G::State, steps: &Move| {
        let name = game.name_move(state, steps)?;
        *state = after(game, state, steps);
        Some(name)
    };
    line.iter().scan(state.clone(), name).collect()
}

/// Groups steps into whole moves, dropping an unfinished last one.
pub(super) fn whole_moves<G: Searchable>(game: &G, state: &G::State, steps: &[Step]) -> Vec<Move> {
    let (mut moves, mut turn, mut state) = (vec![], Move::default(), state.clone());
    for &step in steps {
        let mover = game.player(&state);
        turn.push(step);
        state = game.apply(&state, step);
        if game.ends_move(&state, mover) {
            moves.push(std::mem::take(&mut turn));
        }
    }
    moves
}

/// Every legal move if each is a single step: those that search lists in its order, then those that it leaves out.
pub(super) fn single_step_moves<G: Searchable>(game: &G, state: &G::State) -> Option<Vec<Move>> {
    let count = Some(game.legal_move_count(state)).filter(|&count| count <= Step::LIMIT as u64)?;
    let legal = (0..count).map(|index| Some(game.legal_move(state, index)).filter(|steps| steps.len() == 1));
    let (mut moves, ranked) = (legal.collect::<Option<Vec<Move>>>()?, game.ranked_steps(state));
    let rank = |steps: &Move| ranked.iter().position(|&step| step == steps[0]).unwrap_or(ranked.len());
    moves.sort_by_cached_key(|steps| (game.is_waiting(state, steps), rank(steps)));
    Some(moves)
}
