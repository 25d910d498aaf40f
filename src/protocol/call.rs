//! One call of a method, and the way back to its client.

use super::envelope::{self, Id};
use super::nesting::Nesting;
use super::{RpcError, limits};
use crate::engine::{Deliver, Failure, Session};
use crate::input::{InputError, parse};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::sync::Arc;

/// The transport's side of a call. Only `end_session` may block.
pub(crate) trait Caller: Send + Sync {
    /// Sends the result, given as JSON, or the error. Only the first answer counts.
    fn answer(&self, outcome: Result<String, RpcError>);

    /// Sends a notification, unless the transport carries none.
    fn notify(&self, message: String);

    /// Whether the client is keeping up, so that progress is worth sending.
    fn wants_progress(&self) -> bool;

    /// Whether the client can send more while it waits, and so can stop a search.
    fn is_interactive(&self) -> bool;

    /// Ends the session after this message.
    fn end_session(&self);

    /// Ends the session when the process does, if the transport is tied to one.
    fn watch_process(&self, process: u32);
}

#[derive(Clone)]
pub(crate) struct Call {
    pub session: Arc<Session>,
    /// None for a notification.
    pub id: Option<Id>,
    pub caller: Arc<dyn Caller>,
}

impl Call {
    /// Runs a handler that has its result at once.
    pub(super) fn answer_now<P: DeserializeOwned + JsonSchema, R: Serialize>(
        &self,
        params: Option<&str>,
        handler: fn(&Call, P) -> Result<R, Failure>,
    ) {
        let result = Failure::guard(|| handler(self, read_params(params)?));
        self.answer(result);
    }

    /// Runs a handler that either fails at once, or passes on the delivery of its result.
    pub(super) fn answer_late<P: DeserializeOwned + JsonSchema, R: Serialize>(
        &self,
        params: Option<&str>,
        handler: fn(&Call, P, Deliver<R>) -> Result<(), Failure>,
    ) {
        let caller = self.caller.clone();
        let deliver = Box::new(move |result| caller.answer(outcome::<R>(result)));
        if let Err(failure) = Failure::guard(|| handler(self, read_params(params)?, deliver)) {
            self.answer::<R>(Err(failure));
        }
    }

    fn answer<R: Serialize>(&self, result: Result<R, Failure>) {
        self.caller.answer(outcome(result));
    }
}

fn outcome<R: Serialize>(result: Result<R, Failure>) -> Result<String, RpcError> {
    Ok(envelope::to_json(&result?))
}

fn read_params<P: DeserializeOwned + JsonSchema>(params: Option<&str>) -> Result<P, Failure> {
    if params.is_some_and(|json| Nesting::of(json).values > limits::PARAM_VALUES) {
        return Err(limits::too_many_values());
    }
    let value = params.map_or(Ok(Value::Null), serde_json::from_str);
    match value.map_err(|error| InputError::param("params", envelope::cause(&error)))? {
        // Some libraries send an empty array for no params.
        Value::Array(items) if items.is_empty() => Ok(parse(&Value::Null, "")?),
        value => Ok(parse(&value, "").map_err(|error| with_range::<P>(error, &value))?),
    }
}

/// Serde knows only the Rust type of a number that it cannot read. The schema knows what would be accepted.
fn with_range<P: JsonSchema>(error: InputError, params: &Value) -> InputError {
    let Some(given) = params[&error.field].as_number() else { return error };
    let schema = schemars::schema_for!(P).to_value();
    let bound = |name| schema["properties"][&error.field][name].as_u64();
    let Some(least) = bound("minimum") else { return error };
    let range = match bound("maximum") {
        Some(most) => format!("from {least} to {most}"),
        None => format!("from {least} up that fits in 64 bits"),
    };
    InputError { message: format!("{given} is not accepted; expected a whole number {range}"), ..error }
}
