//! The outlines that a player might close next, found from the position alone and in the same way for every player.

use super::outline_finder::{OutlineFinder, runs_of};
use super::schedule::{FreeRobot, FreeRobots};
use crate::games::rectangle::board::Board;
use crate::games::rectangle::geometry::{Cell, Heading, Rect};
use crate::games::rectangle::open_cells::OpenCells;
use crate::games::rectangle::state::State;
use crate::games::{Player, Rng};

/// The hill climbs for each player: this divided by the count of all robots, within the range. So the largest game
/// costs little more than the default one.
const CLIMB_BUDGET: usize = 256;
const CLIMBS: [usize; 2] = [2, 12];
const MAX_CLIMB_FAILURES: u32 = 10;
/// A climb values an outline that a rival can reach in time at this share of one that is safe.
const EXPOSED_FACTOR: f32 = 0.4;

/// An outline, and what decides whether it gets closed.
#[derive(Clone, Copy)]
pub(super) struct Prospect {
    pub rect: Rect,
    /// The cells that it would claim.
    pub gain: f64,
    /// The logarithm of the rounds that it needs.
    pub log_time: f64,
    /// The share of it that is painted.
    pub painted: f64,
    /// The logarithm of the nearest rival's distance over those rounds, and at most 0.
    pub clearance: f64,
    /// Whether no rival can reach it before it closes.
    pub is_safe: bool,
}

/// The player's prospects, or if `moved` is given, those once its robots alone have gone to these cells. `board` is the
/// state's, and is left as it was.
pub(super) fn prospects(
    state: &State,
    board: &mut Board,
    open: &OpenCells,
    player: Player,
    moved: Option<&[Cell]>,
) -> Vec<Prospect> {
    if !state.is_placed() {
        return vec![];
    }
    let (team, ready) = (moved.unwrap_or(state.team(player)), i16::from(moved.is_some()));
    let rivals: Vec<Cell> = state.standing().iter().filter(|robot| robot.1 != player).map(|robot| robot.0).collect();
    let distance = |rect: Rect| rivals.iter().map(|&cell| rect.distance_to_outline(cell)).min().unwrap_or(i16::MAX);
    let prospect = |board: &Board, rect: Rect, gain: i32, time: i16| Prospect {
        rect,
        gain: gain.into(),
        log_time: libm::log(time.into()),
        painted: f64::from(board.painted_on(rect, player)) / f64::from(rect.perimeter()),
        clearance: libm::log(f64::from(distance(rect) + 1) / f64::from(time + 2)).min(0.0),
        is_safe: distance(rect) > time,
    };

    // Hill climbing could miss an outline that a single step closes.
    let (mut found, mut rects) = (vec![], vec![]);
    for &robot in team.iter().filter(|_| moved.is_none()) {
        for step in Heading::ALL {
            board.settle(&[(robot.after(step, board.size), player)]);
            rects.extend(board.claims.iter().map(|claim| claim.rect));
            board.rewind();
        }
    }
    if moved.is_some() {
        board.settle(&team.iter().map(|&cell| (cell, player)).collect::<Vec<_>>());
        found.extend(board.claims.iter().map(|claim| prospect(board, claim.rect, open.gain(claim.rect), 1)));
    }

    let free_robots: FreeRobots = team.iter().map(|&cell| FreeRobot { cell, ready }).collect();
    let finder = OutlineFinder { board, open, player, free_robots: &free_robots, runs: &runs_of(board, player) };
    let is_in_time = |time: i16| time as u32 <= state.rounds_left();
    let mut rng = Rng::new(0);
    for climb in 0..(CLIMB_BUDGET / state.rules.all_robots()).clamp(CLIMBS[0], CLIMBS[1]) {
        let patience = f32::from(board.size) / [12.0, 6.0, 3.0][climb % 3];
        let evaluate = |rect, gain: i32, time: i16| {
            let value = gain as f32 * libm::expf(-f32::from(time) / patience);
            // An outline that is too slow keeps some value, so that a climb can get from it to one that is not.
            let lateness = if is_in_time(time) { 1.0 } else { 0.1 / f32::from(time) };
            value * lateness * if distance(rect) > time { 1.0 } else { EXPOSED_FACTOR }
        };
        let start = finder.seed(board.size / 3, &mut rng);
        rects.push(finder.climb(start, MAX_CLIMB_FAILURES, evaluate, &mut rng, &mut || true).0);
    }
    rects.sort_unstable();
    rects.dedup();
    for rect in rects {
        let (gain, time) = (finder.gain(rect), finder.time(rect).max(1));
        found.extend((gain > 0 && is_in_time(time)).then(|| prospect(board, rect, gain, time)));
    }
    board.rewind();
    found
}
