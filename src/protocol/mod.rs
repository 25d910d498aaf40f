//! The wire format: envelopes, params, results, errors and the method table.

mod call;
mod dispatch;
pub(crate) mod envelope;
pub(crate) mod error;
pub(crate) mod fen;
mod handlers;
mod import;
mod learn;
pub(crate) mod limits;
mod methods;
pub(crate) mod openrpc;
pub(crate) mod params;
mod preview;
mod register;
mod requests;
pub(crate) mod results;
mod search_handlers;
mod session;
mod times;
pub(crate) mod types;
pub(crate) mod words;

pub(crate) use call::{Call, Caller};
pub(crate) use dispatch::{dispatch, is_async};
pub(crate) use error::RpcError;
pub(crate) use preview::Preview;
pub(crate) use requests::AnyAnalyseParams;
pub(crate) use session::{Options, Session};

/// The version of the protocol. Additions do not change it.
pub(crate) const VERSION: u32 = 1;
