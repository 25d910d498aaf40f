//! How much a client may ask for.

use super::RpcError;
use crate::engine::Error;

pub(crate) const MESSAGE_BYTES: usize = 8 << 20;
pub(crate) const BATCH_CALLS: usize = 1000;
/// A batch's answers are held until the last is ready, so they need a bound of their own.
pub(crate) const BATCH_ANSWER_BYTES: usize = 64 << 20;
/// A parsed value can take hundreds of times the memory of its text, so `MESSAGE_BYTES` alone does not bound memory.
pub(crate) const PARAM_VALUES: usize = 250_000;
/// serde_json's recursion limit.
pub(crate) const NESTING: usize = 127;
pub(crate) const ID_BYTES: usize = 4096;
pub(crate) const PERFT_DEPTH: u32 = 100;
pub(crate) const IMPORTED_SETUPS: usize = 1000;
pub(crate) const LISTED_MOVES: usize = 100_000;
/// About 30 years.
pub(crate) const MILLISECONDS: u64 = 1_000_000_000_000;

pub(crate) fn message_too_long() -> RpcError {
    Error::past_limit("messageBytes", MESSAGE_BYTES, "a message may be at most 8 MiB".into()).into()
}

pub(crate) fn too_many_values() -> Error {
    Error::past_limit("paramValues", PARAM_VALUES, format!("params may hold at most {PARAM_VALUES} JSON values"))
}

pub(crate) fn too_many_setups() -> RpcError {
    let message = format!("the text holds more than {IMPORTED_SETUPS} positions; send it in parts");
    Error::past_limit("importedSetups", IMPORTED_SETUPS, message).into()
}

pub(crate) fn batch_too_long(calls: usize) -> RpcError {
    let message = format!("this batch has {calls} calls; at most {BATCH_CALLS} are accepted");
    Error::past_limit("batchCalls", BATCH_CALLS, message).into()
}

pub(crate) fn batch_answers_too_long() -> RpcError {
    let message = "the answers to this batch are past 64 MiB; send smaller batches".into();
    Error::past_limit("batchAnswerBytes", BATCH_ANSWER_BYTES, message).into()
}
