//! The games that a daemon knows, by name.

use super::position::Position;
use crate::input::{InputError, unknown_name};
use schemars::{Schema, SchemaGenerator};
use serde_json::Value;
use std::sync::Arc;

type Loader = dyn Fn(&Value, &Value) -> Result<Box<dyn Position>, InputError> + Send + Sync;

/// One game of a [`Registry`].
#[derive(Clone)]
pub(crate) struct GameEntry {
    pub name: String,
    /// What `algorithm` may be, `auto` first.
    pub algorithms: &'static [&'static str],
    /// Builds the position of a Setup's `rules` and `position`, each null if absent.
    pub load: Arc<Loader>,
    /// The schemas of `rules` and `position`, in that order.
    pub schemas: fn(&mut SchemaGenerator) -> [Schema; 2],
}

/// The games that a daemon plays. The default holds the built-in ones.
#[derive(Clone)]
pub struct Registry {
    games: Vec<GameEntry>,
}

impl Default for Registry {
    fn default() -> Self {
        Self { games: vec![] }
    }
}

impl Registry {
    pub(crate) fn games(&self) -> &[GameEntry] {
        &self.games
    }

    pub(crate) fn game(&self, name: &str) -> Result<&GameEntry, InputError> {
        self.games.iter().find(|game| game.name == name).ok_or_else(|| {
            let names: Vec<_> = self.games.iter().map(|game| game.name.as_str()).collect();
            InputError::param("game", unknown_name("game", name, &names))
        })
    }
}
