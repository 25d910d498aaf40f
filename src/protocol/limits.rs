//! How much a client may ask for.

use super::RpcError;
use crate::engine::Error;
use crate::input::{MAX_JSON_VALUES, Nesting, NoRoom, check_room};

pub(crate) const MESSAGE_BYTES: usize = 8 << 20;
pub(crate) const BATCH_CALLS: usize = 1000;
/// A batch's answers are held until the last is ready, so they need a bound of their own.
pub(crate) const BATCH_ANSWER_BYTES: usize = 64 << 20;
/// serde_json's recursion limit.
pub(crate) const NESTING: usize = 127;
pub(crate) const ID_BYTES: usize = 4096;
pub(crate) const PERFT_DEPTH: u32 = 100;
pub(crate) const IMPORTED_SETUPS: usize = 1000;
/// A few bytes can name a board of 40,000 cells, which the answer spells out.
pub(crate) const IMPORTED_BYTES: usize = 16 << 20;
pub(crate) const LISTED_MOVES: usize = 100_000;
/// About 30 years.
pub(crate) const MILLISECONDS: u64 = 1_000_000_000_000;

pub(crate) fn message_too_long() -> RpcError {
    Error::past_limit("messageBytes", MESSAGE_BYTES, "a message may be at most 8 MiB".into()).into()
}

/// Checks that JSON is within the limit on values, and that so many parsed copies of it fit in memory.
pub(crate) fn check_size(json: &str, copies: usize) -> Result<(), Error> {
    let size = Nesting::of(json);
    if size.values > MAX_JSON_VALUES {
        let message = format!("params may hold at most {MAX_JSON_VALUES} JSON values");
        return Err(Error::past_limit("paramValues", MAX_JSON_VALUES, message));
    }
    check_room(copies * size.parsed_bytes()).map_err(no_room)
}

pub(crate) fn no_room(error: NoRoom) -> Error {
    Error::past_limit("memoryBytes", error.free, format!("the request is too large: {error}"))
}

pub(crate) fn imported_too_much() -> RpcError {
    let message = "the positions in the text are past 16 MiB when spelled out; send it in parts".into();
    Error::past_limit("importedBytes", IMPORTED_BYTES, message).into()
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
    let message = "the answers to this batch are past 64 MiB, or the memory that is left; send smaller batches".into();
    Error::past_limit("batchAnswerBytes", BATCH_ANSWER_BYTES, message).into()
}
