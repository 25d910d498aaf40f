//! A game as JSON.

use crate::input::parse;
use crate::{Error, Position, Registry};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::borrow::Cow;

/// A move as a client writes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct MoveText(pub String);

impl TryFrom<Value> for MoveText {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::String(text) => Ok(Self(text)),
            Value::Number(number) => Ok(Self(number.to_string())),
            _ => Err("a move must be a string"),
        }
    }
}

impl JsonSchema for MoveText {
    fn schema_name() -> Cow<'static, str> {
        "Move".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A move in the game's notation. A number stands for its digits.",
            "type": ["string", "integer"],
            "examples": ["3", "e6,e7", "N./EE"],
        })
    }
}

/// A game, its rules, where it starts and the moves played from there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Setup {
    /// The name of a game that `initialize` lists, or `filler` for `fill` with that preset.
    pub game: String,
    /// The game's rules. Those left out take their defaults.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    #[schemars(with = "Option<Map<String, Value>>")]
    pub rules: Value,
    /// The position before `moves`; by default the game's usual start. Only in a hosted game can it be other than an object.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub position: Value,
    /// The moves played from `position`.
    #[serde(default)]
    pub moves: Vec<MoveText>,
    /// Anything; it is ignored. Game records keep their players and result here.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub record: Value,
}

impl Setup {
    /// The position of a Setup that is still JSON.
    pub fn read(setup: &Value, registry: &Registry) -> Result<Position, Error> {
        parse::<Self>(setup, "")?.load(registry)
    }

    pub fn load(&self, registry: &Registry) -> Result<Position, Error> {
        Position::load(registry, &self.game, &self.rules, &self.position, self.moves.iter().map(|text| &*text.0))
    }
}
