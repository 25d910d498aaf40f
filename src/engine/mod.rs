//! The typed engine: every game behind one interface, a queue of searches, and kept results. The protocol, the
//! commands and Rust programs all work through [`Engine`].

pub(crate) mod any_position;
mod blocking;
mod config;
mod error;
mod file_size;
mod hosted;
mod memory;
mod position;
#[cfg(test)]
mod properties;
mod queue;
mod registering;
pub(crate) mod registry;
mod results;
mod review;
mod rules_id;
mod searches;
mod self_play;
mod shared;
mod simultaneous;
mod stretches;
mod turn_based;
mod two_player;
mod unanswered;
pub(crate) mod warning;

pub use config::Config;
pub use error::Error;
pub(crate) use error::MoveError;
pub(crate) use file_size::survive_file_size_limit;
pub use position::Position;
pub(crate) use queue::EarlyStop;
pub use registry::Registry;
pub use review::{Judgement, Review, Verdict};
pub(crate) use rules_id::Origin;
pub use searches::Engine;
pub(crate) use shared::Shared;
pub use stretches::Stretch;
pub(crate) use unanswered::MAX_QUEUED;

/// Receives the result of a request that is answered late. It must not block.
pub(crate) type Deliver<T> = Box<dyn FnOnce(Result<T, Error>) + Send>;
