//! Scripted players: the known tactics as opponents and easy levels. None of them searches.

mod big_square;
mod builder;
mod chaser;
mod evasion;

use super::chasers::Thresholds;
use super::geometry::{Cell, Heading};
use super::memory::Memory;
use super::notation::Orders;
use super::planning::Plan;
use super::planning::task::TaskQueue;
use super::state::State;
use crate::games::{Player, Rng};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Script {
    Random,
    /// All robots go evenly round one square.
    BigSquare,
    /// Each robot paints rectangles of its own, and always goes back to repair them.
    Rollback,
    /// Each robot follows a rival's.
    Chaser,
    /// As `Rollback`, but a robot never goes back, and stops when it is chased.
    Scatter,
}

/// What a scripted player carries over between rounds. Without it, the player works out its outlines from its paint.
#[derive(Clone, Default)]
pub(crate) struct ScriptState {
    /// For `BigSquare`, each robot's share.
    queues: Vec<TaskQueue>,
    /// For `Rollback` and `Scatter`.
    builders: Vec<builder::Builder>,
}

/// One scripted player about to move.
struct Turn<'a> {
    state: &'a State,
    player: Player,
    rng: Rng,
}

impl Script {
    /// The script's plan for this round. Given `root_moves`, it starts with the one most like the script's own.
    pub fn plan(
        self,
        state: &State,
        player: Player,
        root_moves: &[Orders],
        thresholds: Thresholds,
        memory: &mut Memory,
        seed: u64,
    ) -> Plan {
        let mut turn = Turn { state, player, rng: Rng::new(seed) };
        let mut script_state = memory.script_state.clone();
        let plan = match self {
            Script::Random => Plan::forced(turn.random_move(), turn.empty_queues()),
            Script::BigSquare => turn.big_square(&mut script_state.queues),
            Script::Rollback => turn.rollback(&mut script_state.builders),
            Script::Chaser => turn.chaser(),
            Script::Scatter => turn.scatter(&mut script_state.builders, &memory.trail, thresholds),
        };
        memory.next_script_state = script_state;
        let wanted = state.destinations(player, &plan.orders);
        let miss = |orders: &&Orders| -> i16 {
            state.destinations(player, orders).iter().zip(&wanted).map(|(cell, goal)| cell.distance(*goal)).sum()
        };
        match root_moves.iter().min_by_key(miss) {
            Some(orders) => plan.starting_with(orders.clone()),
            None => plan,
        }
    }
}

impl Turn<'_> {
    fn empty_queues(&self) -> Vec<TaskQueue> {
        vec![TaskQueue::default(); self.state.rules.team_size()]
    }

    fn random_cell(&mut self) -> Cell {
        let size = usize::from(self.state.rules.size);
        Cell::new(self.rng.below(size) as i16, self.rng.below(size) as i16)
    }

    /// A step that stays on the grid and does not stand still.
    fn random_step(&mut self, from: Cell) -> Cell {
        loop {
            let to = from.after(Heading::ALL[self.rng.below(4)], self.state.board.size);
            if to != from {
                return to;
            }
        }
    }

    fn random_move(&mut self) -> Orders {
        let (team, robots) = (self.state.team(self.player), 0..self.state.rules.team_size());
        let cell = |robot: usize| match team.get(robot) {
            Some(&from) => self.random_step(from),
            None => self.random_cell(),
        };

        Orders::between(team, &robots.map(cell).collect::<Vec<_>>())
    }
}
