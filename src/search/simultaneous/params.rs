//! The settings of the search over plans.

/// The plans kept in the pool, beyond one for each line wanted.
pub(super) const SPARE_PLANS: usize = 2;
/// The chance that the best plan is the one to be varied.
pub(super) const BEST_PARENT_SHARE: f64 = 0.6;

/// The playouts of each plan in the pool: at first, and at most.
pub(super) const FIRST_SAMPLES: usize = 6;
pub(super) const MOST_SAMPLES: usize = 512;
/// In between, they grow as the square root of this times the playouts so far.
pub(super) const SAMPLE_GROWTH: f32 = 2.0;

/// A challenger is dropped once it trails by this many standard errors.
pub(super) const DOUBT: f32 = 0.9;
/// The playouts that it gets in any case, and those that it gets if it has so far played exactly as the best plan.
pub(super) const FEWEST_TRIALS: f32 = 2.0;
pub(super) const TWIN_TRIALS: f32 = 4.0;

/// The plans remembered so that none is tried twice.
pub(super) const MOST_SEEN: usize = 1 << 15;
/// Studying the rivals may take the nodes of the search divided by this.
pub(super) const STUDY_DIVISOR: u64 = 5;
/// Playouts run to their end whatever the `depth`. One unit of it allows the nodes of about this many milliseconds.
pub(super) const MS_PER_DEPTH: u64 = 4;
