//! The games behind one interface, and the sessions that use them.

mod failure;
pub(crate) mod history;
pub(crate) mod position;
#[cfg(test)]
mod properties;
mod queue;
mod recent;
pub(crate) mod registry;
pub(crate) mod review;
mod searches;
mod session;
mod shared;
mod simultaneous;
pub(crate) mod store;
mod turn_based;

pub(crate) use failure::Failure;
pub(crate) use searches::{MAX_QUEUED, Order};
pub(crate) use session::{Options, Session};
pub(crate) use shared::{Config, Engine};

/// Receives the result of a request that is answered late. It must not block.
pub(crate) type Deliver<T> = Box<dyn FnOnce(Result<T, Failure>) + Send>;
