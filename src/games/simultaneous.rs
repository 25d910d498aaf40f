//! What the engine and search need from a game in which all players move at once.
//!
//! Such a game has too many joint moves to search one round at a time. It offers plans instead: each says what one
//! player does for many rounds, and is evaluated by playouts against forecasts of what the rivals do meanwhile.

use super::{Description, LegalMoves, Player, Retrospect, Rng};
use crate::input::{IllegalMove, InputError};
use serde::Serialize;
use serde_json::{Map, Value};
use std::fmt::Display;
use std::hash::Hash;
use std::ops::RangeInclusive;

/// Counts one node, and returns false once the search must stop.
pub(crate) type Tick<'a> = &'a mut dyn FnMut() -> bool;

/// The rules and one position of a game in which all players move at once.
pub(crate) trait SimultaneousGame: Clone + Send + Sync + 'static {
    /// One player's move in one round.
    type Move: Clone + Eq + Hash + Display;
    type Plan;
    /// The params of `analyse` that only this game knows, parsed.
    type Params;
    /// A player that follows fixed rules and does not search.
    type Script: Copy + 'static;
    /// What a player carries over from one round's search to the next.
    type Memory: Clone + Default + Send + Sync + 'static;
    /// What the game adds to an analysis. A finished game reports the default.
    type Insights: Default + Serialize;
    type Planner<'a>: Planning<Move = Self::Move, Plan = Self::Plan, Memory = Self::Memory, Insights = Self::Insights>;

    /// The names of the params that [`Self::read_params`] reads.
    const PARAMS: &'static [&'static str];
    /// The scripted players, by the names that `algorithm` gives them.
    const SCRIPTS: &'static [(&'static str, Self::Script)];
    /// The one that moves at random.
    const RANDOM: Self::Script;

    fn read_params(params: &Map<String, Value>) -> Result<Self::Params, InputError>;

    fn player_count(&self) -> u8;

    fn is_over(&self) -> bool;

    /// The most rounds still to come: at least 1 unless the game is over.
    fn rounds_left(&self) -> u32;

    fn describe(&self) -> Description;

    /// About the memory that it holds.
    fn bytes(&self) -> usize;

    /// Plays a whole round, and returns it as it is written in output. On error nothing changes.
    fn play(&mut self, text: &str) -> Result<String, IllegalMove>;

    /// What some legal rounds from here show. None if `tick` refuses to go on.
    fn look_back(&self, rounds: &[String], tick: Tick) -> Option<Retrospect>;

    /// Reads one player's move.
    fn read_move(&self, text: &str) -> Result<Self::Move, IllegalMove>;

    /// The ways to go on with one player's unfinished move.
    fn choices(&self, partial: &str) -> Result<LegalMoves, IllegalMove>;

    /// For a finished game, rows shaped like the board: 1 for the player's cells and 0 for the others.
    fn final_ownership(&self, player: Player) -> Vec<Vec<f64>>;

    /// About how fast one thread searches this position. A deterministic search turns time into nodes at this rate.
    fn nodes_per_ms(&self) -> u64;

    /// Whether the memory is from this position, or from one that may have come just before it.
    fn matches_memory(&self, memory: &Self::Memory) -> bool;

    /// The memory brought up to this position, or an empty one if it does not match.
    fn update_memory(&self, memory: Self::Memory) -> Self::Memory;

    /// Identifies the part of the position that the player alone decides, now or `after` a move. The key after a move
    /// equals the next position's own, whatever the rivals play.
    fn memory_key(&self, player: Player, after: Option<&Self::Move>) -> impl Hash;

    /// A scripted player's plan for this round. It starts with one of `root_moves`, unless there are none.
    fn scripted_plan(
        &self,
        script: Self::Script,
        player: Player,
        root_moves: &[Self::Move],
        params: &Self::Params,
        memory: &mut Self::Memory,
        seed: u64,
    ) -> Self::Plan;

    /// A planner for a game that is not over.
    ///
    /// Its plans start with one of `root_moves`, unless there are none. `memory` has been updated to this position.
    /// `depth` is the rounds to report on, and `strength` runs from 0 to 1.
    fn planner<'a>(
        &'a self,
        player: Player,
        root_moves: &'a [Self::Move],
        params: &Self::Params,
        memory: &'a Self::Memory,
        depth: Option<u32>,
        strength: f32,
    ) -> Self::Planner<'a>;
}

/// Makes, evaluates and describes one player's plans in one position. All threads of a search share it.
pub(crate) trait Planning: Sync {
    type Move: Eq + Display;
    type Plan: Clone + Send + Sync;
    type Memory;
    type Insights: Serialize;
    /// How all the rivals behave in one playout.
    type Forecast: Send + Sync;
    /// What reports need to know of a playout's last position.
    type PlayoutEnd: Clone + Send + Sync;
    /// One thread's working memory.
    type Scratch;

    fn scratch(&self) -> Self::Scratch;

    /// Makes playouts record what [`Self::ownership`] needs.
    fn track_ownership(&mut self);

    /// The plans to start from, with `lines` different first moves if there are so many. The first is the incumbent:
    /// the plan that the player was following.
    fn initial_plans(&self, lines: usize, rng: &mut Rng) -> Vec<Self::Plan>;

    /// Builds the opponent model, in about `nodes` nodes. Search calls it once, before any mutation or forecast.
    fn model_opponents(&self, nodes: u64, rng: &mut Rng, tick: Tick);

    /// A random mutation of `parent`. None if this attempt gave no plan.
    fn mutate(&self, scratch: &mut Self::Scratch, parent: &Self::Plan, rng: &mut Rng, tick: Tick)
    -> Option<Self::Plan>;

    /// Samples the opponent model: rivals who see the position and its past, but not our plan.
    fn forecast(&self, rng: &mut Rng) -> Self::Forecast;

    /// One counter-strategy of rivals who know the plan. The most dangerous kinds have the lowest numbers.
    fn counter_strategy(&self, plan: &Self::Plan, number: usize) -> Self::Forecast;

    /// Plays a plan against a forecast, and returns its value. None if the search was stopped.
    fn play_out(
        &self,
        scratch: &mut Self::Scratch,
        plan: &Self::Plan,
        forecast: &Self::Forecast,
        tick: Tick,
    ) -> Option<(f32, Self::PlayoutEnd)>;

    /// Equal for plans that would play alike.
    fn key(plan: &Self::Plan) -> u64;

    fn first_move(plan: &Self::Plan) -> &Self::Move;

    /// Proven bounds on the final margin: the least after this move, whatever the rivals do, and the most after any.
    fn margin_bounds(&self, first_move: &Self::Move) -> RangeInclusive<i32>;

    /// The points that a proven draw gives the player: one divided among all who tie.
    fn share_of_draw(&self) -> f64;

    /// The margin and the win probability of each line, given the best line's move and how far each line's value falls
    /// short of that line's. They must not favour the player who asks, as the values of its playouts do.
    fn estimate(&self, best_move: &Self::Move, shortfalls: &[f32], is_minimax: bool) -> Vec<(f64, f64)>;

    /// Each player's chance, if all play their best.
    fn chances(&self, is_minimax: bool) -> Vec<f64>;

    /// The player's own moves under the plan, from its first. `lines` is how many such lines a report may have.
    fn principal_variation(&self, plan: &Self::Plan, lines: usize) -> Vec<Self::Move>;

    /// The rounds that reports cover.
    fn depth(&self) -> u32;

    /// Rows shaped like the board, each cell the chance that the player ends up with it.
    fn ownership(&self, ends: &[Self::PlayoutEnd]) -> Vec<Vec<f64>>;

    fn insights(&self, best: &Self::Plan) -> Self::Insights;

    /// The memory for the next round, given the search's plans, best first.
    fn next_memory(&self, plans: Vec<Self::Plan>) -> Self::Memory;
}
