//! What the user knows about the input.

use crate::Registry;
use crate::engine::registry::GameEntry;
use crate::input::InputError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Whether groups of rows are one board or many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Boards {
    One,
    Many,
}

/// Which edges of a board hold the numbers of its columns or rows, and not cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Numbering {
    None,
    Top,
    Left,
    Both,
}

#[derive(Clone, Default)]
pub(crate) struct Hints {
    pub game: Option<String>,
    /// Laid over the rules that are read. With none, a board's rules are open.
    pub rules: Option<Map<String, Value>>,
    /// Laid over the position that is read.
    pub position: Map<String, Value>,
    pub boards: Option<Boards>,
    pub numbering: Option<Numbering>,
    /// Whether naming a game also names its default rules and layout, as it does on the command line.
    pub takes_defaults: bool,
}

impl Hints {
    /// The games that input may be of if it names none. A host takes any JSON, so its game must be named.
    pub(super) fn games<'a>(&self, registry: &'a Registry) -> Result<Vec<&'a GameEntry>, InputError> {
        match &self.game {
            Some(name) => Ok(vec![registry.game(name)?]),
            None => Ok(registry.games().iter().filter(|game| game.hosted.is_none()).collect()),
        }
    }

    pub(super) fn with_rule(&self, name: &str, value: impl Into<Value>) -> Self {
        let mut hints = self.clone();
        hints.rules.get_or_insert_default().insert(name.into(), value.into());
        hints
    }

    pub(super) fn with_position(&self, name: &str, value: impl Into<Value>) -> Self {
        let mut hints = self.clone();
        hints.position.insert(name.into(), value.into());
        hints
    }
}
