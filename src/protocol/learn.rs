//! Learning a hosted game, and giving one a model.

use super::envelope::{Id, notification};
use super::handlers::with_position;
use super::types::Setup;
use super::{Call, RpcError, limits, times};
use crate::engine::Deliver;
use crate::hosted::HostDescription;
use crate::input::InputError;
use crate::learning::{self, Course};
use crate::model::{Learned, Usage};
use crate::search::{Request, rounded};
use data_encoding::{BASE64, BASE64_MIME};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

const DEFAULT_TIME_MS: u64 = 300_000;

/// A game whose rules the client supplies.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "HostDescription")]
pub(crate) struct RegisterGameParams {
    #[serde(flatten)]
    pub description: HostDescription,
    /// A model of the game: its file, in base64.
    pub model: Option<String>,
}

/// What to learn, and for how long.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct LearnParams {
    /// The hosted game, its rules and its start, in place of the session's. Its `moves` play no part.
    setup: Option<Setup>,
    /// How long to learn; without `nodes`, by default 5 minutes.
    #[serde(default, deserialize_with = "times::optional_milliseconds")]
    #[schemars(with = "Option<f64>", range(max = limits::MILLISECONDS))]
    time_ms: Option<u64>,
    /// The most moves for the host to make. With this limit alone and one thread, a `seed` gives the same model each time.
    #[schemars(range(min = 1))]
    nodes: Option<u64>,
    /// The time for a move at which the ways to search are compared; by default as much as there is room for.
    #[serde(default, deserialize_with = "times::optional_milliseconds")]
    #[schemars(with = "Option<f64>", range(max = limits::MILLISECONDS))]
    move_time_ms: Option<u64>,
    /// By default the session's.
    seed: Option<u64>,
    /// A model to go on from: its file, in base64. Only a better one is sent back.
    model: Option<String>,
}

/// How far learning has come.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LearnResult {
    /// The part of the limit that is spent, from 0 to 1.
    done: f64,
    /// The moves that the host has made.
    nodes: u64,
    /// How searches use the best model: `mcts`, `blend`, or `unused` if the engine is as strong without it.
    #[schemars(with = "String")]
    usage: Usage,
    /// Absent until there have been games against the engine without a model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    standing: Option<Standing>,
    /// The file of the best model, in base64. A notification has it when it has changed, and the result if it ever has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    model: Option<String>,
}

/// The latest games of the model against the engine without it.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Standing {
    /// How many there were.
    games: u32,
    /// The mean `result` of a seat that had the model.
    with_model: f64,
    /// The same for a seat that had none.
    without_model: f64,
}

/// The state of a running `learn`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Learning")]
pub(crate) struct Learning<'a> {
    /// The id of the `learn` request.
    id: &'a Id,
    #[serde(flatten)]
    progress: LearnResult,
}

impl From<&learning::Progress> for LearnResult {
    fn from(progress: &learning::Progress) -> Self {
        let standing = progress.standing.map(|learning::Standing { games, results, .. }| Standing {
            games,
            with_model: rounded(results.0, 6),
            without_model: rounded(results.1, 6),
        });
        let model = progress.file.as_ref().map(|file| BASE64.encode(file));
        Self { done: rounded(progress.done, 4), nodes: progress.moves, usage: progress.usage, standing, model }
    }
}

pub(super) fn read_model(text: Option<String>) -> Result<Option<Arc<Learned>>, InputError> {
    let read = |text: String| {
        Learned::read(&BASE64_MIME.decode(text.as_bytes()).map_err(|error| format!("this is not base64: {error}"))?)
    };
    text.map(|text| read(text).map(Arc::new).map_err(|cause| InputError::param("model", cause))).transpose()
}

pub(super) fn learn(call: &Call, params: LearnParams, deliver: Deliver<LearnResult>) -> Result<(), RpcError> {
    let (Some(id), caller, engine) = (call.id.clone(), call.caller.clone(), &call.session.engine) else {
        return Ok(());
    };
    let (LearnParams { setup, time_ms, nodes, move_time_ms, seed, model }, options) = (params, call.session.options());
    let mut request = Request::default().threads(options.threads).seed(seed.unwrap_or(options.seed));
    request.limits.time = time_ms.or(nodes.is_none().then_some(DEFAULT_TIME_MS)).map(Duration::from_millis);
    request.limits.nodes = nodes;
    let (name, start) = (id.name(), read_model(model)?);
    let on_progress = move |progress: &learning::Progress| {
        if progress.file.is_some() || caller.wants_progress() {
            caller.notify(notification("learning", &Learning { id: &id, progress: progress.into() }));
        }
    };
    with_position(call, setup, |position| {
        let game = engine.registry().hosted(position.game())?;
        let (setup, move_time) = (position.start().current().as_given(), move_time_ms.map(Duration::from_millis));
        let check = |model: &Arc<Learned>| model.check_replaceable(position.game(), &setup[0]);
        start.iter().try_for_each(check).map_err(|cause| InputError::param("model", cause))?;
        let course = Course { game, setup, request, move_time, incumbent: start.clone(), start };
        engine.start_learning(name, course, on_progress, Box::new(|result| deliver(result.map(|last| (&last).into()))))
    })
}
