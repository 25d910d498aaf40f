//! The settings of the search over plans.

/// The plans kept in the population, beyond the incumbent and one for each line wanted.
pub(super) const SPARE_PLANS: usize = 2;
/// The chance that the best plan is chosen as the parent of a mutant, rather than a random one.
pub(super) const BEST_PARENT_SHARE: f64 = 0.6;

/// The playouts of each plan in the population: at first, and at most.
pub(super) const INITIAL_SAMPLES: usize = 6;
pub(super) const MAX_SAMPLES: usize = 512;
/// A plan's playouts grow as the square root of this times the playouts of the whole search.
pub(super) const SAMPLE_GROWTH: f32 = 2.0;

/// A mutant is dropped once it trails the baseline by this many standard errors.
pub(super) const CUTOFF_STANDARD_ERRORS: f32 = 0.9;
/// The playouts that a mutant gets in any case.
pub(super) const MIN_PLAYOUTS: f32 = 2.0;
/// The playouts that a mutant gets while all its values equal the baseline's.
pub(super) const MIN_PLAYOUTS_IF_TIED: f32 = 4.0;

/// The most plans remembered so that none is tried twice.
pub(super) const MAX_SEEN: usize = 1 << 15;
/// Building the opponent model may take the nodes of the search divided by this.
pub(super) const OPPONENT_MODEL_DIVISOR: u64 = 5;
/// Playouts run to their end whatever the `depth`. One unit of it allows the nodes of about this many milliseconds.
pub(super) const MS_PER_DEPTH: u64 = 4;
