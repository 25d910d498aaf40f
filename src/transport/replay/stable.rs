//! The part of a transcript that depends on no search, timing or machine, and that a later release must keep.

use super::Exchange;
use super::calls::pair_up;
use super::refusals::is_lifted;
use crate::protocol::error::HOST_FAILED;
use serde_json::{Map, Value, json};

/// The fields of an Analysis that one search may have and the next lack.
const OCCASIONAL: [&str; 5] = ["cached", "evaluator", "insights", "ownership", "settled"];

/// For each of two runs of the same requests, what every exchange was answered, whenever that came. The second is
/// without the fields that the first lacks.
pub(super) fn views(recorded: &[Exchange], replayed: &[Exchange]) -> [Vec<Vec<Value>>; 2] {
    let [(recorded, mut expected), (replayed, mut actual)] = [recorded, replayed].map(pair_up);
    expected.iter_mut().chain(&mut actual).flatten().for_each(|answer| mask("", answer));
    for (old, new) in recorded.into_iter().zip(replayed) {
        // A live client may have left before the answer, or stopped a count at a moment that no replay can find.
        let is_unfinished = old.may_answer_late() && (old.answer.is_null() || old.result()["stopped"] == true);
        // Whether a search comes upon a fault in its host's rules depends on the search.
        let met_fault = old.may_answer_late() && old.error_code() == Some(HOST_FAILED);
        if is_unfinished || met_fault || is_lifted(&old, &new) {
            continue;
        }
        for (view, mut call) in [(&mut expected, old), (&mut actual, new)] {
            mask(&call.method, &mut call.answer);
            view[call.exchange].extend(call.answered_in.map(|_| call.answer));
        }
    }
    for (old, new) in expected.iter().zip(&mut actual).flat_map(|(old, new)| old.iter().zip(new)) {
        for part in ["result", "error"] {
            new.get_mut(part).into_iter().for_each(|new| drop_additions(&old[part], new));
        }
    }
    [expected, actual]
}

fn mask(method: &str, answer: &mut Value) {
    outline_at(answer, &["/error/message"]);
    let Some(result) = answer.get_mut("result").filter(|result| result.is_object()) else { return };
    match method {
        "analyse" | "analyze" | "getBestMove" if result["reason"] == "gameOver" => {
            outline_at(result, &["/algorithm", "/timeMs", "/table"]);
        }
        "analyse" | "analyze" | "getBestMove" => {
            result
                .as_object_mut()
                .into_iter()
                .for_each(|fields| fields.retain(|name, _| !OCCASIONAL.contains(&&**name)));
            outline_all_but(result, &["player"]);
        }
        "review" => {
            result.as_object_mut().into_iter().for_each(|fields| drop(fields.shift_remove("stretches")));
            outline_at(result, &["/expected"]);
            let entries = result.get_mut("moves").and_then(Value::as_array_mut).into_iter().flatten();
            entries.for_each(|entry| outline_all_but(entry, &["ply", "player", "move"]));
        }
        "learn" => {
            result
                .as_object_mut()
                .into_iter()
                .for_each(|fields| fields.retain(|name, _| name != "standing" && name != "model"));
            outline(result);
        }
        "initialize" => {
            outline_at(result, &["/version", "/options/threads"]);
            index_by_name(result, "games");
            let games = result.get_mut("games").and_then(Value::as_object_mut).into_iter().flatten();
            games.for_each(|(_, game)| index_by_name(game, "algorithms"));
        }
        "registerGame" => index_by_name(result, "algorithms"),
        "rpc.discover" => {
            let names = result["methods"].as_array().into_iter().flatten().map(|method| &method["name"]);
            *result = json!({"methods": names.collect::<Vec<_>>()});
            index_by_name(result, "methods");
        }
        // The notes of `import` are for people to read, and may be reworded.
        "import" => drop(result.get_mut("notes").map(Value::take)),
        "setOptions" => outline_at(result, &["/threads"]),
        "stop" | "$/cancelRequest" => outline_at(result, &["/stopped"]),
        _ => {}
    }
}

/// Keeps a value's fields and types, and of a list the first item's.
fn outline(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(outline),
        Value::Array(items) => {
            items.truncate(1);
            items.iter_mut().for_each(outline);
        }
        Value::Number(_) => *value = "(a number)".into(),
        Value::Bool(_) => *value = "(true or false)".into(),
        Value::String(_) | Value::Null => *value = "(text or null)".into(),
    }
}

fn outline_at(value: &mut Value, pointers: &[&str]) {
    for pointer in pointers {
        value.pointer_mut(pointer).map(outline);
    }
}

fn outline_all_but(object: &mut Value, kept: &[&str]) {
    let fields = object.as_object_mut().into_iter().flatten();
    fields.filter(|(name, _)| !kept.contains(&name.as_str())).for_each(|(_, value)| outline(value));
}

/// Turns a list of names, or of things with a `name`, into an object, so that a new item counts as a new field.
fn index_by_name(object: &mut Value, list: &str) {
    let Some(Value::Array(items)) = object.get_mut(list) else { return };
    let name = |item: &Value| item.get("name").unwrap_or(item).as_str().unwrap_or_default().to_owned();
    object[list] = items.drain(..).map(|item| (name(&item), item)).collect::<Map<_, _>>().into();
}

fn drop_additions(old: &Value, new: &mut Value) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            new.retain(|name, _| old.contains_key(name));
            new.iter_mut().for_each(|(name, new)| drop_additions(&old[name], new));
        }
        (Value::Array(old), Value::Array(new)) => old.iter().zip(new).for_each(|(old, new)| drop_additions(old, new)),
        _ => {}
    }
}
