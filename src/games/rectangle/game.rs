//! Rectangle as a [`SimultaneousGame`].

use super::chasers::Thresholds;
use super::memory::Memory;
use super::notation::Orders;
use super::planning::{Insights, Plan, Planner};
use super::scripts::Script;
use super::state::State;
use crate::games::{Description, LegalMoves, Player, Retrospect, SimultaneousGame, Tick};
use crate::input::{IllegalMove, InputError};
use serde_json::{Map, Value};
use std::hash::Hash;

/// About how many steps of one robot a playout makes in a millisecond.
const ROBOT_STEPS_PER_MS: u64 = 12_000;

impl SimultaneousGame for State {
    type Move = Orders;
    type Plan = Plan;
    type Params = Thresholds;
    type Script = Script;
    type Memory = Memory;
    type Insights = Insights;
    type Planner<'a> = Planner<'a>;

    const PARAMS: &'static [&'static str] = &["chaser"];
    const SCRIPTS: &'static [(&'static str, Script)] = &[
        ("random", Script::Random),
        ("bigSquare", Script::BigSquare),
        ("rollback", Script::Rollback),
        ("chaser", Script::Chaser),
        ("scatter", Script::Scatter),
    ];
    const RANDOM: Script = Script::Random;

    fn read_params(params: &Map<String, Value>) -> Result<Thresholds, InputError> {
        Thresholds::read(params.get("chaser").unwrap_or(&Value::Null))
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 8 * self.owners.len() + self.trail.frames().count() * (96 + 10 * self.robots.len())
    }

    fn player_count(&self) -> u8 {
        self.rules.players as u8
    }

    fn is_over(&self) -> bool {
        State::is_over(self)
    }

    fn rounds_left(&self) -> u32 {
        State::rounds_left(self)
    }

    fn describe(&self) -> Description {
        State::describe(self)
    }

    fn play(&mut self, text: &str) -> Result<String, IllegalMove> {
        State::play(self, text)
    }

    fn look_back(&self, rounds: &[String], tick: Tick) -> Option<Retrospect> {
        super::review::look_back(self, rounds, tick)
    }

    fn read_move(&self, text: &str) -> Result<Orders, IllegalMove> {
        State::read_move(self, text)
    }

    fn choices(&self, partial: &str) -> Result<LegalMoves, IllegalMove> {
        State::choices(self, partial)
    }

    fn final_ownership(&self, player: Player) -> Vec<Vec<f64>> {
        self.ownership(player, |_| 0.0)
    }

    fn nodes_per_ms(&self) -> u64 {
        ROBOT_STEPS_PER_MS / self.rules.all_robots().max(8) as u64
    }

    fn matches_memory(&self, memory: &Memory) -> bool {
        memory.age(self).is_some()
    }

    fn update_memory(&self, memory: Memory) -> Memory {
        memory.updated_to(self)
    }

    /// The rounds left and the cells of the player's robots.
    fn memory_key(&self, player: Player, after: Option<&Orders>) -> impl Hash {
        match after {
            Some(orders) => (self.rounds_left() - 1, self.destinations(player, orders)),
            None => (self.rounds_left(), self.team(player).to_vec()),
        }
    }

    fn scripted_plan(
        &self,
        script: Script,
        player: Player,
        root_moves: &[Orders],
        thresholds: &Thresholds,
        memory: &mut Memory,
        seed: u64,
    ) -> Plan {
        script.plan(self, player, root_moves, *thresholds, memory, seed)
    }

    fn planner<'a>(
        &'a self,
        player: Player,
        root_moves: &'a [Orders],
        thresholds: &Thresholds,
        memory: &'a Memory,
        depth: Option<u32>,
        strength: f32,
    ) -> Planner<'a> {
        Planner::new(self, player, root_moves, *thresholds, memory, depth, strength)
    }
}
