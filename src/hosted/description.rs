//! What a host says of its game.

use super::host::{parse, request};
use super::{Call, CallError, MAX_PLAYERS};
use crate::input::{InputError, within};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

const MAX_NAME_CHARS: usize = 200;

/// A game whose rules a host supplies: the result of `rules/describe`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct HostDescription {
    /// The name to give as `game`.
    #[schemars(length(min = 1, max = MAX_NAME_CHARS))]
    pub name: String,
    /// How many play, unless the first position says otherwise.
    #[schemars(range(min = 1, max = MAX_PLAYERS))]
    pub players: usize,
    /// The author's name for this edition of the rules. Without it, results are not kept across restarts.
    #[serde(default)]
    #[schemars(with = "Option<Version>")]
    pub version: Value,
    /// Changes whenever the code of the rules does, as a hash of its source would.
    #[schemars(length(max = MAX_NAME_CHARS))]
    pub fingerprint: Option<String>,
    /// Whether every `result` adds up to 1. With two players, draws are then proven much sooner.
    pub zero_sum: Option<bool>,
    /// Whether the host answers `rules/playOut`.
    pub play_out: Option<bool>,
    /// Whether `rules/playOut` may come with `moves: false`, for playouts without their moves.
    pub optional_moves: Option<bool>,
    /// Whether `rules/apply` may come with `drawing: false`, for nodes without `board` and `scores`.
    pub optional_drawing: Option<bool>,
    /// Whether `rules/apply` and `rules/playOut` may come with `scores: true`, for `scores` in each node or playout.
    pub optional_scores: Option<bool>,
    /// Whether `rules/playOut` may come with a `limit` on the moves of each playout.
    pub optional_limit: Option<bool>,
    /// Whether the host answers `rules/search`.
    pub search: Option<bool>,
    /// Whether the host answers `rules/check`.
    pub check: Option<bool>,
    /// Whether the host answers `rules/redeal`. The game then has hidden hands.
    pub redeal: Option<bool>,
    /// With `redeal`: whether the host answers `rules/view`, and gives each node its mover's `view`.
    pub view: Option<bool>,
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only its schema is used")]
enum Version {
    Text(String),
    Number(f64),
}

impl HostDescription {
    /// Asks a host what its game is.
    pub fn ask(
        send: impl FnOnce(Call) -> Result<(), CallError>,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Self, CallError> {
        request(send, "rules/describe", "{}", Some(keep_going), |json| {
            let description: Self = parse(json)?;
            description.check().map(|()| description).map_err(|error| error.to_string())
        })
    }

    pub fn has_hidden_hands(&self) -> bool {
        self.redeal == Some(true)
    }

    pub fn has_views(&self) -> bool {
        self.has_hidden_hands() && self.view == Some(true)
    }

    pub fn check(&self) -> Result<(), InputError> {
        if !(1..=MAX_NAME_CHARS).contains(&self.name.chars().count()) || self.name.contains(char::is_control) {
            return Err(InputError::param("name", format!("expected 1 to {MAX_NAME_CHARS} printable characters")));
        }
        let is_short = |text: &str| text.chars().count() <= MAX_NAME_CHARS;
        if !(self.version.is_null() || self.version.is_number() || self.version.as_str().is_some_and(is_short)) {
            let message = format!("expected a number, or a string of at most {MAX_NAME_CHARS} characters");
            return Err(InputError::param("version", message));
        }
        if !self.fingerprint.as_deref().is_none_or(is_short) {
            return Err(InputError::param("fingerprint", format!("expected at most {MAX_NAME_CHARS} characters")));
        }
        within(self.players, 1..=MAX_PLAYERS, "players", InputError::param).map(drop)
    }
}
