//! What keeps robots from dithering. Playouts are noisy and drawn anew each round, so among near-equal plans another
//! would win every time. A plan therefore pays for each robot that it takes off its work.

use super::params;
use super::plan::Plan;
use super::task::is_live;
use crate::games::Player;
use crate::games::rectangle::geometry::Heading;
use crate::games::rectangle::geometry::Rect;
use crate::games::rectangle::memory::Memory;
use crate::games::rectangle::notation::Orders;
use crate::games::rectangle::state::State;

/// What the robots were doing.
pub(super) struct Commitment {
    /// The outline that each robot was on, if it is still worth closing.
    outlines: Vec<Option<Rect>>,
    /// Each robot's latest step.
    steps: Vec<Heading>,
    /// What one robot was expected to earn.
    wage: f32,
}

impl Commitment {
    pub fn new(state: &State, player: Player, memory: &Memory) -> Self {
        let followed = memory.plans.first();
        let duties = followed.into_iter().flat_map(|plan| &plan.duties);
        let outlines = duties.map(|duty| duty.outline().filter(|&rect| is_live(&state.board, rect))).collect();
        let steps = memory.trail.rounds().take(1).flat_map(|(before, after)| {
            state.rules.team(player).map(|robot| Heading::between(before.robots[robot], after.robots[robot]))
        });
        let wage = followed.map_or(0.0, |plan| plan.promise) / f32::from(state.rules.robots);
        Self { outlines, steps: steps.collect(), wage: wage + params::LEAST_WAGE }
    }

    /// What a claim counts for, as a multiple of its worth.
    #[inline]
    pub fn loyalty_to(&self, rect: Rect) -> f32 {
        if self.outlines.contains(&Some(rect)) { params::LOYALTY } else { 1.0 }
    }

    /// What a plan pays for the robots that leave their outlines or turn back.
    pub fn cost_of(&self, plan: &Plan) -> f32 {
        let outlines = self.outlines.iter().zip(&plan.duties);
        let leavers = outlines.filter(|(before, duty)| before.is_some() && **before != duty.outline()).count();
        let steps = if let Orders::Steps(steps) = &plan.orders { &steps[..] } else { &[] };
        let turns_back = |(before, step): &(&Heading, &Heading)| **step != Heading::Stay && step.reversed() == **before;
        let turners = self.steps.iter().zip(steps).filter(turns_back).count();
        self.wage * (params::LEAVING_COST * leavers as f32 + params::TURNING_COST * turners as f32)
    }
}
