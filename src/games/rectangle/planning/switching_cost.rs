//! Hysteresis, against dithering. Playouts are noisy and sampled anew each round, so among near-equal plans another
//! would win every time. A plan therefore pays for each robot that it takes off its work.

use super::params;
use super::plan::Plan;
use super::task::is_worth_closing;
use crate::games::Player;
use crate::games::rectangle::geometry::{Heading, Rect};
use crate::games::rectangle::memory::Memory;
use crate::games::rectangle::notation::Orders;
use crate::games::rectangle::state::State;

/// What the robots were doing in the round before.
pub(super) struct SwitchingCost {
    /// The outline that each robot was on, if it is still worth closing.
    outlines: Vec<Option<Rect>>,
    /// Each robot's latest step.
    steps: Vec<Heading>,
    /// The value that one robot was expected to earn.
    robot_value: f32,
}

impl SwitchingCost {
    pub fn new(state: &State, player: Player, memory: &Memory) -> Self {
        let followed = memory.plans.first();
        let queues = followed.into_iter().flat_map(|plan| &plan.queues);
        let outlines =
            queues.map(|queue| queue.outline().filter(|&rect| is_worth_closing(&state.board, rect))).collect();
        let steps = memory.trail.rounds().take(1).flat_map(|(before, after)| {
            state.rules.team(player).map(|robot| Heading::between(before.robots[robot], after.robots[robot]))
        });
        let robot_value = followed.map_or(0.0, |plan| plan.undisturbed_value) / f32::from(state.rules.robots);
        Self { outlines, steps: steps.collect(), robot_value: robot_value + params::BASE_ROBOT_VALUE }
    }

    /// The factor on a claim's value: above 1 for an outline that the robots were already on.
    #[inline]
    pub fn continuation_bonus(&self, rect: Rect) -> f32 {
        if self.outlines.contains(&Some(rect)) { params::CONTINUATION_BONUS } else { 1.0 }
    }

    /// What a plan pays for the robots that leave their outlines or turn back.
    pub fn cost_of(&self, plan: &Plan) -> f32 {
        let outlines = self.outlines.iter().zip(&plan.queues);
        let leavers = outlines.filter(|(before, queue)| before.is_some() && **before != queue.outline()).count();
        let steps = if let Orders::Steps(steps) = &plan.orders { &steps[..] } else { &[] };
        let turns_back = |(before, step): &(&Heading, &Heading)| **step != Heading::Stay && step.reversed() == **before;
        let turners = self.steps.iter().zip(steps).filter(turns_back).count();
        self.robot_value * (params::LEAVING_COST * leavers as f32 + params::TURNING_COST * turners as f32)
    }
}
