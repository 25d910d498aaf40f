//! Sharing out the missing cells of an outline among a crew, so that it closes soon.
//!
//! Each robot takes one arc: it goes to the nearer end and paints to the other. Robots take their arcs in the order in
//! which they stand round the outline. For a given time limit and first cell the longest arcs are best, so the
//! schedule tries a few first cells and bisects on the limit.

use super::task::Stretch;
use crate::games::Rng;
use crate::games::rectangle::geometry::{Cell, Rect};
use crate::games::rectangle::rules::MOST_ROBOTS;
use arrayvec::ArrayVec;

/// A robot as it will be when it is free for a job.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hand {
    pub cell: Cell,
    /// The rounds until then.
    pub ready: i16,
}

pub(crate) type Hands = ArrayVec<Hand, MOST_ROBOTS>;

pub(crate) struct Schedule {
    /// The round in which the outline closes, if nobody disturbs it.
    pub time: i16,
    /// For each hand its stretch, and where and when that ends.
    pub shares: ArrayVec<(Stretch, Hand), MOST_ROBOTS>,
}

/// A cell to paint.
#[derive(Clone, Copy)]
struct Gap {
    cell: Cell,
    place: i16,
    /// The steps to it from the first gap, by way of those between.
    walk: i16,
}

struct Sharing<'a> {
    /// The gaps in clockwise order, twice over, so that an arc never wraps.
    gaps: Vec<Gap>,
    hands: &'a [Hand],
    /// The hands in clockwise order, each with its nearest gap.
    order: ArrayVec<(usize, usize), MOST_ROBOTS>,
}

/// The first gap, and the place in the order of the hand that takes it.
type Start = (usize, usize);

/// None if there is no hand or no missing cell. `rng` chooses among schedules that are about as fast.
pub(crate) fn schedule(
    rect: Rect,
    hands: &[Hand],
    is_missing: impl Fn(Cell) -> bool,
    rng: &mut Rng,
) -> Option<Schedule> {
    let sharing = Sharing::new(rect, hands, is_missing)?;
    let least = ((sharing.count() - 1) / hands.len()) as i16;
    let alone = |hand: &Hand| hand.ready + hand.cell.distance(rect.nearest_on_outline(hand.cell));
    let mut best = (hands.iter().map(alone).min()? + 2 * rect.perimeter(), (0, 0));
    for start in sharing.starts(rng) {
        let (mut low, mut limit) = (least, best.0 - 1);
        while low < best.0 {
            if sharing.cover(start, limit, |_, _, _| ()) {
                best = (limit, start);
            } else {
                low = limit + 1;
            }
            limit = (low + best.0) / 2;
        }
    }
    let (time, start) = (best.0.max(1), best.1);
    let spare = Stretch { rect, place: 0, direction: 1, cells: 0, finishes: false, deadline: time + time / 2 + 6 };
    let mut shares: ArrayVec<_, MOST_ROBOTS> = hands.iter().map(|&hand| (spare, hand)).collect();
    sharing.cover(start, time, |hand, first, last| {
        let (cell, cells) = (hands[hand].cell, (last.place - first.place).rem_euclid(rect.perimeter()) + 1);
        let forwards = cell.distance(first.cell) <= cell.distance(last.cell);
        let (from, to, direction) = if forwards { (first, last, 1) } else { (last, first, -1) };
        let ready = hands[hand].ready + cell.distance(from.cell) + last.walk - first.walk;
        shares[hand] = (Stretch { place: from.place, direction, cells, ..spare }, Hand { cell: to.cell, ready });
    });
    shares.iter_mut().max_by_key(|(stretch, end)| (stretch.cells > 0, end.ready))?.0.finishes = true;
    Some(Schedule { time, shares })
}

impl<'a> Sharing<'a> {
    fn new(rect: Rect, hands: &'a [Hand], is_missing: impl Fn(Cell) -> bool) -> Option<Self> {
        let mut gaps = Vec::with_capacity(2 * rect.perimeter() as usize);
        let outline = (0..rect.perimeter()).map(|place| Gap { cell: rect.cell_at(place), place, walk: 0 });
        gaps.extend(outline.filter(|gap| is_missing(gap.cell)));
        let count = gaps.len();
        let mut order = ArrayVec::new();
        for (number, hand) in hands.iter().enumerate() {
            order.push((number, (0..count).min_by_key(|&gap| gaps[gap].cell.distance(hand.cell))?));
        }
        order.sort_unstable_by_key(|&(hand, gap)| (gap, hand));
        gaps.extend_from_within(..);
        for gap in 1..gaps.len() {
            gaps[gap].walk = gaps[gap - 1].walk + gaps[gap - 1].cell.distance(gaps[gap].cell);
        }
        (!hands.is_empty()).then_some(Self { gaps, hands, order })
    }

    fn count(&self) -> usize {
        self.gaps.len() / 2
    }

    /// Good arcs begin beside a robot, or where the paint breaks off.
    fn starts(&self, rng: &mut Rng) -> ArrayVec<Start, 22> {
        let (count, crew) = (self.count(), self.order.len());
        let mut starts = ArrayVec::new();
        let shift = rng.below(crew);
        for first in (0..crew.min(4)).map(|hand| (hand + shift) % crew) {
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

    /// Gives each hand in turn the longest arc that it can paint by `limit`, and says whether they cover every gap.
    #[inline]
    fn cover(&self, (mut next, first): Start, limit: i16, mut assign: impl FnMut(usize, Gap, Gap)) -> bool {
        let end = next + self.count();
        for &(number, _) in self.order[first..].iter().chain(&self.order[..first]) {
            let (hand, from) = (self.hands[number], self.gaps[next]);
            let (approach, allowed) = (hand.cell.distance(from.cell), limit - hand.ready + from.walk);
            let in_time = |to: &Gap| approach.min(hand.cell.distance(to.cell)) + to.walk <= allowed;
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
