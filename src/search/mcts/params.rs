//! The numbers that steer MCTS. Counts are in playouts.

/// A search to a depth ends after this many playouts for each unit of it, if the line is not that long by then.
pub const PLAYOUTS_PER_DEPTH: u64 = 100_000;
/// The longest path from the root, in steps.
pub const MAX_PATH: usize = 400;
/// The nodes that a search may add when the budget for trees is spent, so that it can always choose a whole move.
pub const OVERDRAFT: usize = 64;
/// The most nodes looked at in finding the subtree to keep.
pub const REUSE_SEARCH: usize = 2000;
/// Means follow about this many of the latest playouts, which keeps them within the precision of an `f32`.
pub const MEMORY: f32 = 4e6;
