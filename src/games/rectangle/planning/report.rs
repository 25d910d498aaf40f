//! What clients are told about a plan.

use super::Planner;
use super::plan::{Crew, Plan};
use super::playout::PlayoutEnd;
use super::projection::{Weights, share_in_play};
use super::proof::min_gain;
use super::prospects::prospects;
use super::schedule::schedule;
use super::task::is_cancelled;
use crate::games::Rng;
use crate::games::rectangle::chasers::Chase;
use crate::games::rectangle::geometry::{Cell, Rect};
use crate::games::rectangle::notation::Orders;
use crate::games::rectangle::odds;
use schemars::JsonSchema;
use serde::Serialize;

/// The most moves in a `pv`, and in all of them together, so that many lines do not make an answer late.
const MAX_PV_MOVES: usize = 40;
const MAX_REPORTED_MOVES: usize = 200;
/// The most playouts that ownership is averaged over.
const OWNERSHIP_SAMPLES: usize = 32;

/// What an Analysis of Rectangle adds.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "RectangleInsights")]
pub(crate) struct Insights {
    /// The outlines that the analysed player's robots are painting.
    pub plans: Vec<Outline>,
    /// The rival robots that are chasing them.
    pub chasers: Vec<Chase>,
}

/// An outline that some robots are painting.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "RectanglePlan")]
pub(crate) struct Outline {
    /// The robots, by their places in the player's list.
    robots: Vec<usize>,
    /// Its corners: `[x0, y0, x1, y1]`.
    rect: [i16; 4],
    /// The unclaimed cells inside.
    gain: u32,
    /// The rounds to close it undisturbed.
    steps_left: i16,
    /// How many of those are spent on cells that have a rival's paint.
    repair_steps: i16,
}

impl Planner<'_> {
    /// The player's own moves if nobody disturbs the plan, until it has nothing left to do.
    pub(super) fn undisturbed_line(&self, plan: &Plan, lines: usize) -> Vec<Orders> {
        let (mut line, mut before) = (vec![], self.state.team(self.player).to_vec());
        self.play_undisturbed(
            plan,
            self.depth.min((MAX_REPORTED_MOVES / lines).clamp(1, MAX_PV_MOVES) as i16),
            |_, robots| {
                let after: Vec<Cell> = robots.iter().map(|robot| robot.0).collect();
                let goes_on = line.is_empty() || after != before;
                line.extend(goes_on.then(|| Orders::between(&before, &after)));
                before = after;
                goes_on
            },
        );
        // A move that was given is reported as it was given, steps off the grid included.
        line[0] = plan.orders.clone();
        line
    }

    /// The outlines that the robots are on now, without those that are to follow.
    pub(super) fn outlines(&self, plan: &Plan) -> Vec<Outline> {
        let mut rects: Vec<Rect> = vec![];
        for rect in plan.queues.iter().filter_map(|queue| queue.outline()) {
            rects.extend((!rects.contains(&rect)).then_some(rect));
        }
        let (mut closings, mut elapsed, mut claims) = (vec![None; rects.len()], 0, 0);
        self.play_undisturbed(plan, self.horizon, |board, _| {
            elapsed += 1;
            for (closing, &rect) in closings.iter_mut().zip(&rects) {
                *closing = closing.or(is_cancelled(board, claims, rect).then_some(elapsed));
            }
            claims = board.claims.len();
            closings.contains(&None)
        });
        rects.into_iter().zip(closings).filter_map(|(rect, closing)| self.outline(plan, rect, closing)).collect()
    }

    fn outline(&self, plan: &Plan, rect: Rect, closing: Option<i16>) -> Option<Outline> {
        let board = &self.state.board;
        let paints = |&robot: &usize| plan.queues[robot].paints(rect);
        let crew = Crew::of((0..plan.queues.len()).filter(paints));
        let free_robots =
            crew.pick(&self.free_robots(plan.forced_orders().filter(|_| !self.state.is_placed()).as_ref()));
        let time_for =
            |is_missing: &dyn Fn(Cell) -> bool| Some(schedule(rect, &free_robots, is_missing, &mut Rng::new(0))?.time);
        let steps_left = closing.or_else(|| time_for(&|cell| !board.has_paint(self.player, cell)))?;
        let is_lost = |cell: Cell| board.paint(cell).is_some_and(|painter| painter != self.player);
        let lost = (0..rect.perimeter()).filter(|&place| is_lost(rect.cell_at(place))).count();
        let repair_steps = match lost.div_ceil(free_robots.len()) as i16 {
            0 => 0,
            least => {
                (steps_left - time_for(&|cell| board.paint(cell).is_none()).unwrap_or(0)).max(least).min(steps_left)
            }
        };
        let (robots, gain) = (crew.robots().collect(), board.gain(rect));
        Some(Outline { robots, rect: [rect.x0, rect.y0, rect.x1, rect.y1], gain, steps_left, repair_steps })
    }

    /// The position's projection, less each shortfall. The best of some given moves may be a poor one, so then the
    /// player's sure gain and prospects are that move's.
    pub(super) fn margins_and_chances(
        &self,
        weights: &Weights,
        best_move: &Orders,
        shortfalls: &[f32],
    ) -> Vec<(f64, f64)> {
        let (state, player, mut outlook) = (self.state, self.player, self.outlook.clone());
        if !self.root_moves.is_empty() {
            let (board, moved) = (&mut self.report_scratch.lock().board, state.destinations(player, best_move));
            let own = &mut outlook.standings[player.index()];
            own.min_gain = min_gain(state, board, player, best_move);
            own.prospects = prospects(state, board, &self.open, player, Some(&moved));
        }
        let estimate = |&shortfall: &f32| {
            let projection = outlook.project(weights, player, shortfall.into());
            (projection.margin, projection.chance())
        };
        shortfalls.iter().map(estimate).collect()
    }

    /// The player's share of a proven draw, in which it is sure of all that it can claim. The weights matter only if
    /// one more player may or may not join the tie, so either algorithm's will do.
    pub(super) fn drawn_share(&self) -> f64 {
        let mut outlook = self.outlook.clone();
        let own = &mut outlook.standings[self.player.index()];
        own.min_gain = own.max_gain;
        outlook.project(odds::weights(false, self.state.rules.players), self.player, 0.0).chance()
    }

    /// The chance that each cell ends up the player's: how often it did in the playouts, and where they left it open,
    /// an even share of the chance that it is claimed later.
    pub(super) fn mean_ownership(&self, ends: &[PlayoutEnd]) -> Vec<Vec<f64>> {
        let (state, board) = (self.state, &self.state.board);
        let ends = &ends[..ends.len().min(OWNERSHIP_SAMPLES)];
        let rounds_left = state.rounds_left().saturating_sub(if ends.is_empty() { 0 } else { self.horizon as u32 });
        let later = share_in_play(state, rounds_left) / f64::from(state.rules.players);
        // For each cell: the last playout that claimed it, and the sum of what the claims add to `later`.
        let mut tally = vec![(usize::MAX, 0.0); state.owners.len()];
        for (number, end) in ends.iter().enumerate() {
            for claim in &end.claims {
                let change = (f64::from(u8::from(claim.player == self.player)) - later) / ends.len() as f64;
                for cell in claim.rect.inside().cells() {
                    let entry = &mut tally[board.index(cell)];
                    *entry = (number, entry.1 + if entry.0 == number { 0.0 } else { change });
                }
            }
        }
        state.ownership(self.player, |cell| (later + tally[board.index(cell)].1).clamp(0.0, 1.0))
    }
}
