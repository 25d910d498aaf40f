//! The searches, and the limits, threads and memory that they share. Nothing here names a game.

mod analysis;
mod context;
mod control;
mod cores;
mod hybrid;
mod limits;
mod mcts;
mod minimax;
mod moves;
mod perft;
mod pool;
mod reclaimer;
mod relay;
mod reports;
mod request;
mod resources;
mod root;
mod score;
mod searchable;
mod settling;
pub(crate) mod simultaneous;
mod skill;
mod state;
mod table;
mod tree_budget;
pub(crate) mod turn_based;
mod worker;

pub(crate) use analysis::TableUse;
pub use analysis::{Analysis, Line, Reason, Settled};
pub(crate) use context::{Context, Report, StopSignal};
pub(crate) use control::run_workers;
use control::{Control, Search};
pub(crate) use limits::{Clock, Limits, MAX_DEPTH, TimeHints};
pub(crate) use mcts::{Deal, Dealer, GumbelSearch, Leaves, Style};
pub(crate) use minimax::Deepening;
pub(crate) use moves::after;
pub(crate) use perft::{Perft, perft};
pub(crate) use pool::{KeyHasher, Pool, Pooled};
pub use request::Request;
pub(crate) use request::{MAX_MULTI_PV, MAX_THREADS, MOVE_OVERHEAD};
pub(crate) use resources::Resources;
pub(crate) use root::RootPosition;
pub use score::{Outcome, Score};
pub(crate) use score::{add_up_to_1, rounded};
pub(crate) use searchable::{Chooser, LookAhead, Need, Sample, Searchable, Sighting};
pub(crate) use skill::FULL_SKILL;
pub(crate) use state::Owner;
pub(crate) use worker::Worker;

/// The stack that a thread needs to run a search. Only the part in use takes memory.
pub(crate) const STACK_BYTES: usize = 8 << 20;
