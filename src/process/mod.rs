//! Child processes: the engines of matches and benchmarks, and the hosts of `--rules`.

mod child;
mod family;
pub(crate) mod hosts;
mod peer;
mod pipes;

pub(crate) use child::Process;
pub(crate) use peer::Peer;

use crate::protocol::RpcError;

/// Why a call has no result.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("cannot start {0}")]
    Unstartable(String),
    #[error("it exited without answering")]
    Crashed,
    #[error("it did not answer in time")]
    Silent,
    #[error("{}", .0.message)]
    Refused(RpcError),
}
