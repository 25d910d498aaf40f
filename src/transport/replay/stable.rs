//! The part of a transcript that depends on no search, timing or machine.

use super::Exchange;
use crate::protocol::envelope::{Id, Request};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};

/// A request that has an id, and its answer if it got one.
struct Call {
    exchange: usize,
    method: String,
    answer: Option<Value>,
}

/// For each of two runs of the same requests, what every exchange was answered, whenever that came.
pub(super) fn views(recorded: &[Exchange], replayed: &[Exchange]) -> [Vec<Vec<Value>>; 2] {
    let [(recorded, mut expected), (replayed, mut actual)] = [recorded, replayed].map(pair_up);
    for (old, new) in recorded.into_iter().zip(replayed) {
        let is_search = ["analyse", "analyze", "getBestMove", "review", "perft", "clearTable"].contains(&&*old.method);
        // A live client may have left before the answer, or stopped a count that a replay finishes.
        if is_search && old.answer.as_ref().is_none_or(|answer| answer["result"]["stopped"] == true) {
            continue;
        }
        for (view, call) in [(&mut expected, old), (&mut actual, new)] {
            view[call.exchange].extend(call.answer.map(|answer| masked(&call.method, answer)));
        }
    }
    [expected, actual]
}

/// The calls in the order sent, and for each exchange the answers that belong to no call.
fn pair_up(exchanges: &[Exchange]) -> (Vec<Call>, Vec<Vec<Value>>) {
    let (mut calls, mut strays) = (Vec::<Call>::new(), vec![vec![]; exchanges.len()]);
    let mut unanswered = HashMap::<_, VecDeque<usize>>::new();
    for (index, exchange) in exchanges.iter().enumerate() {
        for member in members(&exchange.sent) {
            let (id, method) = match Request::read(member) {
                Ok(Request { id: None, .. }) => continue,
                Ok(Request { id: Some(id), method, .. }) => (id, method),
                Err((id, _)) => (id, String::new()),
            };
            unanswered.entry((exchange.speaker.number, id.name())).or_default().push_back(calls.len());
            calls.push(Call { exchange: index, method, answer: None });
        }
        let received = exchange.received.iter().flat_map(|json| members(json));
        for answer in received.filter_map(|member| serde_json::from_str::<Value>(member.get()).ok()) {
            let Some(Ok(id)) = answer.get("id").cloned().map(serde_json::from_value::<Id>) else { continue };
            match unanswered.get_mut(&(exchange.speaker.number, id.name())).and_then(VecDeque::pop_front) {
                Some(call) => calls[call].answer = Some(answer),
                None => strays[index].push(answer),
            }
        }
    }
    (calls, strays)
}

/// The members of a batch, or the message alone.
fn members(json: &str) -> Vec<&RawValue> {
    serde_json::from_str(json).unwrap_or_else(|_| serde_json::from_str(json).into_iter().collect())
}

fn masked(method: &str, mut answer: Value) -> Value {
    let Some(result) = answer.get_mut("result").filter(|result| result.is_object()) else { return answer };
    let hidden: &[&str] = match method {
        "analyse" | "analyze" | "getBestMove" if result["reason"] == "gameOver" => &["/algorithm", "/timeMs", "/table"],
        "analyse" | "analyze" | "getBestMove" => {
            *result = json!({"player": result["player"]});
            &[]
        }
        "review" => {
            let moves = result["moves"].as_array().into_iter().flatten();
            *result = moves.map(|entry| json!([entry["ply"], entry["player"], entry["move"]])).collect();
            &[]
        }
        "initialize" => &["/version", "/options/threads"],
        "setOptions" => &["/threads"],
        "stop" | "$/cancelRequest" => &["/stopped"],
        _ => &[],
    };
    for pointer in hidden {
        result.pointer_mut(pointer).map(Value::take);
    }
    answer
}
