//! A game, its rules and its board, as a user or a benchmark chooses them.

use crate::engine::any_position::AnyPosition;
use crate::engine::registry::GameEntry;
use crate::games::entry::GameType;
use crate::input::InputError;
use serde_json::{Map, Value, json};

#[derive(Clone)]
pub(crate) struct GameSpec {
    pub game: String,
    pub board: BoardSpec,
}

#[derive(Clone, Default)]
pub(crate) struct BoardSpec {
    pub preset: Option<String>,
    pub rules: Vec<(String, Value)>,
    pub size: Option<(u32, u32)>,
    pub layout: Option<String>,
}

/// In each method, `size_rule` is the rule that `--size` sets, if the size is no part of the position.
impl BoardSpec {
    pub fn rules(&self, size_rule: Option<&str>) -> Result<Map<String, Value>, InputError> {
        let preset = self.preset.iter().map(|preset| ("preset".to_owned(), json!(preset)));
        let mut rules: Map<_, _> = preset.chain(self.rules.iter().cloned()).collect();
        if let Some((rule, (width, height))) = size_rule.zip(self.size) {
            if width != height {
                return Err(InputError::param("--size", "the grid is square; give one number"));
            }
            rules.insert(rule.into(), json!(width));
        }
        Ok(rules)
    }

    pub fn position(&self, size_rule: Option<&str>, seed: Option<u64>) -> Map<String, Value> {
        let size = self.size.filter(|_| size_rule.is_none());
        let fields = [
            ("layout", json!(self.layout)),
            ("width", json!(size.map(|(width, _)| width))),
            ("height", json!(size.map(|(_, height)| height))),
            ("seed", json!(seed)),
        ];
        fields.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.into(), value)).collect()
    }
}

impl GameSpec {
    pub fn rules(&self, game: &dyn GameType) -> Result<Map<String, Value>, InputError> {
        self.board.rules(game.size_rule())
    }

    /// The `position` of a game's start.
    pub fn start(&self, game: &dyn GameType, seed: u64) -> Map<String, Value> {
        self.board.position(game.size_rule(), game.is_seeded(self.board.layout.as_deref()).then_some(seed))
    }

    pub fn load(&self, game: &GameEntry, position: Map<String, Value>) -> Result<Box<dyn AnyPosition>, crate::Error> {
        (game.load)(&or_null(self.rules(&*game.game_type)?), &or_null(position))
    }
}

/// A Setup's `rules` or `position`, which is null where nothing is chosen.
pub(crate) fn or_null(fields: Map<String, Value>) -> Value {
    if fields.is_empty() { Value::Null } else { fields.into() }
}

pub(crate) fn size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok();
    side(width).zip(side(height)).ok_or_else(|| "expected a size such as 15 or 8x7".into())
}
