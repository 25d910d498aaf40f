//! Reading what users send: JSON fields and boards, with errors that name the place and the cause.

mod fields;
mod nesting;
mod printable;
mod room;
mod rows;

pub(crate) use fields::{
    json_cause, nearest, normalise, one_of, parse, parse_position, present, unknown_name, whole_float, within,
};
pub(crate) use nesting::Nesting;
pub(crate) use printable::{json_line, printable, printable_lines};
pub(crate) use room::{MAX_JSON_VALUES, NoRoom, check_room};
pub(crate) use rows::{Rows, padded_digit};

use serde_json::{Value, json};

/// Why a param, a rule or a position was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {message}")]
pub struct InputError {
    pub(crate) kind: InputErrorKind,
    /// The path to the value, such as `position.colors`.
    pub(crate) field: String,
    pub(crate) message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InputErrorKind {
    Param,
    Position,
}

impl InputError {
    /// A wrong, out-of-range or unknown param or rule. Clients see error -32602.
    pub fn param(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { kind: InputErrorKind::Param, field: field.into(), message: message.into() }
    }

    /// A position that the game cannot be in. Clients see error 1003.
    pub fn position(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { kind: InputErrorKind::Position, field: field.into(), message: message.into() }
    }
}

/// Why a move cannot be played, and what would be accepted. Clients see error 1002.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct IllegalMove(String);

impl IllegalMove {
    /// The reason need not repeat the move: the daemon adds it.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

/// Truncates a user's text to `max_chars`, so that an error never echoes megabytes.
pub(crate) fn excerpt(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Reads `NAME=VALUE`. The value is JSON if it can be, and otherwise a string.
pub(crate) fn setting(text: &str) -> Result<(String, Value), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), serde_json::from_str(value).unwrap_or_else(|_| json!(value.trim()))))
}

/// Why bytes are no text.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct NotText {
    /// How many lines come before the fault.
    pub lines_before: usize,
    pub cause: &'static str,
}

/// The bytes, if they are UTF-8 text. UTF-16 without a byte-order mark would pass for that but for its NULs.
pub(crate) fn as_text(bytes: &[u8]) -> Result<&str, NotText> {
    let (offset, cause) = match str::from_utf8(bytes).map(|text| (text, text.find('\0'))) {
        Ok((text, None)) => return Ok(text),
        Ok((_, Some(offset))) => (offset, "a NUL byte (UTF-16 needs a byte-order mark)"),
        Err(error) => (error.valid_up_to(), "invalid UTF-8"),
    };
    Err(NotText { lines_before: bytes[..offset].iter().filter(|&&byte| byte == b'\n').count(), cause })
}
