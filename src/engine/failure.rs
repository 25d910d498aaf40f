//! Why a request was not served.

use super::position::Refusal;
use crate::input::InputError;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Clone, Debug)]
pub(crate) enum Failure {
    Refused(Refusal),
    NoPosition,
    PastLimit {
        name: &'static str,
        limit: usize,
        message: String,
    },
    /// A fault of ours, or of the system.
    Internal(String),
}

impl Failure {
    pub fn past_limit(name: &'static str, limit: usize, message: String) -> Self {
        Failure::PastLimit { name, limit, message }
    }

    /// Runs `work`, and turns a panic into a failure.
    pub fn guard<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Failure::Internal(text.unwrap_or("a panic").into()))
        })
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Failure::Refused(refusal)
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Failure::Refused(error.into())
    }
}
