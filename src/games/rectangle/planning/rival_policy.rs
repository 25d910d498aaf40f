//! A rival robot's playout policy.

use super::task::{Errand, Segment, View, is_cancelled, step_towards};
use crate::games::rectangle::board::Board;
use crate::games::rectangle::geometry::{Cell, Heading, Rect};
use crate::games::{Player, Rng};

/// How far off a raider sees paint.
const RAID_SIGHT: i16 = 24;

#[derive(Clone, Copy, Debug)]
pub(super) enum Mode {
    /// Paints a segment, and then outlines of its own.
    Build(Segment),
    /// Is between two outlines, and on its way to a cell.
    Travel(Cell),
    /// Follows a robot. With `retargets` it changes to whichever is nearest.
    Chase {
        target: usize,
        retargets: bool,
    },
    /// Overpaints whatever is nearest.
    Raid(Option<Cell>),
    Errand(Errand),
    Rest,
    Wander,
}

#[derive(Clone, Debug)]
pub(super) struct RivalPolicy {
    pub mode: Mode,
    /// The usual side length of its outlines.
    pub side: i16,
    /// If it watches our outlines: the percentage of one that it must see painted before it goes to spoil that.
    pub spoil_threshold: Option<i16>,
    /// The robot's own generator, so that a change in one robot's play does not shift the random numbers of the others.
    pub rng: Rng,
}

impl RivalPolicy {
    /// Where the robot goes in the coming round.
    #[inline]
    pub fn step(&mut self, view: View, robot @ (here, player): (Cell, Player)) -> Cell {
        let board = view.board;
        match &mut self.mode {
            Mode::Build(segment) => match segment.next_goal(view, robot) {
                Some(goal) => here.ways_to(goal)[0],
                None => self.start_outline(view, robot),
            },
            Mode::Travel(goal) if *goal == here => self.start_outline(view, robot),
            Mode::Travel(goal) => here.ways_to(*goal)[0],
            Mode::Chase { target, retargets } => {
                let gap = |other: usize| view.robots[other].0.distance(here);
                if *retargets && gap(*target) > 0 {
                    let others = (0..view.robots.len()).filter(|&other| view.robots[other].1 != player);
                    *target = others.min_by_key(|&other| gap(other)).unwrap_or(*target);
                }
                here.ways_to(view.robots[*target].0)[self.rng.below(2)]
            }
            Mode::Raid(paint) => {
                let is_spent = |cell: Cell| board.paint(cell).is_none_or(|painter| painter == player);
                if view.elapsed % 4 == 0 || paint.is_some_and(is_spent) {
                    *paint = board.nearest_rival_paint(player, here, RAID_SIGHT);
                }
                paint.map_or(here, |goal| step_towards(board, robot, goal))
            }
            Mode::Errand(errand) => errand.next_goal(view, here).map_or(here, |goal| step_towards(board, robot, goal)),
            Mode::Rest => here,
            Mode::Wander => here.after(Heading::ALL[self.rng.below(5)], board.size),
        }
    }

    /// Begins an outline with a corner here, or if that cannot be painted, walks somewhere else.
    #[cold]
    fn start_outline(&mut self, view: View, robot @ (here, _): (Cell, Player)) -> Cell {
        let mut offset =
            || (self.side / 2 + 1 + self.rng.below(self.side as usize) as i16) * [1, -1][self.rng.below(2)];
        let corner = Cell::new(here.x + offset(), here.y + offset()).clamped(view.board.size);
        let rect = Rect::spanning(here, corner).fitted(view.board.size);
        let mut lap = Segment::lap(rect, here, [1, -1][self.rng.below(2)]);
        let goal = lap.next_goal(view, robot).filter(|_| view.board.is_paintable(rect));
        self.mode = if goal.is_some() { Mode::Build(lap) } else { Mode::Travel(corner) };
        here.ways_to(goal.unwrap_or(corner))[0]
    }

    /// Gives up an outline that the claims from number `first` on have made pointless.
    #[inline]
    pub fn notice_claims(&mut self, board: &Board, first: usize, here: Cell) {
        if let Mode::Build(Segment { rect, .. }) | Mode::Errand(Errand::Spoil { rect, .. }) = self.mode
            && is_cancelled(board, first, rect)
        {
            self.mode = Mode::Travel(here);
        }
    }
}
