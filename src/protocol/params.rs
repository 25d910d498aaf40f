//! The params of the methods.

use super::envelope::Id;
use super::{limits, times};
use crate::games::Player;
use crate::import::{MoveText, Setup};
use crate::input::{InputError, parse};
use crate::search::{FULL_SKILL, MAX_DEPTH, MAX_MULTI_PV, MAX_THREADS};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Reads a method's params, with errors that name the field and what would be accepted.
pub(crate) fn read<P: DeserializeOwned + JsonSchema>(params: &Value) -> Result<P, InputError> {
    parse(params, "").map_err(|error| with_range::<P>(error, params))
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

/// No params.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NoParams {}

/// Anything that the client wants to say about itself.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct InitializeParams {
    /// A daemon on stdio exits when this process does.
    #[serde(default)]
    #[schemars(with = "Option<u32>")]
    pub process_id: Value,
}

/// The options to change. The others stay as they are.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct SetOptionsParams {
    /// The most threads that one search of this session uses; at first, all cores.
    #[schemars(range(min = 1, max = MAX_THREADS))]
    pub threads: Option<usize>,
    /// The size in MiB of the transposition table, which all sessions share; at first 128.
    #[schemars(range(min = 1))]
    pub hash_mb: Option<usize>,
    /// What a move costs outside the search, taken off a `clock`; at first 10. Rounded; below zero it is 0.
    #[serde(default, deserialize_with = "times::optional_milliseconds")]
    #[schemars(with = "Option<f64>", range(max = limits::MILLISECONDS))]
    pub move_overhead_ms: Option<u64>,
    /// About how often `info` is sent; at first 100. Rounded; below zero it is 0.
    #[serde(default, deserialize_with = "times::optional_milliseconds")]
    #[schemars(with = "Option<f64>", range(max = limits::MILLISECONDS))]
    pub info_interval_ms: Option<u64>,
    /// The default for `algorithm`; at first `auto`.
    pub algorithm: Option<String>,
    /// The default for `multiPv`; at first 1.
    #[schemars(range(min = 1, max = MAX_MULTI_PV))]
    pub multi_pv: Option<usize>,
    /// The default for `skill`; at first 20.
    #[schemars(range(max = FULL_SKILL))]
    pub skill: Option<u8>,
    /// The default for `seed`; at first 0.
    pub seed: Option<u64>,
    /// The default for `info`; at first true.
    pub info: Option<bool>,
}

/// What to forget.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct ClearTableParams {
    /// If true, the first models that searches have fitted to hosted games stay, as suits a new game.
    pub keep_learned: Option<bool>,
}

/// Which position is meant.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PositionParams {
    /// A position to use in place of the session's.
    pub setup: Option<Setup>,
}

/// The position to describe.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GetPositionParams {
    /// A position to use in place of the session's.
    pub setup: Option<Setup>,
    /// In a game with hidden hands, the State then has only what this player sees.
    pub player: Option<Player>,
}

/// The move to play.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlayParams {
    /// The move; in a simultaneous game, the whole round.
    #[serde(rename = "move")]
    pub text: MoveText,
}

/// How far to go back.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct UndoParams {
    /// How many moves to take back; by default 1.
    pub count: Option<usize>,
}

/// Which legal moves to list.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LegalMovesParams {
    /// A position to use in place of the session's.
    pub setup: Option<Setup>,
    /// How many moves to skip; by default 0.
    pub offset: Option<u64>,
    /// The most moves to list; by default 1000. No more than 100,000 come at once.
    pub limit: Option<usize>,
    /// An unfinished move, for which `choices` and `complete` are wanted.
    pub partial: Option<MoveText>,
    /// Whose move is meant, in a simultaneous game; by default 0.
    pub player: Option<Player>,
}

/// The mover's clock.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Clock")]
pub(crate) struct ClockParams {
    /// The time left. Rounded; below zero it is 0.
    #[serde(deserialize_with = "times::milliseconds")]
    #[schemars(with = "f64", range(max = limits::MILLISECONDS))]
    pub remaining_ms: u64,
    /// The time added after each move; by default 0. Rounded; below zero it is 0.
    #[serde(default, deserialize_with = "times::optional_milliseconds")]
    #[schemars(with = "Option<f64>", range(max = limits::MILLISECONDS))]
    pub increment_ms: Option<u64>,
    /// The moves to make before more time is given; by default, the rest of the game. Rounded; below 1 it is absent.
    #[serde(default, deserialize_with = "times::moves_to_go")]
    #[schemars(with = "Option<f64>")]
    pub moves_to_go: Option<u32>,
}

/// What to search, and for how long. The first limit reached ends the search; with none, it takes 1000 ms.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct AnalyseParams {
    /// A position to use in place of the session's.
    pub setup: Option<Setup>,
    /// A limit on the depth, in whole moves.
    #[schemars(range(min = 1, max = MAX_DEPTH))]
    pub depth: Option<u32>,
    /// A limit on the time, counted from the start of the search. Rounded; below zero it is 0.
    #[serde(default, deserialize_with = "times::optional_milliseconds")]
    #[schemars(with = "Option<f64>", range(max = limits::MILLISECONDS))]
    pub time_ms: Option<u64>,
    /// A limit on the positions or playouts.
    #[schemars(range(min = 1))]
    pub nodes: Option<u64>,
    /// The mover's clock, of which the search takes a share.
    pub clock: Option<ClockParams>,
    /// Search without a limit, and answer only when stopped.
    pub infinite: Option<bool>,
    /// `auto`, `minimax`, `mcts`, or another name that `initialize` lists for the game.
    pub algorithm: Option<String>,
    /// How many of the best moves to give lines for.
    #[schemars(range(min = 1, max = MAX_MULTI_PV))]
    pub multi_pv: Option<usize>,
    /// The moves to choose from; by default all.
    pub search_moves: Option<Vec<MoveText>>,
    /// Whether to report each cell's chance of ending up the player's.
    pub ownership: Option<bool>,
    /// From 0 for a beginner's opponent to 20 for full strength.
    #[schemars(range(max = FULL_SKILL))]
    pub skill: Option<u8>,
    /// The seed of the search's random choices.
    pub seed: Option<u64>,
    /// Whether to send `info` notifications.
    pub info: Option<bool>,
    /// Whose move is wanted in a simultaneous game, or whose score while chance is due; by default 0.
    pub player: Option<Player>,
}

/// The game to review, and the limits for each of its moves. With none, each takes 1000 ms.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct ReviewParams {
    /// A game to use in place of the session's.
    pub setup: Option<Setup>,
    /// A limit on the depth, in whole moves.
    #[schemars(range(min = 1, max = MAX_DEPTH))]
    pub depth: Option<u32>,
    /// A limit on the time. Rounded; below zero it is 0.
    #[serde(default, deserialize_with = "times::optional_milliseconds")]
    #[schemars(with = "Option<f64>", range(max = limits::MILLISECONDS))]
    pub time_ms: Option<u64>,
    /// A limit on the positions or playouts.
    #[schemars(range(min = 1))]
    pub nodes: Option<u64>,
    /// A clock, of which each move takes a share.
    pub clock: Option<ClockParams>,
    /// The algorithm that judges.
    pub algorithm: Option<String>,
    /// The seed of the search's random choices.
    pub seed: Option<u64>,
}

/// What to count.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PerftParams {
    /// A position to use in place of the session's.
    pub setup: Option<Setup>,
    /// The length of the sequences, in whole moves.
    #[schemars(range(max = limits::PERFT_DEPTH))]
    pub depth: u32,
}

/// What to stop.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StopParams {
    /// The id of one request; without it, all of the session's searches.
    pub id: Option<Id>,
}

/// What to cancel.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CancelParams {
    /// The id of the request.
    pub id: Id,
}
