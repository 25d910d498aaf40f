//! A client's messages without what may differ between two runs of one program: ids, process ids, fingerprints
//! of the rules and spelling.

use crate::hosted::Response;
use crate::input::whole_float;
use crate::protocol::envelope::{Id, Request};
use crate::transport::raw_json::{field, members, value};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::collections::HashMap;

/// A fingerprint changes with any edit of the rules' source. What matters in that shows in the host's answers.
const FREE_PARAMS: [(&str, &str); 2] = [("initialize", "processId"), ("registerGame", "fingerprint")];

/// Stands for input that is not JSON, of which a transcript keeps nothing.
pub(super) fn unreadable() -> Value {
    "input that is not JSON".into()
}

/// Numbers one session's requests from 1, in place of their ids.
#[derive(Default)]
pub(super) struct Numbering {
    /// As the client wrote them, in order.
    pub ids: Vec<Id>,
    /// The number of the latest request with each name of an id.
    numbers: HashMap<String, usize>,
}

impl Numbering {
    /// The view of the session's next call or batch.
    pub fn view(&mut self, json: &str) -> Value {
        let mut calls: Vec<_> = members(json).into_iter().map(|member| self.call(member)).collect();
        match serde_json::from_str::<&RawValue>(json) {
            Ok(_) if json.starts_with('[') => calls.into(),
            _ => calls.pop().unwrap_or_else(unreadable),
        }
    }

    fn call(&mut self, member: &RawValue) -> Value {
        let (id, mut view) = match Request::read(member) {
            Ok(Request { id, method, params }) => {
                (id, json!({"method": method, "params": self.params(&method, params)}))
            }
            Err((id, _)) => {
                let mut request = plain(member);
                request.as_object_mut().map(|fields| fields.shift_remove("id"));
                (Some(id), json!({"invalid request": request}))
            }
        };
        if let Some(id) = id {
            self.numbers.insert(id.name(), self.ids.len() + 1);
            self.ids.push(id);
            view["id"] = self.ids.len().into();
        }
        view
    }

    /// To the daemon, a param that is null is one that is left out, and `[]` is no params.
    fn params(&self, method: &str, params: Option<&RawValue>) -> Value {
        let mut fields = match params.map_or(Value::Null, plain) {
            Value::Object(fields) => fields,
            other => return if other.is_null() || other == json!([]) { json!({}) } else { other },
        };
        fields.retain(|name, value| !value.is_null() && !FREE_PARAMS.contains(&(method, name)));
        if let ("stop" | "$/cancelRequest", Some(target)) = (method, fields.get_mut("id"))
            && let Some(Ok(id)) = params.and_then(|params| field(params, "id")).map(|id| Id::try_from(id.to_owned()))
        {
            *target = self.numbers.get(&id.name()).map_or("the id of no request".into(), |&number| number.into());
        }
        fields.into()
    }
}

/// The number of the request that a view cancels, if it is a `$/cancelRequest` that wants no answer.
pub(super) fn cancelled(view: &Value) -> Option<usize> {
    let is_cancellation = view["method"] == "$/cancelRequest" && view.get("id").is_none();
    view["params"]["id"].as_u64().filter(|_| is_cancellation).map(|number| number as usize)
}

pub(super) fn is_exit(view: &Value) -> bool {
    *view == json!({"method": "exit", "params": {}})
}

/// The number and the view of a message that answers a request of the daemon. The text of an error is left out, since
/// it may hold a stack trace.
pub(super) fn host_answer(json: &str) -> Option<(u64, Value)> {
    let (number, message) = (Response::read(json)?.0, members(json).pop()?);
    let part = |name| field(message, name).map(plain).unwrap_or_default();
    let view = match part("error") {
        Value::Null => json!({"result": part("result")}),
        error => json!({"error": {"code": error["code"]}}),
    };
    Some((number, view))
}

/// With fields in the order of their names, and 3 for 3.0. JSON too deep to be a `Value` stays text.
fn plain(json: &RawValue) -> Value {
    let mut value = value(json).unwrap_or_else(|| json.get().into());
    value.sort_all_objects();
    make_whole(&mut value);
    value
}

fn make_whole(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        _ => *value = whole_float(value).unwrap_or_else(|| value.take()),
    }
}
