//! The numbers that steer MCTS. Counts are in playouts.

/// A search to a depth ends after this many playouts for each unit of it, if the line is not that long by then.
pub const PLAYOUTS_PER_DEPTH: u64 = 100_000;
/// The longest path from the root, in steps.
pub const MAX_PATH: usize = 400;
/// The nodes that a search may add when the budget for trees is spent, so that it can always choose a whole move.
pub const NODES_OVER_BUDGET: usize = 64;
/// The most nodes looked at in finding the subtree to keep.
pub const MAX_REUSE_NODES: usize = 2000;
/// Means follow about this many of the latest playouts, which keeps them within the precision of an `f32`.
pub const MEAN_WINDOW: f32 = 4e6;
/// No step starts with less than this prior, in 65,535ths.
pub const MIN_PRIOR: u16 = 30;
/// The most root steps that are given playouts only because their lines are wanted.
pub const MAX_EXTRA_LINES: usize = 32;

/// A leaf between turns is expanded once it has had this many batches. Within a turn one is enough.
pub const EXPANSION_THRESHOLD: f32 = 2.0;
/// The part of a batch that counts as lost for each other thread below an edge.
pub const VIRTUAL_LOSS: f32 = 0.3;
/// The constant of UCB1, which chooses in games without RAVE.
pub const EXPLORATION: f32 = 0.15;

/// The RAVE equivalence: its playouts count as at most this many of the edge's own.
pub const RAVE_EQUIVALENCE: f32 = 400.0;
/// With RAVE, an edge's bonus is `PRIOR_WEIGHT * prior * sqrt(parent's playouts) / (own playouts + PRIOR_DAMPING)`.
pub const PRIOR_WEIGHT: f32 = 0.1;
pub const PRIOR_DAMPING: f32 = 16.0;
/// The difference in priority that makes a prior e times as large. It is a little flatter than priorities claim.
pub const PRIOR_TEMPERATURE: f32 = 120.0;
