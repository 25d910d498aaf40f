//! Which answer in a transcript belongs to which request.

use super::Exchange;
use crate::protocol::envelope::{Id, Request};
use crate::protocol::error::INVALID_REQUEST;
use crate::protocol::is_async;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::{HashMap, HashSet, VecDeque};

/// A request that has an id, and its answer if it got one.
pub(super) struct Call {
    pub exchange: usize,
    pub method: String,
    pub answer: Option<Value>,
    is_infinite: bool,
    has_progress: bool,
}

impl Call {
    pub fn may_answer_late(&self) -> bool {
        is_async(&self.method)
    }
}

/// The calls in the order sent, and for each exchange the answers that belong to no call.
pub(super) fn pair_up(exchanges: &[Exchange]) -> (Vec<Call>, Vec<Vec<Value>>) {
    let (mut calls, mut unmatched) = (Vec::<Call>::new(), vec![vec![]; exchanges.len()]);
    let mut unanswered = HashMap::<_, VecDeque<usize>>::new();
    for (index, exchange) in exchanges.iter().enumerate() {
        for member in members(&exchange.sent) {
            let (id, method, params) = match Request::read(member) {
                Ok(Request { id: None, .. }) => continue,
                Ok(Request { id: Some(id), method, params }) => (id, method, params.and_then(value)),
                Err((id, _)) => (id, String::new(), None),
            };
            unanswered.entry((exchange.session.number, id.name())).or_default().push_back(calls.len());
            let is_infinite = params.is_some_and(|params| params["infinite"] == true);
            calls.push(Call { exchange: index, method, answer: None, is_infinite, has_progress: false });
        }
        for message in exchange.received.iter().flat_map(|json| members(json)).filter_map(value) {
            let id = message.get("id").or(message["params"].get("id"));
            let Some(Ok(id)) = id.cloned().map(serde_json::from_value::<Id>) else { continue };
            let waiting = unanswered.entry((exchange.session.number, id.name())).or_default();
            if message.get("method").is_some() {
                waiting.front().into_iter().for_each(|&call| calls[call].has_progress = true);
                continue;
            }
            // Of two requests with one id, it is the later that is refused.
            let is_refusal = message["error"]["code"] == INVALID_REQUEST;
            match if is_refusal { waiting.pop_back() } else { waiting.pop_front() } {
                Some(call) => calls[call].answer = Some(message),
                None => unmatched[index].push(message),
            }
        }
    }
    (calls, unmatched)
}

/// The exchanges with a bounded search that its client stopped or left. Replayed in full, it might never end.
pub(super) fn cut_short(exchanges: &[Exchange]) -> HashSet<usize> {
    let (mut cut, mut disconnected) = (HashSet::new(), HashSet::new());
    for call in pair_up(exchanges).0.iter().filter(|call| call.may_answer_late()) {
        let session = exchanges[call.exchange].session.number;
        if call.answer.is_none() && call.has_progress {
            disconnected.insert(session);
        }
        let is_stopped =
            |answer: &Value| answer["result"]["reason"] == "stopped" || answer["result"]["stopped"] == true;
        if !call.is_infinite && call.answer.as_ref().map_or(disconnected.contains(&session), is_stopped) {
            cut.insert(call.exchange);
        }
    }
    cut
}

/// The members of a batch, or the message alone.
fn members(json: &str) -> Vec<&RawValue> {
    serde_json::from_str(json).unwrap_or_else(|_| serde_json::from_str(json).into_iter().collect())
}

fn value(json: &RawValue) -> Option<Value> {
    serde_json::from_str(json.get()).ok()
}
