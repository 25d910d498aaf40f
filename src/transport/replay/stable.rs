//! The part of a transcript that depends on no search, timing or machine.

use super::Exchange;
use super::calls::pair_up;
use serde_json::{Value, json};

/// For each of two runs of the same requests, what every exchange was answered, whenever that came.
pub(super) fn views(recorded: &[Exchange], replayed: &[Exchange]) -> [Vec<Vec<Value>>; 2] {
    let [(recorded, mut expected), (replayed, mut actual)] = [recorded, replayed].map(pair_up);
    for (old, new) in recorded.into_iter().zip(replayed) {
        // A live client may have left before the answer, or stopped a count at a moment that no replay can find.
        if old.may_answer_late() && old.answer.as_ref().is_none_or(|answer| answer["result"]["stopped"] == true) {
            continue;
        }
        for (view, call) in [(&mut expected, old), (&mut actual, new)] {
            view[call.exchange].extend(call.answer.map(|answer| masked(&call.method, answer)));
        }
    }
    [expected, actual]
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
