//! Ways in which the rivals may go on: drawn from what they have been doing, or chosen to hurt a known plan.

use super::conduct::{Aim, Conduct};
use super::habits::Habit;
use super::outlook::{Outlook, Rival};
use super::params;
use super::plan::{Job, Plan};
use super::task::{Errand, Stretch};
use super::{Planner, draw};
use crate::games::Rng;
use crate::games::rectangle::geometry::{Cell, Heading, Rect};

/// What every rival robot will do.
#[derive(Clone)]
pub(crate) struct Forecast {
    /// Every robot's cell, as it is now or as it will be placed. Ours mean nothing before placement.
    pub(super) cells: Vec<Cell>,
    /// For each rival robot, in order.
    pub(super) conducts: Vec<Conduct>,
}

impl Planner<'_> {
    /// A likely course for the rivals. It depends on the position and its past alone, never on the plan being judged.
    pub(super) fn draw_forecast(&self, rng: &mut Rng) -> Forecast {
        let (outlook, size) = (self.prepared_outlook(), self.state.board.size as usize);
        let mut cells = self.state.robots.clone();
        cells.resize_with(self.state.rules.all_robots(), || Cell::new(rng.below(size) as i16, rng.below(size) as i16));
        let conducts = outlook.rivals.iter().map(|rival| self.draw_conduct(rival, cells[rival.robot], rng)).collect();
        let mut forecast = Forecast { cells, conducts };
        self.take_up_projects(outlook, &mut forecast, |chance| (rng.fraction() as f32) < chance);
        forecast
    }

    /// The answers of rivals who know the plan, by number: they build their best, send the nearest robot to each of
    /// its outlines, send every robot, or chase.
    pub(super) fn answer_to(&self, plan: &Plan, number: usize) -> Forecast {
        let outlook = self.prepared_outlook();
        let mut forecast = self.draw_forecast(&mut Rng::new(number as u64));
        let outlines: Vec<Rect> = plan.jobs.iter().filter_map(Job::outline).collect();
        let spoil = |rect, erases| Aim::Errand(Errand::Spoil { rect, owner: self.player, erases });
        let cells: Vec<Cell> = outlook.rivals.iter().map(|rival| forecast.cells[rival.robot]).collect();
        if number < 4 {
            for (conduct, &cell) in forecast.conducts.iter_mut().zip(&cells) {
                conduct.aim = Aim::Travel(cell);
            }
            self.take_up_projects(outlook, &mut forecast, |_| true);
        }
        let mut free: Vec<usize> = (0..cells.len()).collect();
        match number % 4 {
            0 => {
                for rect in outlines {
                    let Some(nearest) = (0..free.len()).min_by_key(|&at| rect.distance_to_outline(cells[free[at]]))
                    else {
                        break;
                    };
                    forecast.conducts[free.remove(nearest)].aim = spoil(rect, false);
                }
            }
            1 => {
                for (conduct, &cell) in forecast.conducts.iter_mut().zip(&cells) {
                    let nearest = outlines.iter().min_by_key(|rect| rect.distance_to_outline(cell));
                    conduct.aim = nearest.map_or(conduct.aim, |&rect| spoil(rect, true));
                }
            }
            2 => {
                let target = self.state.rules.team(self.player).start;
                forecast.conducts.iter_mut().for_each(|conduct| conduct.aim = Aim::Chase { target, is_fickle: true });
            }
            _ => {}
        }
        forecast
    }

    /// Puts builders on the known outlines that `is_meant` accepts, given their chances.
    fn take_up_projects(&self, outlook: &Outlook, forecast: &mut Forecast, mut is_meant: impl FnMut(f32) -> bool) {
        let ours = self.state.rules.team(self.player);
        let place = |robot: usize| if robot < ours.start { robot } else { robot - ours.len() };
        let builds = |conduct: &Conduct| matches!(conduct.aim, Aim::Build(_) | Aim::Travel(_));
        let mut is_free: Vec<bool> = forecast.conducts.iter().map(builds).collect();
        for project in &outlook.projects {
            let free = project.shares.iter().filter(|share| is_free[place(share.0)]).count();
            if is_meant(project.chance) && 2 * free >= project.shares.len() {
                for &(robot, stretch) in &project.shares {
                    if std::mem::take(&mut is_free[place(robot)]) {
                        forecast.conducts[place(robot)].aim = Aim::Build(stretch);
                    }
                }
            }
        }
    }

    fn draw_conduct(&self, rival: &Rival, here: Cell, rng: &mut Rng) -> Conduct {
        let whole_legs = rival.legs.iter().skip(1).map(|leg| leg.1).filter(|&steps| steps > 1);
        let (count, total) =
            whole_legs.fold((1, self.state.board.size / 4), |(count, total), steps| (count + 1, total + steps));
        let side = (total / count).max(2);
        let aim = match draw(&rival.beliefs, |belief| belief.1, rng).map_or(Habit::Build, |belief| belief.0) {
            Habit::Build => self.draw_lap(rival, here, side, rng).map_or(Aim::Travel(here), Aim::Build),
            Habit::Chase(target) => Aim::Chase { target, is_fickle: rng.below(2) == 0 },
            Habit::Raid => Aim::Raid(None),
            Habit::Rest => Aim::Rest,
            Habit::Wander => Aim::Wander,
        };
        let watchfulness = match aim {
            Aim::Raid(_) => params::IDLER_WATCHES,
            Aim::Rest => params::IDLER_WATCHES / (1.0 + rival.rested as f32 / params::DOZE).powi(2),
            Aim::Chase { .. } => params::CHASER_WATCHES,
            _ => params::BUILDER_WATCHES / f32::from(self.state.rules.players - 1),
        };
        let alarm = ((rng.fraction() as f32) < watchfulness).then(|| 20 + rng.below(50) as i16);
        Conduct { aim, side, alarm, rng: Rng::new(rng.bits()) }
    }

    /// An outline that a robot's latest walks may be part of.
    fn draw_lap(&self, rival: &Rival, here: Cell, side: i16, rng: &mut Rng) -> Option<Stretch> {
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
            let lap = Stretch::lap(rect, here, if across == heading.turned(true) { 1 } else { -1 });
            (self.open.gain(rect) > 0).then_some(Stretch { finishes: rng.below(2) == 0, ..lap })
        })
    }
}
