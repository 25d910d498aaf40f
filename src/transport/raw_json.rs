//! Looking into a message and replacing parts of it, while the rest stays as it was written.

use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::HashMap;
use std::ops::Range;

/// The members of a batch, or the message alone.
pub(super) fn members(json: &str) -> Vec<&RawValue> {
    serde_json::from_str(json).unwrap_or_else(|_| serde_json::from_str(json).into_iter().collect())
}

pub(super) fn field<'a>(object: &'a RawValue, name: &str) -> Option<&'a RawValue> {
    serde_json::from_str::<HashMap<String, &RawValue>>(object.get()).ok()?.remove(name)
}

pub(super) fn value(json: &RawValue) -> Option<Value> {
    serde_json::from_str(json.get()).ok()
}

/// Where `part`, which was borrowed from `json`, lies in it.
pub(super) fn span(json: &str, part: &RawValue) -> Range<usize> {
    let start = part.get().as_ptr().addr() - json.as_ptr().addr();
    start..start + part.get().len()
}

/// The spans must come in order.
pub(super) fn replaced(json: &str, parts: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut text, mut copied) = (String::with_capacity(json.len()), 0);
    for (span, replacement) in parts {
        text.extend([&json[copied..span.start], &replacement]);
        copied = span.end;
    }
    text + &json[copied..]
}
