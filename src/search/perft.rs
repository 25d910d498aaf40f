//! Counting move sequences, to check rules and measure their speed.

use super::{Control, Job, Limits, Tempo, Worker, after};
use crate::games::Game;
use parking_lot::Mutex;

/// The sequences of `depth` whole moves, and whether the count was stopped before the end.
pub(crate) fn perft<G: Game>(game: &G, state: &G::State, depth: u32, job: Job) -> (u64, bool) {
    let control =
        Control::new(Job { threads: 1, limits: Limits::default(), ..job }, Tempo { moves_left: 1, nodes_per_ms: 1 });
    let result = Mutex::new((0, true));
    control.drive(&|worker| *result.lock() = count(game, state, depth, worker), None);
    result.into_inner()
}

/// Keeps its own stack, as a game with waiting moves can be asked for any depth.
fn count<G: Game>(game: &G, state: &G::State, depth: u32, worker: &mut Worker) -> (u64, bool) {
    let moves = |state: &G::State| if game.is_over(state) { 0 } else { game.legal_move_count(state) };
    if depth == 0 {
        return (1, false);
    }
    let (mut path, mut total) = (vec![(state.clone(), moves(state))], 0u64);
    loop {
        let at_last_move = path.len() as u32 == depth;
        let Some((state, untried)) = path.last_mut() else { return (total, false) };
        if at_last_move || *untried == 0 {
            total = total.saturating_add(*untried);
            path.pop();
        } else if worker.tick(1) {
            *untried -= 1;
            let next = game.as_root(after(game, state, &game.legal_move(state, *untried)));
            let untried = moves(&next);
            path.push((next, untried));
        } else {
            return (total, true);
        }
    }
}
