//! Errors, as clients see them.

use crate::engine::Failure;
use crate::engine::position::Refusal;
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

/// Every code, and what it means.
pub(crate) const ERRORS: &[(i32, &str)] = &[
    (PARSE_ERROR, "The message is not JSON."),
    (INVALID_REQUEST, "The message is not a JSON-RPC 2.0 request, or its id is still in use."),
    (UNKNOWN_METHOD, "There is no such method."),
    (INVALID_PARAMS, "A param is wrong, out of range or unknown. `data` is `{field}`."),
    (INTERNAL, "The daemon failed. The session carries on."),
    (NO_POSITION, "No position is set."),
    (ILLEGAL_MOVE, "A move is illegal. `data` is `{index, move}`."),
    (INVALID_POSITION, "The position is invalid. `data` is `{field}`."),
    (PAST_LIMIT, "The request is past a limit. `data` is `{limit, name}`."),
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

impl From<Failure> for RpcError {
    fn from(failure: Failure) -> Self {
        let with = |data, code, message| Self { code, message, data: Some(data) };
        match failure {
            Failure::Refused(Refusal::Input(error)) => {
                let code = if error.kind == InputErrorKind::Param { INVALID_PARAMS } else { INVALID_POSITION };
                with(json!({"field": error.field}), code, error.to_string())
            }
            Failure::Refused(Refusal::Move { index, text, reason }) => {
                let message = format!("illegal move \"{}\" at index {index}: {reason}", excerpt(&text, 80));
                with(json!({"index": index, "move": excerpt(&text, 4096)}), ILLEGAL_MOVE, message)
            }
            Failure::NoPosition => Self::new(NO_POSITION, "no position is set; call setPosition first"),
            Failure::PastLimit { name, limit, message } => {
                with(json!({"limit": limit, "name": name}), PAST_LIMIT, message)
            }
            Failure::Internal(cause) => Self::new(INTERNAL, format!("internal error: {}", excerpt(&cause, 500))),
        }
    }
}

impl From<InputError> for RpcError {
    fn from(error: InputError) -> Self {
        Failure::from(error).into()
    }
}
