//! Plans for the first round: the team splits into crews, and each is spread evenly round an outline.

use super::Planner;
use super::plan::{Crew, Goal, Job, Plan};
use crate::games::Rng;
use crate::games::rectangle::geometry::{Cell, Rect};
use crate::games::rectangle::notation::Orders;

impl Planner<'_> {
    /// A new placement, or one that moves a single crew of `parent`.
    pub(super) fn placement(&self, parent: Option<&Plan>, rng: &mut Rng) -> Plan {
        let robots = self.state.rules.team_size();
        let (mut jobs, mut cells, moved) = match parent.filter(|parent| !parent.jobs.is_empty() && rng.below(3) > 0) {
            Some(parent) => {
                let moved = rng.below(parent.jobs.len());
                (parent.jobs.clone(), self.state.destinations(self.player, &parent.orders), moved..moved + 1)
            }
            None => {
                let crews =
                    (1 << rng.below(robots.ilog2().max(1) as usize)).max(robots.div_ceil(self.handicap.largest_crew));
                let crew = |number| Crew::of((0..robots).filter(|robot| robot * crews / robots == number));
                let job = |number| Job { crew: crew(number), goal: Goal::Paint(Rect::default()) };
                ((0..crews).map(job).collect(), vec![Cell::default(); robots], 0..crews)
            }
        };
        let finder = self.outline_finder(&self.state.board, self.player, &[]);
        for Job { crew, goal } in &mut jobs[moved] {
            let count = crew.robots().count();
            let rect = match *goal {
                Goal::Paint(rect) if rect != Rect::default() && rng.below(3) > 0 => finder.nudged(rect, rng),
                _ => finder.widened(self.draw_square(count, rng)),
            };
            *goal = Goal::Paint(rect);
            let spread = rect.spread(count, rng.below(rect.perimeter() as usize));
            crew.robots().zip(spread).for_each(|(robot, cell)| cells[robot] = cell);
        }
        self.compile(&jobs, Some(Orders::Place(cells)), rng)
    }

    /// A square that so many robots can close in time. It is often against an edge, where fewer rivals pass.
    fn draw_square(&self, robots: usize, rng: &mut Rng) -> Rect {
        let size = self.state.board.size;
        let longest = (size - 1).min(self.handicap.longest_side).min(robots as i16 * self.horizon / 4).max(2);
        let side = 2 + rng.below(longest as usize - 1) as i16;
        let mut corner = || {
            let anywhere = rng.below((size - side) as usize) as i16;
            [0, size - 1 - side, anywhere, anywhere][rng.below(4)]
        };
        let (x0, y0) = (corner(), corner());
        Rect { x0, y0, x1: x0 + side, y1: y0 + side }
    }
}
