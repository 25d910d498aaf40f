//! Carrying messages to and from sessions.

pub(crate) mod text;
