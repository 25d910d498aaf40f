//! The games that a daemon knows, by name.

use super::position::Position;
use super::turn_based::Erase;
use crate::cpu::Isa;
use crate::games::{Game, GameVisitor, fill, rectangle, strands};
use crate::input::{InputError, unknown_name};
use crate::search::ALGORITHMS;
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
        let fill = GameEntry {
            name: "fill".into(),
            algorithms: ALGORITHMS,
            load: Arc::new(|rules, position| fill::load(rules, position, Isa::chosen(), Erase)),
            schemas: fill::schemas,
        };
        let strands = GameEntry {
            name: "strands".into(),
            algorithms: ALGORITHMS,
            load: Arc::new(|rules, position| strands::load(rules, position, Isa::chosen(), Erase)),
            schemas: strands::schemas,
        };
        let rectangle = GameEntry {
            name: "rectangle".into(),
            algorithms: rectangle::ALGORITHMS,
            load: Arc::new(|rules, position| Ok(super::simultaneous::erase(rectangle::State::load(rules, position)?))),
            schemas: |generator| {
                [generator.subschema_for::<rectangle::Rules>(), generator.subschema_for::<rectangle::Layout>()]
            },
        };
        Self { games: vec![fill, strands, rectangle] }
    }
}

impl Registry {
    /// Adds a game, or replaces the one of that name. `load` is given a Setup's `rules` and `position`, each null if
    /// the client left it out, and returns the game and its starting state.
    #[must_use]
    pub fn register<G: Game>(
        mut self,
        name: &str,
        load: impl Fn(&Value, &Value) -> Result<(G, G::State), InputError> + Send + Sync + 'static,
    ) -> Self {
        self.games.retain(|game| game.name != name);
        self.games.push(GameEntry {
            name: name.into(),
            algorithms: ALGORITHMS,
            load: Arc::new(move |rules, position| load(rules, position).map(|(game, state)| Erase.visit(game, state))),
            schemas: |_| [(); 2].map(|()| schemars::json_schema!({"type": "object"})),
        });
        self
    }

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
