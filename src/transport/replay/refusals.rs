//! Requests that a recording shows as refused, and that this release understands.

use super::Transcript;
use super::calls::{Call, side_by_side};
use crate::Registry;
use crate::protocol::error::{
    ILLEGAL_MOVE, INTERNAL, INVALID_PARAMS, INVALID_POSITION, INVALID_REQUEST, NO_POSITION, UNKNOWN_METHOD,
};
use crate::transport::raw_json::replaced;
use serde_json::Value;

/// A method that changes nothing.
const HARMLESS: &str = "isReady";

/// Whether the reason for which the call was refused is gone, in a way that a new method, game, option or spelling
/// explains. The call may now fail for another reason, which the first had hidden.
pub(super) fn is_lifted(old: &Call, new: &Call) -> bool {
    let (before, after) = (&old.answer["error"]["data"], &new.answer["error"]["data"]);
    match (old.error_code(), new.error_code()) {
        _ if new.answered_in.is_none() => false,
        // The id of a valid request was still in use, which a replay's timing may change.
        (Some(INVALID_REQUEST), Some(code)) => code != INVALID_REQUEST && !old.method.is_empty() && before.is_null(),
        (None | Some(NO_POSITION), _) | (_, Some(INTERNAL | UNKNOWN_METHOD)) => false,
        // A move that the State lists as it was sent is no new spelling, so the rules have changed.
        (Some(ILLEGAL_MOVE), None) => {
            !new.result()["moves"].as_array().is_some_and(|moves| moves.contains(&before["move"]))
        }
        (Some(_), None) => true,
        (Some(UNKNOWN_METHOD), Some(_)) => before.is_null(),
        (Some(ILLEGAL_MOVE), Some(ILLEGAL_MOVE)) => {
            after["index"].as_u64() > before["index"].as_u64() && after["move"] != before["move"]
        }
        (Some(INVALID_PARAMS | INVALID_POSITION), Some(_)) => has_passed_field(old, new),
        _ => false,
    }
}

/// Whether the new error lies past what the old one found wrong with a field of the request.
fn has_passed_field(old: &Call, new: &Call) -> bool {
    let (before, after) = (&old.answer["error"], &new.answer["error"]);
    let is_sent =
        |field: &&str| old.params.pointer(&format!("/{}", field.replace(['.', '['], "/").replace(']', ""))).is_some();
    let Some(field) = before["data"]["field"].as_str().filter(is_sent) else { return false };
    // Only the message tells a field that was unknown from one whose value was wrong.
    let is_unknown = |error: &Value| error["message"].as_str().is_some_and(|text| text.contains("unknown field"));
    match after["data"]["field"].as_str() {
        Some(other) if other == field => before["code"] != after["code"] && is_unknown(before) && !is_unknown(after),
        // The item that was refused is now accepted, and the new error is about its list as a whole.
        Some(list) if field.starts_with(list) => {
            before["code"] == after["code"] && field[list.len()..].starts_with('[')
        }
        Some(other) => !other.starts_with(field),
        None => true,
    }
}

impl Transcript {
    /// The lines of the calls whose refusal `replayed` has lifted.
    pub fn lifted_refusals(&self, replayed: &Self) -> Vec<usize> {
        let calls = side_by_side(&self.exchanges(), &replayed.exchanges());
        calls.iter().filter(|(old, new)| is_lifted(old, new)).map(|(old, _)| old.sent.line).collect()
    }

    /// The recorded answers assume that refused calls changed nothing. If `replayed` differs and accepted such calls,
    /// this replays without them.
    pub fn keeping_refusals(&self, mut replayed: Self, registry: &Registry) -> Result<Self, crate::Error> {
        let mut script = self.clone();
        while !self.differences(&replayed, true).is_empty() && script.disarm(&replayed) {
            replayed = script.replay(registry)?;
        }
        Ok(replayed)
    }

    /// Puts a harmless call in place of each refused one that `replayed` accepted. Returns whether there was one.
    fn disarm(&mut self, replayed: &Self) -> bool {
        let calls = side_by_side(&self.exchanges(), &replayed.exchanges());
        let taken = calls.into_iter().filter(|(old, new)| is_lifted(old, new) && new.error_code().is_none());
        let taken: Vec<_> =
            taken.filter(|(old, _)| old.method != HARMLESS).map(|(old, _)| (old.sent.line, old.span, old.id)).collect();
        // From the last, so that the spans before it in a batch stay right.
        for (line, span, id) in taken.iter().rev() {
            let place = self.messages.partition_point(|message| message.line < *line);
            let call = format!(r#"{{"jsonrpc":"2.0","id":{},"method":"{HARMLESS}"}}"#, id.name());
            self.messages[place].json = replaced(&self.messages[place].json, [(span.clone(), call)]);
        }
        !taken.is_empty()
    }
}
