//! Errors, as clients see them.

use crate::engine::Error;
use crate::input::{InputError, InputErrorKind, excerpt};
use jsonrpsee::types::ErrorObjectOwned;
pub(crate) use jsonrpsee::types::error::{
    INTERNAL_ERROR_CODE as INTERNAL, INVALID_PARAMS_CODE as INVALID_PARAMS, INVALID_REQUEST_CODE as INVALID_REQUEST,
    METHOD_NOT_FOUND_CODE as UNKNOWN_METHOD, PARSE_ERROR_CODE as PARSE_ERROR,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) const NO_POSITION: i32 = 1001;
pub(crate) const ILLEGAL_MOVE: i32 = 1002;
pub(crate) const INVALID_POSITION: i32 = 1003;
pub(crate) const PAST_LIMIT: i32 = 1004;
pub(crate) const HOST_FAILED: i32 = 1005;
pub(crate) const AMBIGUOUS: i32 = 1006;

/// Every code, and what it means.
pub(crate) const ERRORS: &[(i32, &str)] = &[
    (PARSE_ERROR, "The message is not JSON."),
    (INVALID_REQUEST, "The message is not a JSON-RPC 2.0 request, or its id is still in use."),
    (UNKNOWN_METHOD, "There is no such method."),
    (INVALID_PARAMS, "A param is wrong, out of range or unknown. `data` is `{field}`."),
    (INTERNAL, "The daemon failed. The session carries on."),
    (NO_POSITION, "No position is set."),
    (ILLEGAL_MOVE, "A move is illegal. `data` is `{index, move}`."),
    (INVALID_POSITION, "The position is invalid. `data` is `{field}`, and for a doubtful picture also has a `draft`."),
    (PAST_LIMIT, "The request is past a limit. `data` is `{limit, name}`."),
    (HOST_FAILED, "The host of a game exited, stayed silent or answered nonsense. `data` is `{game}`."),
    (AMBIGUOUS, "What `import` was given can be read in several ways. `data` is `{choices}`, each `{label, hints}`."),
];

/// Why a request failed. It changed nothing, and the session carries on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub(crate) struct RpcError {
    /// The kind of error.
    pub code: i32,
    /// What was wrong, where, and what would be accepted.
    pub message: String,
    /// Details for programs, which depend on `code`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
}

impl RpcError {
    pub fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None }
    }
}

impl From<RpcError> for ErrorObjectOwned {
    fn from(RpcError { code, message, data }: RpcError) -> Self {
        Self::owned(code, message, data)
    }
}

impl From<Error> for RpcError {
    fn from(error: Error) -> Self {
        let (code, data) = match &error {
            Error::Input(InputError { kind, field, .. }) => {
                let code = if *kind == InputErrorKind::Param { INVALID_PARAMS } else { INVALID_POSITION };
                (code, Some(json!({"field": field})))
            }
            Error::IllegalMove { index, text, .. } => {
                (ILLEGAL_MOVE, Some(json!({"index": index, "move": excerpt(text, 4096)})))
            }
            Error::PastLimit { name, limit, .. } => (PAST_LIMIT, Some(json!({"limit": limit, "name": name}))),
            Error::Host { game, .. } => (HOST_FAILED, Some(json!({"game": game}))),
            Error::Start(_) | Error::Internal(_) => (INTERNAL, None),
        };
        Self { code, message: error.to_string(), data }
    }
}

impl From<InputError> for RpcError {
    fn from(error: InputError) -> Self {
        Error::from(error).into()
    }
}
