//! The wire format.

pub(crate) mod openrpc;
