//! Reading what users send: JSON fields and boards, with errors that name the place and the cause.

mod fields;
mod rows;

pub(crate) use fields::{
    json_cause, nearest, normalise, one_of, parse, parse_position, present, unknown_name, whole_float, within,
};
pub(crate) use rows::Rows;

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
