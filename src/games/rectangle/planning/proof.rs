//! Proven bounds on the final lead. Playouts prove nothing, so `outcome` and `exact` come from here alone.

use super::Planner;
use super::sure_move::sure_move;
use crate::games::Player;
use crate::games::rectangle::board::Board;
use crate::games::rectangle::geometry::{Cell, Heading};
use crate::games::rectangle::notation::Orders;
use crate::games::rectangle::state::State;
use std::ops::RangeInclusive;

/// The most cells that are painted to find out what is within reach. Past it, every open cell is taken to be.
const MAX_CELLS_IN_REACH: usize = 2000;

impl Planner<'_> {
    /// The least final lead after this move, whatever the rivals do, and the greatest after any move.
    pub fn lead_bounds(&self, orders: &Orders) -> RangeInclusive<i32> {
        let (state, player) = (self.state, self.player);
        let board = &mut self.report_scratch.lock().board;
        let max_gain = |anyone: Player| self.outlook.standings[anyone.index()].max_gain;
        let sure = min_gain(state, board, player, orders);
        let lead_with = |gain: &dyn Fn(Player) -> u32| {
            let scores = state.rules.all_players().map(|anyone| state.scores()[anyone.index()] + gain(anyone));
            state.lead(player, &scores.collect::<Vec<_>>())
        };
        let worst = |anyone: Player| {
            if anyone == player { sure } else { max_gain(anyone).min(state.board.open - sure) }
        };
        let best = |anyone: Player| if anyone == player { max_gain(player) } else { 0 };
        lead_with(&worst)..=lead_with(&best)
    }
}

/// For each player, a lower bound on the cells that its best move claims in this round.
pub(super) fn min_gains(state: &State, board: &mut Board) -> Vec<u32> {
    let sure = |player| sure_move(state, board, player).map_or(0, |orders| min_gain(state, board, player, &orders));
    state.rules.all_players().map(sure).collect()
}

/// For each player, an upper bound on the cells that it can still claim.
pub(super) fn max_gains(state: &State, board: &mut Board) -> Vec<u32> {
    state.rules.all_players().map(|player| max_gain(state, board, player, state.rounds_left())).collect()
}

/// An upper bound on the cells that the player can claim in so many rounds: what it would get by painting all
/// that it can reach.
fn max_gain(state: &State, board: &mut Board, player: Player, rounds: u32) -> u32 {
    if !state.is_placed() || state.robots.len() * (2 * rounds as usize * (rounds as usize + 1) + 1) > MAX_CELLS_IN_REACH
    {
        return board.open;
    }
    let (reach, size) = (rounds as i16, board.size);
    let around = |&robot: &Cell| {
        let row =
            move |dy: i16| (dy.abs() - reach..=reach - dy.abs()).map(move |dx| Cell::new(robot.x + dx, robot.y + dy));
        (-reach..=reach).flat_map(row).map(move |cell| (cell.clamped(size), player))
    };
    let mut cells: Vec<(Cell, Player)> = state.team(player).iter().flat_map(around).collect();
    cells.sort_unstable_by_key(|(cell, _)| (cell.y, cell.x));
    cells.dedup();
    gain_from(board, player, &cells)
}

/// A lower bound on the cells that the move claims in this round: what it gets if the rivals wipe every cell that they
/// can reach, less all that they might claim inside.
pub(super) fn min_gain(state: &State, board: &mut Board, player: Player, orders: &Orders) -> u32 {
    if !state.is_placed() {
        return 0;
    }
    let mut robots: Vec<(Cell, Player)> =
        state.destinations(player, orders).into_iter().map(|cell| (cell, player)).collect();
    for (cell, rival) in state.standing().into_iter().filter(|robot| robot.1 != player) {
        let wipe = |step| [rival, player].map(|anyone| (cell.after(step, board.size), anyone));
        robots.extend(Heading::ALL.into_iter().flat_map(wipe));
    }
    let rivals = state.rules.all_players().filter(|&rival| rival != player);
    rivals.fold(gain_from(board, player, &robots), |gain, rival| match gain {
        0 => 0,
        _ => gain.saturating_sub(max_gain(state, board, rival, 1)),
    })
}

fn gain_from(board: &mut Board, player: Player, robots: &[(Cell, Player)]) -> u32 {
    let before = board.scores[player.index()];
    board.settle(robots);
    let gain = board.scores[player.index()] - before;
    board.rewind();
    gain
}
