//! JSON values into typed fields, accepting the spellings that real clients send.

use super::{InputError, InputErrorKind, excerpt};
use serde::de::{Deserialize, DeserializeOwned, Deserializer};
use serde_json::{Map, Value};
use std::fmt::Display;
use std::ops::RangeInclusive;

/// Reads the object at `path` (empty for a method's params). Null stands for a missing field, and `3.0` for 3.
pub(crate) fn parse<T: DeserializeOwned>(value: &Value, path: &str) -> Result<T, InputError> {
    parse_as(value, path, InputErrorKind::Param)
}

/// As [`parse`], for a Setup's `position`: a wrong value makes it an invalid position.
pub(crate) fn parse_position<T: DeserializeOwned>(value: &Value) -> Result<T, InputError> {
    parse_as(value, "position", InputErrorKind::Position)
}

fn parse_as<T: DeserializeOwned>(value: &Value, path: &str, kind: InputErrorKind) -> Result<T, InputError> {
    let own_name = if path.is_empty() { "params" } else { path };
    let normalised = match value {
        Value::Null => Value::Object(Map::new()),
        // A Setup's `rules` and `position` are its game's to read, and a host must get them untouched.
        Value::Object(_) if path.is_empty() => normalise_but(value, &["rules", "position"]),
        Value::Object(_) => normalise(value),
        _ => {
            return Err(InputError {
                kind,
                field: own_name.into(),
                message: "expected an object of named fields".into(),
            });
        }
    };
    serde_path_to_error::deserialize(normalised).map_err(|error| {
        let inner = excerpt(&error.path().to_string(), 80);
        let join = |name: &str| {
            [path, inner.trim_matches('.'), name]
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(".")
        };
        let message = error.inner().to_string();
        // Serde quotes the offending name first, and then the known ones.
        let mut quoted = message.split('`').skip(1).step_by(2);
        let given = quoted.next().unwrap_or_default();
        if message.starts_with("unknown field") {
            InputError::param(join(""), unknown_name("field", given, &quoted.collect::<Vec<_>>()))
        } else if message.starts_with("unknown variant") {
            InputError { kind, field: join(""), message: unknown_name("value", given, &quoted.collect::<Vec<_>>()) }
        } else if message.starts_with("missing field") {
            InputError { kind, field: join(given), message: "this field is required".into() }
        } else {
            InputError { kind, field: join(""), message: in_plain_words(&message) }
        }
    })
}

/// For `deserialize_with`: a field that is null is still there.
pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// Drops null fields and turns whole floats into integers, at every depth.
pub(crate) fn normalise(value: &Value) -> Value {
    normalise_but(value, &[])
}

fn normalise_but(value: &Value, kept: &[&str]) -> Value {
    let normalise = |value| normalise_but(value, kept);
    match value {
        Value::Object(fields) => fields
            .iter()
            .filter(|(_, field)| !field.is_null())
            .map(|(name, field)| (name.clone(), if kept.contains(&&**name) { field.clone() } else { normalise(field) }))
            .collect(),
        Value::Array(items) => items.iter().map(normalise).collect(),
        _ => whole_float(value).unwrap_or_else(|| value.clone()),
    }
}

/// The integer that a float such as `3.0` stands for.
pub(crate) fn whole_float(value: &Value) -> Option<Value> {
    let float = value.as_f64().filter(|float| value.is_f64() && float.fract() == 0.0 && float.abs() < 9e18)?;
    Some((float as i64).into())
}

/// Replaces the Rust type that ends serde's messages with what a client can act on.
fn in_plain_words(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return excerpt(message, 200) };
    let expected = match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number in range, not below 0",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a sequence" => "an array",
        other if other.starts_with("struct ") => "an object",
        other => other,
    };
    format!("{}, expected {expected}", excerpt(found, 100))
}

/// The known name that is spelled most like `given`, if that is near enough to be a slip or a short form.
pub(crate) fn nearest<'a>(given: &str, known: &[&'a str]) -> Option<&'a str> {
    let given = excerpt(given, 60).to_lowercase();
    let is_near = |name: &&str| {
        let name = name.to_lowercase();
        let is_part = given.len().min(name.len()) >= 4 && (name.starts_with(&given) || given.starts_with(&name));
        is_part || strsim::normalized_damerau_levenshtein(&given, &name) >= 0.6
    };
    let similarity = |name: &str| strsim::jaro_winkler(&given, &name.to_lowercase());
    known.iter().copied().filter(is_near).rev().max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
}

/// The message for a name of some `kind` (field, game, method) that is not among the known ones.
pub(crate) fn unknown_name(kind: &str, given: &str, known: &[&str]) -> String {
    let (shown, all) = (excerpt(given, 60), known.join(", "));
    match nearest(given, known) {
        Some(near) => format!("unknown {kind} \"{shown}\"; did you mean \"{near}\"? Known: {all}"),
        None if known.is_empty() => format!("unknown {kind} \"{shown}\"; none is accepted here"),
        None => format!("unknown {kind} \"{shown}\". Known: {all}"),
    }
}

/// Why JSON could not be read, without the place that serde's message ends in.
pub(crate) fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    excerpt(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause), 200)
}

/// Checks that the param `field` is one of the `known` names.
pub(crate) fn one_of(field: &str, given: &str, known: &[&str]) -> Result<(), InputError> {
    if known.contains(&given) { Ok(()) } else { Err(InputError::param(field, unknown_name(field, given, known))) }
}

/// Passes `value` on if it is in `range`. `error` is [`InputError::param`] or [`InputError::position`].
pub(crate) fn within<T: PartialOrd + Display>(
    value: T,
    range: RangeInclusive<T>,
    field: &str,
    error: fn(String, String) -> InputError,
) -> Result<T, InputError> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(error(field.into(), format!("{value} is out of range; expected {} to {}", range.start(), range.end())))
}
