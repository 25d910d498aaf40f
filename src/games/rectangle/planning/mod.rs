//! Plans for a team, forecasts of its rivals, and playouts of the one against the other.

mod behaviour;
mod forecast;
mod handicap;
mod initial_plans;
mod mutation;
mod opponent_model;
pub(super) mod outline_finder;
mod params;
mod placement;
mod plan;
mod playout;
mod projection;
mod proof;
mod prospects;
mod report;
mod rival_policy;
pub(super) mod schedule;
mod sure_move;
mod switching_cost;
pub(super) mod task;

pub(crate) use plan::Plan;
pub(super) use projection::{Outlook, Weights};
pub(crate) use report::Insights;

use super::board::Board;
use super::chasers::{Chase, Thresholds, chases};
use super::geometry::Side;
use super::memory::Memory;
use super::notation::Orders;
use super::odds;
use super::open_cells::OpenCells;
use super::rules::MAX_PLAYERS;
use super::state::State;
use crate::games::{Planning, Player, Rng, Tick};
use forecast::Forecast;
use handicap::Handicap;
use opponent_model::OpponentModel;
use outline_finder::{OutlineFinder, runs_of};
use parking_lot::Mutex;
use playout::{PlayoutEnd, Scratch};
use schedule::FreeRobot;
use std::ops::RangeInclusive;
use std::sync::OnceLock;
use switching_cost::SwitchingCost;

/// The most rounds that a playout lasts.
const MAX_HORIZON: f32 = 400.0;

/// Makes and evaluates one player's plans in one position. All threads of a search share it.
pub(crate) struct Planner<'a> {
    state: &'a State,
    player: Player,
    /// The moves to choose from; empty for all.
    root_moves: &'a [Orders],
    memory: &'a Memory,
    handicap: Handicap,
    /// Whether playouts record their claims, for ownership.
    keeps_claims: bool,
    open: OpenCells,
    /// Each player's straight runs of paint.
    runs: Vec<Vec<Side>>,
    chasers: Vec<Chase>,
    /// The rounds that a playout lasts.
    horizon: i16,
    /// How many of those rounds are reported on.
    depth: i16,
    /// The discount factor of a claim made after each number of rounds.
    discounts: Vec<f32>,
    /// The evaluation's weight for a cell of each player.
    player_weights: [f32; MAX_PLAYERS],
    switching_cost: SwitchingCost,
    opponent_model: OnceLock<OpponentModel>,
    outlook: Outlook,
    /// The board that reports and proofs work on.
    report_scratch: Mutex<Scratch>,
}

impl<'a> Planner<'a> {
    /// See [`crate::games::SimultaneousGame::planner`].
    pub fn new(
        state: &'a State,
        player: Player,
        root_moves: &'a [Orders],
        thresholds: Thresholds,
        memory: &'a Memory,
        depth: Option<u32>,
        strength: f32,
    ) -> Self {
        let rules = &state.rules;
        // Bigger grids and smaller teams make everything take longer.
        let time_constant =
            (params::DISCOUNT_ROUNDS * f32::from(rules.size) / 15.0 / f32::from(rules.robots).sqrt()).max(4.0);
        let left = state.rounds_left() as f32;
        let horizon =
            (params::HORIZON * time_constant).min(MAX_HORIZON).max(depth.unwrap_or(0).min(1000) as f32).min(left)
                as i16;
        // Early claims leave time for more outlines. That matters less near the end, so the discount is weaker there.
        let decay = libm::expf(-1.0 / (time_constant * (params::ENDGAME * time_constant / left).max(1.0)));
        let (open, mut scratch) = (OpenCells::new(&state.board), Scratch::new(state));
        Self {
            state,
            player,
            root_moves,
            memory,
            outlook: Outlook::new(state, &mut scratch.board, &open),
            handicap: Handicap::new(rules, strength),
            keeps_claims: false,
            open,
            runs: rules.all_players().map(|player| runs_of(&state.board, player)).collect(),
            chasers: chases(rules, &state.trail, player, thresholds),
            horizon,
            depth: depth.map_or(horizon, |depth| depth.clamp(1, horizon as u32) as i16),
            discounts: std::iter::successors(Some(1.0), |factor: &f32| Some((factor * decay).max(1e-12)))
                .take(8 * horizon as usize)
                .collect(),
            player_weights: player_weights(state, player),
            switching_cost: SwitchingCost::new(state, player, memory),
            opponent_model: OnceLock::new(),
            report_scratch: Mutex::new(scratch),
        }
    }

    fn opponent_model(&self) -> Option<&OpponentModel> {
        self.opponent_model.get()
    }

    fn built_opponent_model(&self) -> &OpponentModel {
        self.opponent_model().expect("the opponent model is built before any forecast")
    }

    pub(super) fn outline_finder<'b>(
        &'b self,
        board: &'b Board,
        player: Player,
        free_robots: &'b [FreeRobot],
    ) -> OutlineFinder<'b> {
        OutlineFinder { board, open: &self.open, player, free_robots, runs: &self.runs[player.index()] }
    }

    #[inline]
    fn discount(&self, rounds: f32) -> f32 {
        self.discounts[(rounds as usize).min(self.discounts.len() - 1)]
    }

    /// The discount factor of a claim made after so many rounds, or 0 beyond the horizon.
    #[inline]
    fn discount_in_horizon(&self, rounds: i16) -> f32 {
        if rounds > self.horizon { 0.0 } else { self.discounts[rounds as usize] }
    }
}

impl Planning for Planner<'_> {
    type Move = Orders;
    type Plan = Plan;
    type Memory = Memory;
    type Insights = Insights;
    type Forecast = Forecast;
    type PlayoutEnd = PlayoutEnd;
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        Scratch::new(self.state)
    }

    fn track_ownership(&mut self) {
        self.keeps_claims = true;
    }

    fn initial_plans(&self, lines: usize, rng: &mut Rng) -> Vec<Plan> {
        self.make_initial_plans(lines, rng)
    }

    fn model_opponents(&self, nodes: u64, rng: &mut Rng, tick: Tick) {
        let _ = self.opponent_model.set(self.build_opponent_model(nodes, rng, tick));
    }

    fn mutate(&self, scratch: &mut Scratch, parent: &Plan, rng: &mut Rng, tick: Tick) -> Option<Plan> {
        self.mutant(scratch, parent, rng, tick)
    }

    fn forecast(&self, rng: &mut Rng) -> Forecast {
        self.draw_forecast(rng)
    }

    fn counter_strategy(&self, plan: &Plan, number: usize) -> Forecast {
        self.counter_to(plan, number)
    }

    fn play_out(
        &self,
        scratch: &mut Scratch,
        plan: &Plan,
        forecast: &Forecast,
        tick: Tick,
    ) -> Option<(f32, PlayoutEnd)> {
        self.playout(scratch, plan, forecast, tick)
    }

    fn key(plan: &Plan) -> u64 {
        plan.key()
    }

    fn first_move(plan: &Plan) -> &Orders {
        &plan.orders
    }

    fn margin_bounds(&self, first_move: &Orders) -> RangeInclusive<i32> {
        self.lead_bounds(first_move)
    }

    fn share_of_draw(&self) -> f64 {
        self.drawn_share()
    }

    fn estimate(&self, best_move: &Orders, shortfalls: &[f32], is_minimax: bool) -> Vec<(f64, f64)> {
        self.margins_and_chances(odds::weights(is_minimax, self.state.rules.players), best_move, shortfalls)
    }

    fn chances(&self, is_minimax: bool) -> Vec<f64> {
        let (rules, weights) = (&self.state.rules, odds::weights(is_minimax, self.state.rules.players));
        rules.all_players().map(|player| self.outlook.project(weights, player, 0.0).chance()).collect()
    }

    fn principal_variation(&self, plan: &Plan, lines: usize) -> Vec<Orders> {
        self.undisturbed_line(plan, lines)
    }

    fn depth(&self) -> u32 {
        self.depth as u32
    }

    fn ownership(&self, ends: &[PlayoutEnd]) -> Vec<Vec<f64>> {
        self.mean_ownership(ends)
    }

    fn insights(&self, best: &Plan) -> Insights {
        Insights { plans: self.outlines(best), chasers: self.chasers.clone() }
    }

    fn next_memory(&self, mut plans: Vec<Plan>) -> Memory {
        plans.truncate(initial_plans::KEPT_PLANS);
        let outlines = self.opponent_model().into_iter().flat_map(|model| &model.outlines);
        self.memory.with_plans(plans, outlines.map(|outline| (outline.rect, outline.owner)).collect())
    }
}

/// Our cells have weight 1. The rivals share a negative weight by a softmax of their scores, so the leader counts most.
fn player_weights(state: &State, player: Player) -> [f32; MAX_PLAYERS] {
    let spread = 1.0 + 0.15 * state.board.open as f32;
    let best = state.scores()[player.index()] as f32 - state.lead(player, state.scores()) as f32;
    let mut weights = [0.0; MAX_PLAYERS];
    for rival in state.rules.all_players().filter(|&rival| rival != player) {
        weights[rival.index()] = libm::expf((state.scores()[rival.index()] as f32 - best) / spread);
    }
    let total: f32 = weights.iter().sum();
    weights = weights.map(|weight| -params::RIVAL_WEIGHT * weight / total);
    weights[player.index()] = 1.0;
    weights
}

/// One of the items, with a chance in proportion to its weight.
fn draw<'a, T>(items: &'a [T], weight: impl Fn(&T) -> f32, rng: &mut Rng) -> Option<&'a T> {
    let mut left = rng.fraction() as f32 * items.iter().map(&weight).sum::<f32>();
    items.iter().find(|item| {
        left -= weight(item);
        left < 0.0
    })
}
