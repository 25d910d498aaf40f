//! The games that a daemon knows, by name.

use super::Error;
use super::any_position::AnyPosition;
use super::hosted::{self, HostedType};
use super::rules_id::{Origin, RulesId};
use super::self_play::Gumbel;
use super::simultaneous::erase;
use super::turn_based::Erase;
use crate::cpu::Isa;
use crate::games::entry::GameType;
use crate::games::{Game, GameVisitor, Salted, fill, hash_text, rectangle, strands};
use crate::hosted::{DEFAULT_TIMEOUT, HostedGame};
use crate::input::{InputError, excerpt, normalise, unknown_name};
use crate::search::turn_based::ALGORITHMS;
use schemars::Schema;
use schemars::generate::SchemaSettings;
use serde_json::Value;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

type Loader = dyn Fn(&Value, &Value) -> Result<Box<dyn AnyPosition>, Error> + Send + Sync;

/// One game of a [`Registry`].
#[derive(Clone)]
pub(crate) struct GameEntry {
    pub name: String,
    pub rules_id: Arc<RulesId>,
    /// The preset that `load` applies, if the game was asked for by an alias.
    pub preset: Option<&'static str>,
    /// What `algorithm` may be, `auto` first.
    pub algorithms: &'static [&'static str],
    /// Builds the position of a Setup's `rules` and `position`, each null if absent.
    pub load: Arc<Loader>,
    /// What else the game declares about itself.
    pub game_type: Arc<dyn GameType>,
    /// The game, if another program supplies its rules.
    pub hosted: Option<Arc<HostedGame>>,
    setup_fields: Arc<OnceLock<[Vec<String>; 2]>>,
}

impl GameEntry {
    fn new<E: Into<Error>>(
        game_type: impl GameType + 'static,
        load: impl Fn(&Value, &Value) -> Result<Box<dyn AnyPosition>, E> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: game_type.name().into(),
            rules_id: RulesId::built_in(game_type.name()).into(),
            preset: None,
            algorithms: game_type.algorithms().unwrap_or(ALGORITHMS),
            load: Arc::new(move |rules, position| load(rules, position).map_err(E::into)),
            game_type: Arc::new(game_type),
            hosted: None,
            setup_fields: Arc::default(),
        }
    }

    /// The names of the fields that the game declares for `rules`, and for `position`.
    pub fn setup_fields(&self) -> &[Vec<String>; 2] {
        self.setup_fields.get_or_init(|| {
            let mut generator = SchemaSettings::default().with(|all| all.inline_subschemas = true).into_generator();
            let fields = |schema: &Schema| Some(schema.get("properties")?.as_object()?.keys().cloned().collect());
            self.game_type.setup_schemas(&mut generator).map(|schema| fields(&schema).unwrap_or_default())
        })
    }

    /// The game under a preset whose name stands for it.
    fn alias(&self, preset: &'static str) -> Self {
        let load = self.load.clone();
        let load = move |rules: &Value, position: &Value| load(&with_preset(rules, preset)?, position);
        Self { preset: Some(preset), load: Arc::new(load), ..self.clone() }
    }
}

/// The rules of a game that was named by its preset.
fn with_preset(rules: &Value, preset: &str) -> Result<Value, InputError> {
    if !rules["preset"].is_null() && rules["preset"] != preset {
        let message =
            format!("the game is {preset}, so the preset cannot be {}", excerpt(&rules["preset"].to_string(), 60));
        return Err(InputError::param("rules.preset", message));
    }
    let mut rules = rules.clone();
    if rules.is_null() || rules.is_object() {
        rules["preset"] = preset.into();
    }
    Ok(rules)
}

/// A game from outside the crate, which declares only its name.
struct Registered(String);

impl GameType for Registered {
    fn name(&self) -> &str {
        &self.0
    }
}

/// The games that a daemon plays. The default holds the built-in ones.
#[derive(Clone)]
pub struct Registry {
    games: Vec<GameEntry>,
    /// Each is found by its `preset`, unless a game has that name.
    aliases: Vec<GameEntry>,
    /// How long the host of a game may owe an answer.
    pub(crate) host_timeout: Duration,
}

impl Default for Registry {
    fn default() -> Self {
        let games = vec![
            GameEntry::new(fill::entry::Entry, |rules, start| fill::load(rules, start, Isa::chosen(), Erase)),
            GameEntry::new(strands::entry::Entry(strands::start_self_play::<Gumbel>), |rules, start| {
                strands::load(rules, start, Isa::chosen(), Erase)
            }),
            GameEntry::new(rectangle::entry::Entry, |rules, start| rectangle::State::load(rules, start).map(erase)),
        ];
        let aliases =
            games.iter().flat_map(|game| game.game_type.aliases().iter().map(|preset| game.alias(preset))).collect();
        Self { games, aliases, host_timeout: DEFAULT_TIMEOUT }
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
        self.aliases.retain(|alias| alias.name != name);
        let salt = hash_text(0, name);
        let entry = GameEntry::new(Registered(name.into()), move |rules, position| {
            let (game, state) = load(&normalise(rules), &normalise(position))?;
            let hooks = Salted(hash_text(salt, &game.describe(&state).rules.to_string()));
            Ok::<_, InputError>(Erase.visit(game, hooks, state))
        });
        self.games.push(GameEntry { rules_id: RulesId::compiled_in(name).into(), ..entry });
        self
    }

    /// Adds a hosted game, or replaces the one of its name.
    pub(crate) fn add_hosted(&mut self, game: Arc<HostedGame>, origin: &Origin) {
        let rules_id = RulesId::hosted(&game, origin).into();
        self.games.retain(|known| known.name != game.description.name);
        let (game_type, hosted) = (HostedType(game.clone()), Some(game.clone()));
        let entry = GameEntry::new(game_type, move |rules, position| hosted::load(&game, rules, position));
        self.games.push(GameEntry { rules_id, hosted, ..entry });
    }

    pub(crate) fn games(&self) -> &[GameEntry] {
        &self.games
    }

    pub(crate) fn game(&self, name: &str) -> Result<&GameEntry, InputError> {
        let found = self.by_name().find(|(known, _)| *known == name).map(|(_, game)| game);
        found.ok_or_else(|| {
            let names: Vec<_> = self.by_name().map(|(name, _)| name).collect();
            InputError::param("game", unknown_name("game", name, &names))
        })
    }

    /// A game that can be learned.
    pub(crate) fn hosted(&self, name: &str) -> Result<Arc<HostedGame>, InputError> {
        let refusal = || InputError::param("game", format!("only a hosted game can be learned, and {name} is not one"));
        self.game(name)?.hosted.clone().ok_or_else(refusal)
    }

    /// Every name that `game` may be, the aliases last.
    pub(crate) fn by_name(&self) -> impl Iterator<Item = (&str, &GameEntry)> {
        self.games.iter().chain(&self.aliases).map(|game| (game.preset.unwrap_or(&game.name), game))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn every_declared_preset_and_layout_loads() {
        let mut loaded = 0;
        for GameEntry { name, load, game_type, .. } in Registry::default().games() {
            let presets = game_type.presets().iter().map(|preset| (json!({"preset": preset}), Value::Null));
            let layouts = game_type.layouts().iter().map(|layout| (Value::Null, json!({"layout": layout})));
            for (rules, position) in presets.chain(layouts) {
                assert_eq!(load(&rules, &position).err(), None, "{name}");
                loaded += 1;
            }
        }
        assert!(loaded > 0);
    }
}
