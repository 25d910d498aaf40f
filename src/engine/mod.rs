//! The games behind one interface, and the sessions that use them.

pub(crate) mod position;
pub(crate) mod registry;
pub(crate) mod review;
mod simultaneous;
pub(crate) mod store;
mod turn_based;
