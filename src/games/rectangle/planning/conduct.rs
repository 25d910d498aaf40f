//! How a rival robot behaves in one playout.

use super::task::{Errand, Stretch, View, is_ended, step_towards};
use crate::games::rectangle::board::Board;
use crate::games::rectangle::geometry::{Cell, Heading, Rect};
use crate::games::{Player, Rng};

/// How far off a raider sees paint.
const RAID_SIGHT: i16 = 24;

#[derive(Clone, Copy, Debug)]
pub(super) enum Aim {
    /// Paints a stretch, and then outlines of its own.
    Build(Stretch),
    /// Is between two outlines, and on its way to a cell.
    Travel(Cell),
    /// Follows a robot. A fickle chaser changes to whichever is nearest.
    Chase {
        target: usize,
        is_fickle: bool,
    },
    /// Overpaints whatever is nearest.
    Raid(Option<Cell>),
    Errand(Errand),
    Rest,
    Wander,
}

#[derive(Clone, Debug)]
pub(super) struct Conduct {
    pub aim: Aim,
    /// The usual side of its outlines.
    pub side: i16,
    /// If it watches our outlines: the percentage of one that it must see painted before it goes to spoil that.
    pub alarm: Option<i16>,
    /// Its own luck, so that what other robots do changes as little as possible.
    pub rng: Rng,
}

impl Conduct {
    /// Where the robot goes in the coming round.
    #[inline]
    pub fn step(&mut self, view: View, robot @ (here, player): (Cell, Player)) -> Cell {
        let board = view.board;
        match &mut self.aim {
            Aim::Build(stretch) => match stretch.aim(view, robot) {
                Some(goal) => here.ways_to(goal)[0],
                None => self.start_outline(view, robot),
            },
            Aim::Travel(goal) if *goal == here => self.start_outline(view, robot),
            Aim::Travel(goal) => here.ways_to(*goal)[0],
            Aim::Chase { target, is_fickle } => {
                let gap = |other: usize| view.robots[other].0.distance(here);
                if *is_fickle && gap(*target) > 0 {
                    let others = (0..view.robots.len()).filter(|&other| view.robots[other].1 != player);
                    *target = others.min_by_key(|&other| gap(other)).unwrap_or(*target);
                }
                here.ways_to(view.robots[*target].0)[self.rng.below(2)]
            }
            Aim::Raid(lure) => {
                let is_spent = |cell: Cell| board.paint(cell).is_none_or(|painter| painter == player);
                if view.elapsed % 4 == 0 || lure.is_some_and(is_spent) {
                    *lure = board.nearest_rival_paint(player, here, RAID_SIGHT);
                }
                lure.map_or(here, |goal| step_towards(board, robot, goal))
            }
            Aim::Errand(errand) => errand.aim(view, here).map_or(here, |goal| step_towards(board, robot, goal)),
            Aim::Rest => here,
            Aim::Wander => here.after(Heading::ALL[self.rng.below(5)], board.size),
        }
    }

    /// Begins an outline with a corner here, or if that cannot be painted, walks somewhere else.
    #[cold]
    fn start_outline(&mut self, view: View, robot @ (here, _): (Cell, Player)) -> Cell {
        let mut offset =
            || (self.side / 2 + 1 + self.rng.below(self.side as usize) as i16) * [1, -1][self.rng.below(2)];
        let corner = Cell::new(here.x + offset(), here.y + offset()).clamped(view.board.size);
        let rect = Rect::spanning(here, corner).fitted(view.board.size);
        let mut lap = Stretch::lap(rect, here, [1, -1][self.rng.below(2)]);
        let goal = lap.aim(view, robot).filter(|_| view.board.is_paintable(rect));
        self.aim = if goal.is_some() { Aim::Build(lap) } else { Aim::Travel(corner) };
        here.ways_to(goal.unwrap_or(corner))[0]
    }

    /// Gives up an outline that the claims from number `first` on have made pointless.
    #[inline]
    pub fn notice_claims(&mut self, board: &Board, first: usize, here: Cell) {
        if let Aim::Build(Stretch { rect, .. }) | Aim::Errand(Errand::Spoil { rect, .. }) = self.aim
            && is_ended(board, first, rect)
        {
            self.aim = Aim::Travel(here);
        }
    }
}
