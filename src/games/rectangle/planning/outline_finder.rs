//! Finding outlines that are worth a crew's time, by hill climbing on a quick estimate.

use super::Tick;
use super::schedule::FreeRobot;
use crate::games::rectangle::board::Board;
use crate::games::rectangle::geometry::{Axis, Cell, Rect, Side};
use crate::games::rectangle::open_cells::OpenCells;
use crate::games::rectangle::rules::MAX_ROBOTS;
use crate::games::{Player, Rng};
use arrayvec::ArrayVec;

/// How many lines away a side looks for paint to use again.
const SNAP_REACH: i16 = 16;

/// Finds outlines for one crew on one board.
#[derive(Clone, Copy)]
pub(crate) struct OutlineFinder<'a> {
    pub board: &'a Board,
    /// The board's open cells, as they were at its last commit.
    pub open: &'a OpenCells,
    pub player: Player,
    pub free_robots: &'a [FreeRobot],
    /// The player's straight runs of paint.
    pub runs: &'a [Side],
}

/// A player's straight runs of three cells or more.
pub(crate) fn runs_of(board: &Board, player: Player) -> Vec<Side> {
    let mut runs = vec![];
    for axis in Axis::BOTH {
        for line in 0..board.size {
            let (paint, mut next) = (board.paint_line(player, axis, line), 0);
            while let Some(start) = paint.first(next, board.size - 1, true) {
                let (from, to) = paint.run(start);
                runs.extend((to - from >= 2).then_some(Side { axis, line, from, to }));
                next = to + 1;
            }
        }
    }
    runs
}

impl OutlineFinder<'_> {
    /// The cells that closing the outline would claim; 0 if it cannot be closed.
    #[inline]
    pub fn gain(&self, rect: Rect) -> i32 {
        match self.open.gain(rect) {
            1.. if self.board.claims.iter().any(|claim| claim.rect.inside().meets(rect)) => {
                if self.board.is_paintable(rect) { self.board.gain(rect) as i32 } else { 0 }
            }
            gain => gain,
        }
    }

    /// About when the crew can close the outline.
    #[inline]
    pub fn time(&self, rect: Rect) -> i16 {
        let mut spans = ArrayVec::<Rect, 4>::new();
        let mut work = 0;
        for side in rect.sides() {
            let paint = self.board.paint_line(self.player, side.axis, side.line);
            if let Some((from, to)) = paint.first(side.from, side.to, false).zip(paint.last(side.from, side.to, false))
            {
                // Paint in the middle of a span is sometimes walked over, and sometimes lies between two robots' arcs.
                work += to - from + 1 - if self.free_robots.len() > 1 { paint.count(from, to) / 2 } else { 0 };
                spans.push(Side { from, to, ..side }.bounds());
            }
        }
        let mut arrivals = ArrayVec::<i16, MAX_ROBOTS>::new();
        let mut soonest = [i16::MAX; 8];
        for free in self.free_robots {
            let mut arrival = i16::MAX;
            for (span, ends) in spans.iter().zip(soonest.chunks_exact_mut(2)) {
                arrival = arrival.min(free.ready + span.nearest(free.cell).distance(free.cell));
                ends[0] = ends[0].min(free.ready + free.cell.distance(Cell::new(span.x0, span.y0)));
                ends[1] = ends[1].min(free.ready + free.cell.distance(Cell::new(span.x1, span.y1)));
            }
            arrivals.push(arrival);
        }
        let Some(&farthest) = soonest[..2 * spans.len()].iter().max() else { return 0 };
        // Robots that would arrive after the work is done do not count.
        let shared_before = |limit: i16| {
            let helpers = arrivals.iter().filter(|&&arrival| arrival <= limit);
            let (count, waiting) =
                helpers.fold((0, 0), |(count, sum), &arrival| (count + 1, sum + i32::from(arrival - 1)));
            ((i32::from(work) + waiting + count - 1) / count.max(1)) as i16
        };
        shared_before(shared_before(i16::MAX)).max(farthest).max(1)
    }

    /// A rectangle to climb from, with sides of about `scale` unless the robots or the paint suggest others.
    pub fn seed(&self, scale: i16, rng: &mut Rng) -> Rect {
        let size = self.board.size;
        let robot = self.free_robots[rng.below(self.free_robots.len())].cell;
        let around = |cell: Cell, rng: &mut Rng| {
            let mut offset = || (2 + rng.below(scale as usize) as i16) * [1, -1][rng.below(2)];
            Rect::spanning(cell, Cell::new(cell.x + offset(), cell.y + offset()).clamped(size))
        };
        let rect = match rng.below(16) {
            0 => self.board.bounds(),
            1..=2 => around(self.open_cell(rng).unwrap_or(robot), rng),
            3..=5 => self
                .free_robots
                .iter()
                .fold(around(robot, rng), |rect, free| rect.joined(Rect::spanning(free.cell, robot))),
            6..=12 if !self.runs.is_empty() => {
                let first = self.run_near(robot, rng);
                let end = if rng.below(2) == 0 { Cell::new(first.x0, first.y0) } else { Cell::new(first.x1, first.y1) };
                match rng.below(4) {
                    0 => first.joined(around(end, rng)),
                    1 => first.joined(Rect::spanning(robot, robot)),
                    _ => first.joined(self.run_near(end, rng)),
                }
            }
            _ => around(robot, rng),
        };
        self.widened(rect.fitted(size))
    }

    fn open_cell(&self, rng: &mut Rng) -> Option<Cell> {
        let last = self.board.size - 2;
        (0..8).find_map(|_| {
            let (x, y) = (1 + rng.below(last as usize) as i16, 1 + rng.below(last as usize) as i16);
            Some(Cell::new(self.board.claimed_line(Axis::Row, y).nearest(1, last, false, x)?, y))
        })
    }

    /// The best of a few runs, by length and by nearness to `cell`.
    fn run_near(&self, cell: Cell, rng: &mut Rng) -> Rect {
        let drawn = (0..1 + rng.below(6)).map(|_| self.runs[rng.below(self.runs.len())].bounds());
        drawn.min_by_key(|run| 4 * run.nearest(cell).distance(cell) - run.perimeter()).unwrap_or_default()
    }

    /// Moves the sides outwards until none crosses a claimed cell.
    pub fn widened(&self, mut rect: Rect) -> Rect {
        let is_blocked = |axis, line, from, to| self.board.claimed_line(axis, line).first(from, to, true).is_some();
        loop {
            let Rect { x0, y0, x1, y1 } = rect;
            let wider = Rect {
                x0: x0 - i16::from(is_blocked(Axis::Column, x0, y0, y1)),
                y0: y0 - i16::from(is_blocked(Axis::Row, y0, x0, x1)),
                x1: x1 + i16::from(is_blocked(Axis::Column, x1, y0, y1)),
                y1: y1 + i16::from(is_blocked(Axis::Row, y1, x0, x1)),
            };
            if wider.fitted(self.board.size) == rect {
                return rect;
            }
            rect = wider.fitted(self.board.size);
        }
    }

    /// A neighbour of `rect`: one side moved a little, or out to the next line with paint on it.
    pub fn nudged(&self, rect: Rect, rng: &mut Rng) -> Rect {
        let (side, direction) = (rng.below(4), [1, -1][rng.below(2)]);
        let Side { axis, line, from, to } = rect.sides()[side];
        let has_paint = |&steps: &i16| {
            let line = line + steps * direction;
            (0..self.board.size).contains(&line) && self.board.paint_line(self.player, axis, line).count(from, to) > 1
        };
        let steps = match rng.below(8) {
            0..=2 => 1,
            3..=4 => 2 + rng.below(2 + self.board.size as usize / 10) as i16,
            _ => (1..=SNAP_REACH).find(has_paint).unwrap_or(1),
        };
        let mut moved = rect;
        *[&mut moved.y0, &mut moved.y1, &mut moved.x0, &mut moved.x1][side] += steps * direction;
        let moved = moved.fitted(self.board.size);
        if self.open.gain(moved) > 0 { moved } else { self.widened(moved) }
    }

    /// Hill climbs from `start` until `max_failures` neighbours in a row are no better. `evaluate` is given a
    /// rectangle, its gain and its time. The result has a value of 0 if nothing could be claimed.
    pub fn climb(
        &self,
        start: Rect,
        max_failures: u32,
        evaluate: impl Fn(Rect, i32, i16) -> f32,
        rng: &mut Rng,
        tick: Tick,
    ) -> (Rect, f32) {
        let value_of = |rect| match self.gain(rect) {
            0 => 0.0,
            gain => evaluate(rect, gain, self.time(rect)),
        };
        let (mut best, mut failures) = ((start, value_of(start)), 0);
        while failures < max_failures && tick() {
            let rect = self.nudged(best.0, rng);
            let value = if rect == best.0 { 0.0 } else { value_of(rect) };
            (best, failures) = if value > best.1 { ((rect, value), 0) } else { (best, failures + 1) };
        }
        best
    }
}
