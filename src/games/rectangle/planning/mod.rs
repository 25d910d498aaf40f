//! Plans for a team, forecasts of its rivals, and playouts of the one against the other.

mod commitment;
mod conduct;
mod forecast;
mod habits;
mod openings;
mod outlook;
mod params;
mod placement;
mod plan;
mod playout;
mod proof;
mod report;
pub(super) mod schedule;
mod style;
pub(super) mod survey;
pub(super) mod task;
mod vary;

pub(crate) use forecast::Forecast;
pub(crate) use plan::Plan;
pub(crate) use playout::{Ending, Scratch};
pub(crate) use report::Insights;

use super::board::Board;
use super::geometry::{Rect, Side};
use super::memory::Memory;
use super::notation::Orders;
use super::open_cells::OpenCells;
use super::rules::MOST_PLAYERS;
use super::state::State;
use super::trail::Trail;
use crate::games::{Planning, Player, Pulse, Rng};
use commitment::Commitment;
use outlook::Outlook;
use parking_lot::Mutex;
use schedule::Hand;
use std::sync::OnceLock;
use style::Style;
use survey::{Survey, runs_of};

/// The most rounds that a playout lasts.
const LONGEST_HORIZON: f32 = 400.0;

/// What a planner is asked.
pub(crate) struct Brief<'a> {
    pub player: Player,
    /// The moves to choose from; empty for all.
    pub allowed: &'a [Orders],
    /// How many best moves are wanted.
    pub lines: usize,
    /// The rounds to report on. Playouts last at least as long.
    pub depth: Option<u32>,
    /// From 0 to 1.
    pub strength: f32,
    pub wants_ownership: bool,
}

/// One player's thinking about one position. All threads of a search share it.
pub(crate) struct Planner<'a> {
    state: &'a State,
    player: Player,
    allowed: &'a [Orders],
    lines: usize,
    style: Style,
    keeps_claims: bool,
    open: OpenCells,
    /// Each player's straight runs of paint.
    runs: Vec<Vec<Side>>,
    trail: &'a Trail,
    /// The rounds that a playout lasts.
    horizon: i16,
    /// How many of them are reported on.
    pub depth: i16,
    /// What a cell is worth after each number of rounds.
    discounts: Vec<f32>,
    /// What each player's cells are worth to us.
    stakes: [f32; MOST_PLAYERS],
    commitment: Commitment,
    /// The outlines that rivals seemed to be on.
    watched: &'a [(Rect, Player)],
    outlook: OnceLock<Outlook>,
    /// For each player, a bound on the cells that it can still claim.
    in_reach: OnceLock<Vec<u32>>,
    /// Where plans are rehearsed for reports.
    stage: Mutex<Scratch>,
}

impl<'a> Planner<'a> {
    /// `memory` has been brought up to `state`.
    pub fn new(state: &'a State, brief: Brief<'a>, memory: &'a Memory) -> Self {
        let rules = &state.rules;
        // Bigger grids and smaller teams make everything take longer.
        let patience = (params::PATIENCE * f32::from(rules.size) / 15.0 / f32::from(rules.robots).sqrt()).max(4.0);
        let left = state.rounds_left() as f32;
        let horizon =
            (params::HORIZON * patience).min(LONGEST_HORIZON).max(brief.depth.unwrap_or(0).min(1000) as f32).min(left)
                as i16;
        // Haste leaves time for later outlines, which matters less as the end comes into view.
        let decay = libm::expf(-1.0 / (patience * (params::ENDGAME * patience / left).max(1.0)));
        Self {
            state,
            player: brief.player,
            allowed: brief.allowed,
            lines: brief.lines,
            in_reach: OnceLock::new(),
            style: Style::new(rules, brief.strength),
            keeps_claims: brief.wants_ownership,
            open: OpenCells::new(&state.board),
            runs: rules.all_players().map(|player| runs_of(&state.board, player)).collect(),
            trail: &memory.trail,
            horizon,
            depth: brief.depth.map_or(horizon, |depth| depth.clamp(1, horizon as u32) as i16),
            discounts: std::iter::successors(Some(1.0), |worth: &f32| Some((worth * decay).max(1e-12)))
                .take(8 * horizon as usize)
                .collect(),
            stakes: stakes(state, brief.player),
            commitment: Commitment::new(state, brief.player, memory),
            watched: &memory.watched,
            outlook: OnceLock::new(),
            stage: Mutex::new(Scratch::new(state)),
        }
    }

    /// The outlines that rivals seem to be on, to look at again next round.
    pub fn watched(&self) -> Vec<(Rect, Player)> {
        let projects = self.outlook().into_iter().flat_map(|outlook| &outlook.projects);
        projects.map(|project| (project.rect, project.owner)).collect()
    }

    fn outlook(&self) -> Option<&Outlook> {
        self.outlook.get()
    }

    fn prepared_outlook(&self) -> &Outlook {
        self.outlook().expect("the search prepares before it forecasts")
    }

    pub(super) fn survey<'b>(&'b self, board: &'b Board, player: Player, hands: &'b [Hand]) -> Survey<'b> {
        Survey { board, open: &self.open, player, hands, runs: &self.runs[player.index()] }
    }

    #[inline]
    fn discount(&self, rounds: f32) -> f32 {
        self.discounts[(rounds as usize).min(self.discounts.len() - 1)]
    }

    /// What a cell claimed after so many rounds is worth: nothing, beyond the horizon.
    #[inline]
    fn worth(&self, rounds: i16) -> f32 {
        if rounds > self.horizon { 0.0 } else { self.discounts[rounds as usize] }
    }
}

impl Planning for Planner<'_> {
    type Plan = Plan;
    type Forecast = Forecast;
    type Ending = Ending;
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        Scratch::new(self.state)
    }

    fn prepare(&self, nodes: u64, rng: &mut Rng, pulse: Pulse) {
        let _ = self.outlook.set(self.study_rivals(nodes, rng, pulse));
    }

    fn vary(&self, scratch: &mut Scratch, parent: &Plan, rng: &mut Rng, pulse: Pulse) -> Option<Plan> {
        self.variation(scratch, parent, rng, pulse)
    }

    fn forecast(&self, rng: &mut Rng) -> Forecast {
        self.draw_forecast(rng)
    }

    fn counter(&self, plan: &Plan, number: usize) -> Forecast {
        self.answer_to(plan, number)
    }

    fn play_out(&self, scratch: &mut Scratch, plan: &Plan, forecast: &Forecast, pulse: Pulse) -> Option<(f32, Ending)> {
        self.playout(scratch, plan, forecast, pulse)
    }

    fn key(&self, plan: &Plan) -> u64 {
        plan.key()
    }

    fn start_alike(&self, one: &Plan, other: &Plan) -> bool {
        one.orders == other.orders
    }

    fn is_perfect(&self, plan: &Plan) -> bool {
        let bounds = self.lead_bounds(&plan.orders);
        bounds.start() == bounds.end()
    }
}

/// Our cells count for 1, and the rivals share a cost by how likely each is to be the one to beat.
fn stakes(state: &State, player: Player) -> [f32; MOST_PLAYERS] {
    let spread = 1.0 + 0.15 * state.board.open as f32;
    let best = state.scores()[player.index()] as f32 - state.lead(player, state.scores()) as f32;
    let mut stakes = [0.0; MOST_PLAYERS];
    for rival in state.rules.all_players().filter(|&rival| rival != player) {
        stakes[rival.index()] = libm::expf((state.scores()[rival.index()] as f32 - best) / spread);
    }
    let total: f32 = stakes.iter().sum();
    stakes = stakes.map(|stake| -params::SPITE * stake / total);
    stakes[player.index()] = 1.0;
    stakes
}

/// One of the items, with a chance in proportion to its weight.
fn draw<'a, T>(items: &'a [T], weight: impl Fn(&T) -> f32, rng: &mut Rng) -> Option<&'a T> {
    let mut left = rng.fraction() as f32 * items.iter().map(&weight).sum::<f32>();
    items.iter().find(|item| {
        left -= weight(item);
        left < 0.0
    })
}
