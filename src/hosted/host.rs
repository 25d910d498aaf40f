//! The way to a host, and the JSON-RPC envelopes that travel on it.

use crate::input::{excerpt, json_cause, present};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::time::Duration;

/// How long a host may owe an answer.
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// How often a wait for a host looks at the search's limits.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_micros(500);

/// A program that answers the requests of `docs/hosted-games.md`. Several threads may call it at once.
pub(crate) trait Host: Send + Sync {
    fn call(&self, call: Call) -> Result<(), CallError>;
}

/// One request, and what is to be done with its answer.
pub(crate) struct Call<'a> {
    pub method: &'static str,
    /// As JSON.
    pub params: &'a str,
    /// Whether a search makes it. Only a search is worth another copy of a command.
    pub is_for_search: bool,
    /// Takes the result's JSON, or says what is wrong with it.
    pub read: &'a mut dyn FnMut(&str) -> Result<(), String>,
    /// Asked every [`POLL_INTERVAL`] or so.
    pub keep_going: &'a mut dyn FnMut() -> bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum CallError {
    /// The caller would wait no longer.
    #[error("the request was given up")]
    Halted,
    /// The host answered with an error, and is otherwise well.
    #[error("the host refused {method}: {message}")]
    Refused { method: &'static str, message: String },
    /// The host exited, stayed silent or answered nonsense.
    #[error("{0}")]
    Broken(String),
}

/// What went wrong with the host of a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rules of \"{game}\" failed: {cause}")]
pub(crate) struct Failure {
    pub game: String,
    pub cause: String,
}

impl Call<'_> {
    /// The request as it is sent. `number` tells it from the host's others.
    pub fn request(&self, number: u64) -> String {
        format!(r#"{{"jsonrpc":"2.0","id":"rules-{number}","method":"{}","params":{}}}"#, self.method, self.params)
    }

    pub fn take(&mut self, response: &Response) -> Result<(), CallError> {
        let method = self.method;
        let nonsense = |cause: &str| CallError::Broken(format!("the host's answer to {method} is wrong: {cause}"));
        match (&response.error, response.result) {
            (Some(error), _) => {
                let message = excerpt(&error["message"].as_str().map_or_else(|| error.to_string(), String::from), 2000);
                Err(CallError::Refused { method, message })
            }
            (None, Some(result)) => (self.read)(result.get()).map_err(|cause| nonsense(&cause)),
            (None, None) => Err(nonsense("it has neither result nor error")),
        }
    }

    pub fn unanswered(&self, timeout: Duration) -> CallError {
        CallError::Broken(format!("the host did not answer {} within {timeout:?}", self.method))
    }
}

/// A host's answer.
#[derive(Deserialize)]
pub(crate) struct Response<'a> {
    #[serde(default)]
    id: Value,
    #[serde(borrow, default, deserialize_with = "present")]
    result: Option<&'a RawValue>,
    error: Option<Value>,
    method: Option<&'a RawValue>,
}

impl<'a> Response<'a> {
    /// The answer in a message, and the number of its request. None if the message is something else.
    pub fn read(message: &'a str) -> Option<(u64, Self)> {
        let response: Self = serde_json::from_str(message).ok()?;
        let number = response.id.as_str()?.strip_prefix("rules-")?.parse().ok()?;
        response.method.is_none().then_some((number, response))
    }
}

/// A search passes `keep_going`. Other callers wait as long as the host may take.
pub(super) fn request<T>(
    send: impl FnOnce(Call) -> Result<(), CallError>,
    method: &'static str,
    params: &str,
    mut keep_going: Option<&mut dyn FnMut() -> bool>,
    read: impl Fn(&str) -> Result<T, String>,
) -> Result<T, CallError> {
    // How often a wait asks depends on timing. Once it has been asked here, asking again changes nothing.
    if keep_going.as_mut().is_some_and(|keep_going| !keep_going()) {
        return Err(CallError::Halted);
    }
    let mut answer = None;
    send(Call {
        method,
        params,
        is_for_search: keep_going.is_some(),
        read: &mut |json| read(json).map(|read| answer = Some(read)),
        keep_going: &mut || keep_going.as_mut().is_none_or(|keep_going| keep_going()),
    })?;
    Ok(answer.expect("a call that succeeds has read its result"))
}

/// Reads a result, with an error that names the place.
pub(super) fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, String> {
    // Tracking the place is slow, so it is done only once there is an error to place.
    serde_json::from_str(json).or_else(|_| {
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
            let cause = json_cause(error.inner());
            match error.path().iter().next() {
                Some(_) => format!("{}: {cause}", error.path()),
                None => cause,
            }
        })
    })
}
