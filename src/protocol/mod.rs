//! The wire format: envelopes, params, results, errors and the method table.

mod call;
mod dispatch;
pub(crate) mod envelope;
pub(crate) mod error;
mod handlers;
pub(crate) mod limits;
mod methods;
pub(crate) mod nesting;
pub(crate) mod openrpc;
pub(crate) mod params;
mod register;
mod search_handlers;
pub(crate) mod types;

pub(crate) use call::{Call, Caller};
pub(crate) use dispatch::{dispatch, is_async};
pub(crate) use error::RpcError;

/// The version of the protocol. Additions do not change it.
pub(crate) const VERSION: u32 = 1;
