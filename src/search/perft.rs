//! Counting move sequences, to check rules and measure their speed.

use super::{Context, Control, Need, Request, Searchable, TimeHints, Worker, after};
use parking_lot::Mutex;

/// A count of move sequences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Perft {
    pub nodes: u64,
    /// True if the count was cut short.
    pub stopped: bool,
}

/// Counts the sequences of `depth` whole moves.
pub(crate) fn perft<G: Searchable>(game: &G, state: &G::State, depth: u32, context: Context) -> Perft {
    let request = Request::default().threads(1);
    let (control, first) = Control::start(&request, context, TimeHints { moves_left: 1, nodes_per_ms: 1 });
    let result = Mutex::new((0, true));
    control.run_threads(first, &|worker| *result.lock() = count(game, state, depth, worker), None);
    let (nodes, stopped) = result.into_inner();
    Perft { nodes, stopped }
}

/// Keeps its own stack, as a game with waiting moves can be asked for any depth.
fn count<G: Searchable>(game: &G, state: &G::State, depth: u32, worker: &mut Worker) -> (u64, bool) {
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
            let mut next = game.as_root(after(game, state, &game.legal_move(state, *untried)));
            let fetched = worker.wait_for(|keep_going| match path.len() as u32 + 1 == depth {
                true => game.fetch(&mut [&mut next], Need::Rules, keep_going).map(|()| None),
                false => game.with_children(&next, Need::Rules, keep_going),
            });
            let Ok(fetched) = fetched else { return (total, true) };
            let next = fetched.unwrap_or(next);
            let untried = moves(&next);
            path.push((next, untried));
        } else {
            return (total, true);
        }
    }
}
