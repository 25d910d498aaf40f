//! The numbers that steer minimax. "Work" is the base-2 logarithm of the nodes expected below a node.

use crate::games::Value;

/// Above every value.
pub const INFINITY: Value = 30_000;
/// The deepest iteration, in whole moves.
pub const MAX_DEPTH: u32 = 100;
/// A proof that needs longer lines than this, in steps, is abandoned. It guards the stack.
pub const MAX_PLY: u32 = 600;

/// Below this work a node is cheaper to search than to look up.
pub const TABLE_FROM: u32 = 3;
/// From this work up, children are looked up in the table before any is searched.
pub const PEEK_FROM: u32 = 5;
/// From this work up, threads stay out of each other's subtrees.
pub const SHARE_FROM: u32 = 7;

/// Deepening gets this fraction of a proof's expected cost before the first attempt.
pub const GUESS_BEFORE_PROOF: u64 = 32;
/// An attempt at a proof may cost this many times what deepening has.
pub const PROOF_BUDGET: u64 = 256;
/// After a failed attempt, deepening goes on until it has had this fraction of what proofs have.
pub const GUESS_BETWEEN_PROOFS: u64 = 8;
/// Where the margin is out of reach, the outcome alone gets this fraction of what deepening has had,
pub const OUTCOME_SHARE: u64 = 8;
/// as long as the margin costs at most this many times as much.
pub const OUTCOME_REACH: u64 = 1 << 12;

/// The root lists every move if there are at most this many.
pub const EXHAUSTIVE_MOVES: u64 = 3000;
