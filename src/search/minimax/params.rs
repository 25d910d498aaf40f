//! The numbers that steer minimax. "Work" is the base-2 logarithm of the nodes expected below a node.

use crate::games::Value;

/// Above every value.
pub const INFINITY: Value = 30_000;
/// The deepest iteration, in whole moves.
pub const MAX_DEPTH: u32 = 100;
/// A proof that needs longer lines than this, in steps, is abandoned. It guards the stack.
pub const MAX_PLY: u32 = 600;

/// What stands for one point of lead, in games that do not say.
pub const POINT: Value = 50;

/// Forced moves are extended only this far from the root, since they may go round in a circle.
pub const MAX_EXTENDED_PLY: u32 = 128;
/// The work that is assumed where a game cannot tell.
pub const USUAL_WORK: u32 = 16;
/// From this work up, threads stay out of each other's subtrees.
pub const MIN_DEFER_WORK: u32 = 12;
/// The solver looks for cut-offs by other threads at one in this many positions with that work.
pub const CUTOFF_CHECK_INTERVAL: u32 = 4;

/// A search that reaches a depth of at least the position's work ends with a proof, up to this work.
pub const FINAL_PROOF_UP_TO: u32 = 24;
/// Deepening gets this fraction of a proof's expected cost before the first attempt.
pub const DEEPENING_BEFORE_PROOF: u64 = 128;
/// An attempt at a proof may cost this many times what deepening has.
pub const PROOF_BUDGET: u64 = 1024;
/// After a failed attempt, deepening goes on until it has had this fraction of what proofs have.
pub const DEEPENING_BETWEEN_PROOFS: u64 = 8;
/// Where the margin is out of reach, the outcome alone gets this fraction of what deepening has had,
pub const OUTCOME_SHARE: u64 = 8;
/// as long as the margin costs at most this many times as much.
pub const OUTCOME_REACH: u64 = 1 << 12;
/// Where the cost of a proof cannot be told, attempts get this many times the nodes of deepening. Theirs need no playouts.
pub const BLIND_PROOF_SHARE: u64 = 2;
/// Beside a quick evaluation they get only this fraction, until deepening seems to see the end of the game.
pub const EARLY_PROOF_SHARE: u64 = 256;

/// The playouts that give the scores of a report, in all and at least and at most for each line.
pub const SCORING_PLAYOUTS: (u32, u32, u32) = (2048, 8, 512);

/// The root lists every move if there are at most this many.
pub const EXHAUSTIVE_MOVES: u64 = 3000;
/// The positions after the root's moves are fetched this many at a time.
pub const ROOT_FETCH: usize = 64;
/// A solved search spends at least this many nodes on bringing a win nearer, or on putting a loss off.
pub const MIN_HASTENING_NODES: u64 = 500;
