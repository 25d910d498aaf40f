//! Sharing out the missing cells of an outline among a crew, so that it closes soon.
//!
//! Each robot takes one arc: it goes to the nearer end and paints to the other. Robots take their arcs in the order in
//! which they stand round the outline. For a given time limit and first cell the longest arcs are best, so the
//! schedule tries a few first cells and bisects on the limit.

use super::task::Segment;
use crate::games::Rng;
use crate::games::rectangle::geometry::{Cell, Rect};
use crate::games::rectangle::rules::MAX_ROBOTS;
use arrayvec::ArrayVec;

/// Where and when a robot is next free for a job.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FreeRobot {
    pub cell: Cell,
    /// The rounds until it is free.
    pub ready: i16,
}

pub(crate) type FreeRobots = ArrayVec<FreeRobot, MAX_ROBOTS>;

pub(crate) struct Schedule {
    /// The round in which the outline closes, if nobody disturbs it.
    pub time: i16,
    /// For each robot its segment, and where and when that ends.
    pub shares: ArrayVec<(Segment, FreeRobot), MAX_ROBOTS>,
}

/// A cell to paint.
#[derive(Clone, Copy)]
struct Gap {
    cell: Cell,
    place: i16,
    /// The steps to it from the first gap, by way of those between.
    walk: i16,
}

/// The search for a split of the gaps into arcs.
struct Partition<'a> {
    /// The gaps in clockwise order, twice over, so that an arc never wraps.
    gaps: Vec<Gap>,
    free_robots: &'a [FreeRobot],
    /// The robots in clockwise order, each with its nearest gap.
    order: ArrayVec<(usize, usize), MAX_ROBOTS>,
}

/// The first gap, and the place in the order of the robot that takes it.
type Start = (usize, usize);

/// None if there is no robot or no missing cell. `rng` chooses among schedules that are about as fast.
pub(crate) fn schedule(
    rect: Rect,
    free_robots: &[FreeRobot],
    is_missing: impl Fn(Cell) -> bool,
    rng: &mut Rng,
) -> Option<Schedule> {
    let partition = Partition::new(rect, free_robots, is_missing)?;
    let least = ((partition.count() - 1) / free_robots.len()) as i16;
    let alone = |free: &FreeRobot| free.ready + free.cell.distance(rect.nearest_on_outline(free.cell));
    let mut best = (free_robots.iter().map(alone).min()? + 2 * rect.perimeter(), (0, 0));
    for start in partition.starts(rng) {
        let (mut low, mut limit) = (least, best.0 - 1);
        while low < best.0 {
            if partition.cover(start, limit, |_, _, _| ()) {
                best = (limit, start);
            } else {
                low = limit + 1;
            }
            limit = (low + best.0) / 2;
        }
    }
    let (time, start) = (best.0.max(1), best.1);
    let spare = Segment { rect, place: 0, direction: 1, cells: 0, finishes: false, deadline: time + time / 2 + 6 };
    let mut shares: ArrayVec<_, MAX_ROBOTS> = free_robots.iter().map(|&free| (spare, free)).collect();
    partition.cover(start, time, |robot, first, last| {
        let (cell, cells) = (free_robots[robot].cell, (last.place - first.place).rem_euclid(rect.perimeter()) + 1);
        let forwards = cell.distance(first.cell) <= cell.distance(last.cell);
        let (from, to, direction) = if forwards { (first, last, 1) } else { (last, first, -1) };
        let ready = free_robots[robot].ready + cell.distance(from.cell) + last.walk - first.walk;
        shares[robot] = (Segment { place: from.place, direction, cells, ..spare }, FreeRobot { cell: to.cell, ready });
    });
    shares.iter_mut().max_by_key(|(segment, end)| (segment.cells > 0, end.ready))?.0.finishes = true;
    Some(Schedule { time, shares })
}

impl<'a> Partition<'a> {
    fn new(rect: Rect, free_robots: &'a [FreeRobot], is_missing: impl Fn(Cell) -> bool) -> Option<Self> {
        let mut gaps = Vec::with_capacity(2 * rect.perimeter() as usize);
        let outline = (0..rect.perimeter()).map(|place| Gap { cell: rect.cell_at(place), place, walk: 0 });
        gaps.extend(outline.filter(|gap| is_missing(gap.cell)));
        let count = gaps.len();
        let mut order = ArrayVec::new();
        for (number, free) in free_robots.iter().enumerate() {
            order.push((number, (0..count).min_by_key(|&gap| gaps[gap].cell.distance(free.cell))?));
        }
        order.sort_unstable_by_key(|&(robot, gap)| (gap, robot));
        gaps.extend_from_within(..);
        for gap in 1..gaps.len() {
            gaps[gap].walk = gaps[gap - 1].walk + gaps[gap - 1].cell.distance(gaps[gap].cell);
        }
        (!free_robots.is_empty()).then_some(Self { gaps, free_robots, order })
    }

    fn count(&self) -> usize {
        self.gaps.len() / 2
    }

    /// Good arcs begin beside a robot, or where the paint breaks off.
    fn starts(&self, rng: &mut Rng) -> ArrayVec<Start, 22> {
        let (count, crew) = (self.count(), self.order.len());
        let mut starts = ArrayVec::new();
        let shift = rng.below(crew);
        for first in (0..crew.min(4)).map(|robot| (robot + shift) % crew) {
            starts.extend([(self.order[first].1, first), ((self.order[first].1 + 1) % count, (first + 1) % crew)]);
        }
        let shift = rng.below(count);
        let follows_paint = |&gap: &usize| self.gaps[gap + count].walk - self.gaps[gap + count - 1].walk > 1;
        for gap in (shift..count).chain(0..shift).filter(follows_paint).take(5).chain([shift]) {
            let first = self.order.iter().position(|&(_, nearest)| nearest >= gap).unwrap_or(0);
            starts.extend([(gap, first), (gap, (first + crew - 1) % crew)]);
        }
        let lead = rng.below(starts.len());
        starts.rotate_left(lead);
        starts
    }

    /// Gives each robot in turn the longest arc that it can paint by `limit`, and says whether they cover every gap.
    #[inline]
    fn cover(&self, (mut next, first): Start, limit: i16, mut assign: impl FnMut(usize, Gap, Gap)) -> bool {
        let end = next + self.count();
        for &(number, _) in self.order[first..].iter().chain(&self.order[..first]) {
            let (free, from) = (self.free_robots[number], self.gaps[next]);
            let (approach, allowed) = (free.cell.distance(from.cell), limit - free.ready + from.walk);
            let in_time = |to: &Gap| approach.min(free.cell.distance(to.cell)) + to.walk <= allowed;
            let taken = self.gaps[next..end].partition_point(in_time);
            if taken > 0 {
                next += taken;
                assign(number, from, self.gaps[next - 1]);
            }
            if next == end {
                return true;
            }
        }
        false
    }
}
