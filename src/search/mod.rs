//! The searches, and the limits, threads and memory that they share. Nothing here names a game.

mod analysis;
mod control;
mod cores;
mod limits;
mod mcts;
mod minimax;
mod perft;
mod proof_between;
mod question;
mod resources;
mod shelf;
pub(crate) mod simultaneous;
mod skill;
mod table;
mod turn_based;

pub(crate) use analysis::{Analysis, Findings, Line, Outcome, Reason, Score, TableUse};
pub(crate) use control::{Control, Handle, Job, Pace, Search, Worker};
pub(crate) use limits::{Clock, FULL_SKILL, Limits, Request, Tempo};
pub(crate) use perft::perft;
pub(crate) use question::after;
pub(crate) use resources::Resources;
pub(crate) use turn_based::{ALGORITHMS, Subject, analyse};

/// The stack that a thread needs to run a search. Only the part in use takes memory.
pub(crate) const STACK_BYTES: usize = 8 << 20;
