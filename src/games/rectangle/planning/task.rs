//! What one robot is doing, and the step that it takes for that.

use crate::games::Player;
use crate::games::rectangle::board::Board;
use crate::games::rectangle::geometry::{Cell, Heading, Rect};
use arrayvec::ArrayVec;

/// The most tasks that a robot has lined up.
pub(crate) const MAX_TASKS: usize = 3;

/// What a robot sees when it chooses its step.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub board: &'a Board,
    /// Every robot, before the round.
    pub robots: &'a [(Cell, Player)],
    /// The rounds played since the searched position.
    pub elapsed: i16,
}

/// The part of an outline that one robot paints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Segment {
    pub rect: Rect,
    /// The place on the outline of the next cell to paint.
    pub place: i16,
    /// 1 for clockwise, -1 for the other way.
    pub direction: i16,
    /// The cells still to pass, starting with that one.
    pub cells: i16,
    /// Whether the robot then stays to paint whatever is still missing.
    pub finishes: bool,
    /// When the robot gives up.
    pub deadline: i16,
}

/// Something to do other than painting an outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Errand {
    /// Go to a cell, and wait there if it is not yet round `until`.
    Visit { cell: Cell, until: i16 },
    /// Keep a rival's outline from closing: stand on it, or with `erases` go along it overpainting.
    Spoil { rect: Rect, owner: Player, erases: bool },
    /// Follow a robot, given by its place among all robots.
    Chase { robot: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Task {
    Paint(Segment),
    Errand(Errand),
}

/// One robot's tasks, in order. With none left, it stays.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TaskQueue(pub ArrayVec<Task, MAX_TASKS>);

impl Segment {
    /// The whole outline for one robot, from the cell nearest to it.
    pub fn lap(rect: Rect, from: Cell, direction: i16) -> Self {
        let cells = rect.perimeter();
        let deadline = i16::MAX;
        Self { rect, place: rect.place_of(from), direction, cells, finishes: false, deadline }
    }

    /// Goes on to the next cell.
    #[inline]
    pub fn pass(&mut self) {
        self.cells -= 1;
        self.place = match self.place + self.direction {
            -1 => self.rect.perimeter() - 1,
            place if place == self.rect.perimeter() => 0,
            place => place,
        };
    }

    /// The cell to make for, or None when the robot is done.
    #[inline]
    pub fn next_goal(&mut self, view: View, (here, player): (Cell, Player)) -> Option<Cell> {
        if view.elapsed >= self.deadline {
            return None;
        }
        while self.cells > 0 {
            let cell = self.rect.cell_at(self.place);
            if !view.board.has_paint(player, cell) {
                return Some(cell);
            }
            self.pass();
        }
        if self.finishes { view.board.nearest_on(self.rect, player, false, here) } else { None }
    }
}

impl Errand {
    /// The cell to make for, or None when the robot is done.
    #[inline]
    pub fn next_goal(self, view: View, here: Cell) -> Option<Cell> {
        match self {
            Errand::Visit { cell, until } => (here != cell || view.elapsed < until).then_some(cell),
            Errand::Spoil { rect, owner, erases } => {
                let paint = if erases { view.board.nearest_on(rect, owner, true, here) } else { None };
                Some(paint.unwrap_or_else(|| rect.nearest_on_outline(here)))
            }
            Errand::Chase { robot } => Some(view.robots.get(robot).map_or(here, |target| target.0)),
        }
    }

    /// The same errand, seen from a round later.
    pub fn a_round_later(self) -> Errand {
        match self {
            Errand::Visit { cell, until } => Errand::Visit { cell, until: (until - 1).max(0) },
            other => other,
        }
    }
}

impl Task {
    /// The outline that the task is about.
    pub fn rect(&self) -> Option<Rect> {
        match *self {
            Task::Paint(Segment { rect, .. }) | Task::Errand(Errand::Spoil { rect, .. }) => Some(rect),
            Task::Errand(_) => None,
        }
    }
}

impl TaskQueue {
    pub fn of(task: Task) -> Self {
        Self([task].into_iter().collect())
    }

    /// The cell to make for, after dropping the tasks that are done.
    #[inline]
    pub fn next_goal(&mut self, view: View, robot: (Cell, Player)) -> Option<Cell> {
        loop {
            let goal = match self.0.first_mut()? {
                Task::Paint(segment) => segment.next_goal(view, robot),
                Task::Errand(errand) => errand.next_goal(view, robot.0),
            };
            if goal.is_some() {
                return goal;
            }
            self.0.remove(0);
        }
    }

    /// Makes its times count from a round later.
    pub fn age(&mut self) {
        for task in &mut self.0 {
            match task {
                Task::Paint(segment) => segment.deadline -= 1,
                Task::Errand(errand) => *errand = errand.a_round_later(),
            }
        }
    }

    pub fn paints(&self, rect: Rect) -> bool {
        self.0.iter().any(|task| matches!(task, Task::Paint(segment) if segment.rect == rect))
    }

    /// The first outline that the robot is to paint.
    pub fn outline(&self) -> Option<Rect> {
        self.0.iter().find_map(|task| if let Task::Paint(segment) = task { Some(segment.rect) } else { None })
    }
}

/// Whether closing the outline is still possible and would claim something.
pub(crate) fn is_worth_closing(board: &Board, rect: Rect) -> bool {
    board.is_paintable(rect) && board.gain(rect) > 0
}

/// Whether one of the claims from number `first` on has made an outline pointless.
#[inline]
pub(crate) fn is_cancelled(board: &Board, first: usize, rect: Rect) -> bool {
    board.claims[first..].iter().any(|claim| claim.rect.inside().meets(rect)) && !is_worth_closing(board, rect)
}

/// The next cell on a shortest way to `goal`. Given the choice, it overpaints a rival, or else paints a blank cell.
#[inline]
pub(crate) fn step_towards(board: &Board, (here, player): (Cell, Player), goal: Cell) -> Cell {
    let [sideways, upright] = here.ways_to(goal);
    if sideways == upright {
        return sideways;
    }
    let appeal = |cell| match board.paint(cell) {
        Some(painter) if painter != player => 2,
        None if !board.is_claimed(cell) => 1,
        _ => 0,
    };
    if appeal(upright) > appeal(sideways) { upright } else { sideways }
}

/// Where a team's robots go in the coming round.
#[inline]
pub(crate) fn steer(view: View, team: &[(Cell, Player)], queues: &mut [TaskQueue], next: &mut [(Cell, Player)]) {
    for ((&robot, queue), next) in team.iter().zip(queues).zip(next.iter_mut()) {
        next.0 = queue.next_goal(view, robot).map_or(robot.0, |goal| step_towards(view.board, robot, goal));
    }
    keep_apart(view.board, team, next);
}

/// Where team-mates wipe paint by meeting, makes the later of any two give way.
#[inline]
pub(crate) fn keep_apart(board: &Board, team: &[(Cell, Player)], next: &mut [(Cell, Player)]) {
    if !board.team_mates_collide() {
        return;
    }
    for robot in 1..team.len() {
        let is_free = |cell: &Cell| board.is_claimed(*cell) || next[..robot].iter().all(|other| other.0 != *cell);
        if !is_free(&next[robot].0) {
            let mut around = Heading::ALL.into_iter().rev().map(|step| team[robot].0.after(step, board.size));
            next[robot].0 = around.find(is_free).unwrap_or(team[robot].0);
        }
    }
}
