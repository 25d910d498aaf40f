//! Groups, and who has won.

use super::game::{STONE, State, Strands};
use super::hex::{Cells, flood};
use super::setup::TieBreak;
use crate::cpu::{Bits, Kernel, Lanes, Multiword, Vectors};
use crate::games::Value;
use arrayvec::ArrayVec;
use std::cmp::Ordering;

/// The sizes of the groups, largest first. No board has room for more than 64 groups.
#[inline(always)]
pub(super) fn group_sizes<const W: usize>(mut stones: Cells<W>) -> ArrayVec<u8, 64> {
    let mut sizes = ArrayVec::new();
    while !stones.is_empty() {
        let group = flood(stones, stones.lowest());
        sizes.push(group.size() as u8);
        stones = stones.and_not(group);
    }
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    sizes
}

/// The size of the largest group in each lane. Groups that reach `centre` are measured first, as they tend to be
/// larger than all the remaining stones together.
#[inline(always)]
pub(super) fn largest_group<L: Lanes, const W: usize>(mut stones: Multiword<L, W>, centre: Multiword<L, W>) -> L {
    let mut largest = L::splat(0);
    // The sign bit of a difference compares two sizes.
    while !largest.sub(stones.size()).shr(63).is_empty() {
        let group = flood(stones, stones.prefer(centre).lowest());
        let size = group.size();
        largest = largest.sub(size).shr(63).select(size, largest);
        stones = stones.and_not(group);
    }
    largest
}

/// Compares the first player's stones with the second's when their largest groups are equal.
#[inline(always)]
pub(super) fn break_tie<const W: usize>(rule: TieBreak, first: Cells<W>, second: Cells<W>) -> Ordering {
    match rule {
        TieBreak::Cascade => group_sizes(first).cmp(&group_sizes(second)),
        TieBreak::Draw => Ordering::Equal,
    }
}

/// Each player's largest group will be no smaller than it is, and no larger than with every empty cell.
pub(super) struct Bounds<'a, const W: usize>(pub &'a Strands<W>, pub &'a State<W>);

impl<const W: usize> Kernel for Bounds<'_, W> {
    type Output = (Value, Value);

    #[inline(always)]
    fn run<V: Vectors>(self) -> (Value, Value) {
        let Bounds(game, state) = self;
        let (mine, theirs, empty) = (state.mine(), state.theirs(), game.empty(state));
        // Early on the bounds are too far apart to be worth finding.
        if empty.size() > mine.size() + theirs.size() {
            return (-STONE * game.all.size() as Value, STONE * game.all.size() as Value);
        }
        let (my_least, their_least) = (largest_group(mine, game.centre), largest_group(theirs, game.centre));
        if empty.is_empty() {
            let value = match my_least as Value - their_least as Value {
                0 => break_tie(game.rules.tie_break, mine, theirs) as Value,
                lead => lead * STONE,
            };
            return (value, value);
        }
        let lower = my_least as Value - largest_group(theirs | empty, game.centre) as Value;
        let upper = largest_group(mine | empty, game.centre) as Value - their_least as Value;
        let tie = Value::from(game.rules.tie_break == TieBreak::Cascade);
        (if lower == 0 { -tie } else { lower * STONE }, if upper == 0 { tie } else { upper * STONE })
    }
}
