//! The rivals' policies for one playout: sampled from the opponent model, or chosen to counter a known plan.

use super::behaviour::Behaviour;
use super::opponent_model::{OpponentModel, Rival};
use super::params;
use super::plan::{Job, Plan};
use super::rival_policy::{Mode, RivalPolicy};
use super::task::{Errand, Segment};
use super::{Planner, draw};
use crate::games::Rng;
use crate::games::rectangle::geometry::{Cell, Heading, Rect};

/// What every rival robot will do.
#[derive(Clone)]
pub(crate) struct Forecast {
    /// Every robot's cell, as it is now or as it will be placed. Ours mean nothing before placement.
    pub(super) cells: Vec<Cell>,
    /// For each rival robot, in order.
    pub(super) policies: Vec<RivalPolicy>,
}

impl Planner<'_> {
    /// A sample of the opponent model. It depends on the position and its past alone, never on our plan.
    pub(super) fn draw_forecast(&self, rng: &mut Rng) -> Forecast {
        let (model, size) = (self.built_opponent_model(), self.state.board.size as usize);
        let mut cells = self.state.robots.clone();
        cells.resize_with(self.state.rules.all_robots(), || Cell::new(rng.below(size) as i16, rng.below(size) as i16));
        let policies = model.rivals.iter().map(|rival| self.draw_policy(rival, cells[rival.robot], rng)).collect();
        let mut forecast = Forecast { cells, policies };
        self.assign_rival_outlines(model, &mut forecast, |chance| (rng.fraction() as f32) < chance);
        forecast
    }

    /// The counter-strategies of rivals who know the plan, by number: they send the nearest robot to each of its
    /// outlines, send every robot, chase, or build their best.
    pub(super) fn counter_to(&self, plan: &Plan, number: usize) -> Forecast {
        let model = self.built_opponent_model();
        let mut forecast = self.draw_forecast(&mut Rng::new(number as u64));
        let outlines: Vec<Rect> = plan.jobs.iter().filter_map(Job::outline).collect();
        let spoil = |rect, erases| Mode::Errand(Errand::Spoil { rect, owner: self.player, erases });
        let cells: Vec<Cell> = model.rivals.iter().map(|rival| forecast.cells[rival.robot]).collect();
        if number < 4 {
            for (policy, &cell) in forecast.policies.iter_mut().zip(&cells) {
                policy.mode = Mode::Travel(cell);
            }
            self.assign_rival_outlines(model, &mut forecast, |_| true);
        }
        let mut free: Vec<usize> = (0..cells.len()).collect();
        match number % 4 {
            0 => {
                for rect in outlines {
                    let Some(nearest) = (0..free.len()).min_by_key(|&at| rect.distance_to_outline(cells[free[at]]))
                    else {
                        break;
                    };
                    forecast.policies[free.remove(nearest)].mode = spoil(rect, false);
                }
            }
            1 => {
                for (policy, &cell) in forecast.policies.iter_mut().zip(&cells) {
                    let nearest = outlines.iter().min_by_key(|rect| rect.distance_to_outline(cell));
                    policy.mode = nearest.map_or(policy.mode, |&rect| spoil(rect, true));
                }
            }
            2 => {
                let target = self.state.rules.team(self.player).start;
                forecast.policies.iter_mut().for_each(|policy| policy.mode = Mode::Chase { target, retargets: true });
            }
            _ => {}
        }
        forecast
    }

    /// Puts builders on the known outlines that `is_meant` accepts, given their chances.
    fn assign_rival_outlines(
        &self,
        model: &OpponentModel,
        forecast: &mut Forecast,
        mut is_meant: impl FnMut(f32) -> bool,
    ) {
        let ours = self.state.rules.team(self.player);
        let place = |robot: usize| if robot < ours.start { robot } else { robot - ours.len() };
        let builds = |policy: &RivalPolicy| matches!(policy.mode, Mode::Build(_) | Mode::Travel(_));
        let mut is_free: Vec<bool> = forecast.policies.iter().map(builds).collect();
        for outline in &model.outlines {
            let free = outline.shares.iter().filter(|share| is_free[place(share.0)]).count();
            if is_meant(outline.chance) && 2 * free >= outline.shares.len() {
                for &(robot, segment) in &outline.shares {
                    if std::mem::take(&mut is_free[place(robot)]) {
                        forecast.policies[place(robot)].mode = Mode::Build(segment);
                    }
                }
            }
        }
    }

    fn draw_policy(&self, rival: &Rival, here: Cell, rng: &mut Rng) -> RivalPolicy {
        let whole_legs = rival.legs.iter().skip(1).map(|leg| leg.1).filter(|&steps| steps > 1);
        let (count, total) =
            whole_legs.fold((1, self.state.board.size / 4), |(count, total), steps| (count + 1, total + steps));
        let side = (total / count).max(2);
        let mode = match draw(&rival.beliefs, |belief| belief.1, rng).map_or(Behaviour::Build, |belief| belief.0) {
            Behaviour::Build => self.draw_lap(rival, here, side, rng).map_or(Mode::Travel(here), Mode::Build),
            Behaviour::Chase(target) => Mode::Chase { target, retargets: rng.below(2) == 0 },
            Behaviour::Raid => Mode::Raid(None),
            Behaviour::Rest => Mode::Rest,
            Behaviour::Wander => Mode::Wander,
        };
        let spoil_chance = match mode {
            Mode::Raid(_) => params::IDLER_SPOIL_CHANCE,
            Mode::Rest => params::IDLER_SPOIL_CHANCE / (1.0 + rival.rested as f32 / params::REST_DECAY_ROUNDS).powi(2),
            Mode::Chase { .. } => params::CHASER_SPOIL_CHANCE,
            _ => params::BUILDER_SPOIL_CHANCE / f32::from(self.state.rules.players - 1),
        };
        let spoil_threshold = ((rng.fraction() as f32) < spoil_chance).then(|| 20 + rng.below(50) as i16);
        RivalPolicy { mode, side, spoil_threshold, rng: Rng::new(rng.bits()) }
    }

    /// An outline that a robot's latest walks may be part of.
    fn draw_lap(&self, rival: &Rival, here: Cell, side: i16, rng: &mut Rng) -> Option<Segment> {
        let &(heading, walked) = rival.legs.first()?;
        let moved = |cell: Cell, heading: Heading, steps: i16| {
            Cell::new(cell.x + heading.offset().0 * steps, cell.y + heading.offset().1 * steps)
        };
        (0..3).find_map(|_| {
            let any_side = |rng: &mut Rng| side / 2 + 1 + rng.below(side as usize) as i16;
            let (across, width) = match rival.legs.get(1) {
                Some(&(earlier, steps)) if steps > 1 && earlier != heading.reversed() && rng.below(5) > 0 => {
                    (earlier.reversed(), steps)
                }
                _ => (heading.turned(rng.below(2) == 0), any_side(rng)),
            };
            let length = match rival.legs.get(2) {
                Some(&(opposite, steps)) if opposite == heading.reversed() && steps >= walked && rng.below(5) > 0 => {
                    steps
                }
                _ => any_side(rng).max(walked + rng.below(walked as usize / 2 + 3) as i16),
            };
            let corner = moved(here, heading, -walked);
            let rect = Rect::spanning(corner, moved(moved(corner, heading, length), across, width))
                .fitted(self.state.board.size);
            let lap = Segment::lap(rect, here, if across == heading.turned(true) { 1 } else { -1 });
            (self.open.gain(rect) > 0).then_some(Segment { finishes: rng.below(2) == 0, ..lap })
        })
    }
}
