//! How alpha-beta spends its effort, given what a position costs.

use crate::games::Value;

pub(crate) struct Deepening {
    /// The depth taken off a step's first search, given the depth, its place in the order, and the points by which it
    /// seems worse than the best.
    pub(super) reduction: fn(u32, u32, u32) -> u32,
    /// From this depth up, children are ordered by their evaluations.
    pub(super) eval_ordering_depth: u32,
    /// A first aspiration window reaches this fraction of a point each way.
    pub(super) windows_per_point: Value,
    /// Whether a step's number means the same in different positions, as continuations need.
    pub(super) follows_continuations: bool,
    /// Whether a position with one move costs no depth.
    pub(super) extends_forced_moves: bool,
    /// Whether iterations are so dear that their work is kept at some cost in accuracy: a deeper entry of the table
    /// outlasts a later one, and a root move that has beaten the best is taken although its value is unfinished.
    pub(super) is_thrifty: bool,
}

impl Deepening {
    /// Positions that take nanoseconds. Reductions are even, as evaluations swing with the player to move.
    pub const AT_HAND: Self = Self {
        reduction: |depth, rank, points_behind| ((2 * depth + 7 * rank + points_behind) / 10).min(depth - 1) & !1,
        eval_ordering_depth: 4,
        windows_per_point: 1,
        follows_continuations: true,
        extends_forced_moves: false,
        is_thrifty: false,
    };

    /// Positions that must be fetched, with evaluations of any kind. Larger reductions lost games.
    pub const FETCHED: Self = Self {
        reduction: |depth, rank, _| {
            ((0.35 * libm::logf(depth as f32) * libm::logf(rank as f32 + 1.0)) as u32).min(depth - 1)
        },
        eval_ordering_depth: 1,
        windows_per_point: 12,
        follows_continuations: false,
        extends_forced_moves: true,
        is_thrifty: true,
    };
}
