//! The numbers that steer MCTS. A visit is one playout, or one evaluation by a network. Utilities are from 0 to 1.

/// The longest path from the root, in steps.
pub const MAX_PATH: usize = 400;
/// The most nodes looked at in finding the new root in a kept tree.
pub const MAX_REUSE_NODES: usize = 2000;
/// Running means follow about this many of the latest visits, which keeps them within the precision of an `f32`.
pub const MEAN_WINDOW: f32 = 4e6;
pub const MIN_PRIOR: f32 = 0.000_45;
/// A position within a turn gives the turn's score if it has this many visits, or an eighth of the first step's.
pub const RELIABLE_VISITS: i64 = 1000;

/// The part of a batch that counts as lost for each other thread below an edge.
pub const VIRTUAL_LOSS: f32 = 0.3;
pub const UCB1_EXPLORATION: f32 = 0.15;

/// The RAVE equivalence: its playouts count as at most this many of the edge's own.
pub const RAVE_EQUIVALENCE: f32 = 400.0;
/// After `.0` visits, a node's RAVE means take in only one quick simulation in `.1`. They hardly move by then, and writing
/// to every edge of the busiest nodes is what threads would wait for.
pub const RAVE_THINNING: (i64, i64) = (4000, 16);
/// With RAVE, an edge's bonus is `WEIGHT * prior * sqrt(parent's visits) / (own visits + DAMPING)`.
pub const RAVE_PRIOR_WEIGHT: f32 = 0.1;
pub const RAVE_PRIOR_DAMPING: f32 = 16.0;
/// The difference in a game's priorities that makes a prior e times as large. It is a little flatter than they claim.
pub const PRIORITY_TEMPERATURE: f32 = 120.0;

/// With a policy, an edge's bonus is `PUCT_EXPLORATION * prior * sqrt(parent's visits) / (1 + own visits)`.
/// This constant and the next four were tuned together, by SPSA.
pub const PUCT_EXPLORATION: f32 = 0.224;
/// An unvisited edge is taken to be this much worse than its node.
pub const FIRST_PLAY_REDUCTION: f32 = 0.028;
/// Values differ less where the game is nearly decided, so both of those shrink, by up to this part.
pub const DECIDED_CALM: f32 = 0.68;
/// A node that leans to its best edge takes up to this part of its value from that edge alone.
pub const BEST_EDGE_SHARE: f32 = 0.62;
/// There, the best edge is that with the most visits times `exp(VALUE_GREED * utility)`.
pub const VALUE_GREED: f32 = 16.0;
/// As [`PRIORITY_TEMPERATURE`], for a policy.
pub const POLICY_TEMPERATURE: f32 = 100.0;
/// The utility that each other thread below an edge takes from the sum of its visits.
pub const PUCT_VIRTUAL_LOSS: f32 = 0.05;

/// As [`PUCT_EXPLORATION`] for a hosted game's model, in proportion to the spread of its values.
pub const GUIDED_EXPLORATION: f32 = 0.7;
/// The same for [`FIRST_PLAY_REDUCTION`].
pub const GUIDED_FIRST_PLAY_REDUCTION: f32 = 0.075;

/// In batches, the exploration constant is `.0 + .1 / sqrt(playouts from each leaf)`.
pub const UCT_EXPLORATION: (f32, f32) = (0.27, 0.25);
/// There, an edge starts from its node's value, which counts as this many visits.
pub const UCT_PRIOR_VISITS: f32 = 0.5;
/// As [`RAVE_EQUIVALENCE`], and the part of that weight that makes exploring less urgent.
pub const UCT_RAVE_EQUIVALENCE: f32 = 100.0;
pub const UCT_RAVE_CERTAINTY: f32 = 1.0;
/// A batch has no more simulations than this fraction of the visits so far, since none of them learns from the others.
pub const VISITS_PER_BATCHED_SIMULATION: i64 = 4;
/// What RAVE expects of a step is put to the test only if it rests on `.0` playouts, and counts half if on `.1`.
pub const RAVE_SCORING_WEIGHTS: (f32, f32) = (3.0, 15.0);

/// The exploration constant among root lines.
pub const LINE_EXPLORATION: f32 = 0.08;
/// Under a time limit, a report has lines for at least this many moves if they are asked for, searched or not.
pub const MIN_REPORTED_LINES: usize = 64;
/// The playouts that estimate a line which search has not reached.
pub const UNSEARCHED_LINE_PLAYOUTS: u32 = 32;
/// The simulations by playouts that a line gets when it is first searched, so that its score is not mere noise.
pub const FIRST_LINE_SIMULATIONS: usize = 8;
/// No more lines are listed than can each have this many nodes.
pub const NODES_PER_LINE: u64 = 256;

/// A proven win is played unless another move seems better by this much. Estimates alone could lead round in a circle.
pub const SURE_WIN_BONUS: f32 = 0.05;
/// A solved search spends at least this many nodes on bringing a win nearer, or on putting a loss off. It may also go
/// over known positions, which count as no nodes, in this many batches for each of those.
pub const MIN_HASTENING_NODES: u64 = 100;
pub const HASTENING_ROUNDS_PER_NODE: u64 = 8;
/// Where values become known, every move gets a line if there are at most this many.
pub const MAX_KNOWN_LINES: u64 = 3000;

/// With hidden hands: the most deals in a batch, since the players answer each other only between batches.
pub const MAX_DEALT_BATCH: usize = 16;
/// Simulations that start before the root or with other hands may miss it, but it gets one in so many.
pub const SIMULATIONS_PER_ROOT_VISIT: i64 = 8;
/// This part of the most visited move's visits is taken off each move's before one is drawn.
pub const EXPLORING_SHARE: f64 = 0.1;
/// Only moves within this part of the spread of results are mixed.
pub const MIXING_MARGIN: f32 = 0.03;
/// Most of the spread is the luck of the deal, so only this part of it calls for exploring.
pub const DEALT_EXPLORATION: f32 = 0.6;
/// A move is chosen by its mean, less this part of the spread over the root of its visits.
pub const DEALT_DOUBT: f32 = 0.3;
/// The first batch is as large as if the root had so many visits, since one deal says little.
pub const FIRST_DEALT_VISITS: i64 = 28;
