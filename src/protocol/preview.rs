//! What a message will do to its session's searches, told before its turn comes.

use super::envelope::{Request, read_json};
use super::params::{CancelParams, NoParams, StopParams};
use super::register::read_params;
use super::{is_async, limits};
use serde_json::value::RawValue;

#[derive(Default)]
pub(crate) struct Preview {
    pub is_batch: bool,
    /// Whether it is an `isReady` outside a batch.
    pub is_ping: bool,
    /// The most searches that it adds to the queue.
    pub searches: usize,
    /// For each call that stops searches, the name of the one that it is for, or None for all.
    pub stops: Vec<Option<String>>,
    pub exits: bool,
}

impl Preview {
    /// A call that will be refused counts for nothing. `is_in_use` tells whether the name of an id is taken.
    pub fn of(bytes: &[u8], is_in_use: impl Fn(&str) -> bool) -> Self {
        let Ok(message) = read_json(bytes, 1) else { return Self::default() };
        let batch = serde_json::from_str::<Vec<&RawValue>>(message.get()).ok();
        let mut preview = Self { is_batch: batch.is_some(), ..Self::default() };
        let members = batch.unwrap_or_else(|| vec![message]);
        if members.len() > limits::BATCH_CALLS {
            return preview;
        }
        for Request { id, method, params } in members.into_iter().flat_map(Request::read) {
            preview.is_ping = !preview.is_batch && method == "isReady";
            // A search counts even if its id is in use now, since the id may be free by its turn.
            if is_async(&method) {
                preview.searches += 1;
            } else if !id.is_some_and(|id| is_in_use(&id.name()))
                && let Some(name) = stop_target(&method, params.map(RawValue::get))
            {
                preview.stops.push(name);
                preview.exits |= method == "exit";
            }
        }
        preview
    }
}

fn stop_target(method: &str, params: Option<&str>) -> Option<Option<String>> {
    let id = match method {
        "stop" => read_params::<StopParams>(params).ok()?.id,
        "$/cancelRequest" => Some(read_params::<CancelParams>(params).ok()?.id),
        "shutdown" | "exit" => read_params::<NoParams>(params).map(|_| None).ok()?,
        _ => return None,
    };
    Some(id.map(|id| id.name()))
}
