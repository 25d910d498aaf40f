//! The options that choose a game, its rules and its board.

use crate::engine::any_position::AnyPosition;
use crate::engine::registry::GameEntry;
use crate::games::entry::GameType;
use crate::input::InputError;
use serde_json::{Map, Value, json};

pub(super) const GAME_HELP: &str =
    "The game: fill, filler, strands, rectangle, or one from --rules or that this program has registered";

#[derive(Clone, clap::Args)]
pub(super) struct GameArgs {
    #[arg(help = GAME_HELP, help_heading = None)]
    pub game: String,
    #[command(flatten)]
    pub board: BoardArgs,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Game")]
pub(super) struct BoardArgs {
    /// Fill's set of rules: battle or filler
    #[arg(long)]
    pub preset: Option<String>,
    /// One rule, such as colorCount=8, cover=upTo or players=4; repeat for more
    #[arg(long = "rule", value_name = "NAME=VALUE", value_parser = setting)]
    pub rules: Vec<(String, Value)>,
    /// The size of a generated board, such as 15 or 8x7
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    pub size: Option<(u32, u32)>,
    /// Strands' board: classic, side4 to side7, side6low, random3 to random8, or rows of digits joined by /
    #[arg(long)]
    pub layout: Option<String>,
}

/// In each method, `size_rule` is the rule that `--size` sets, if the size is no part of the position.
impl BoardArgs {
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

impl GameArgs {
    pub fn rules(&self, game: &dyn GameType) -> Result<Map<String, Value>, InputError> {
        self.board.rules(game.size_rule())
    }

    /// The `position` of a game's start.
    pub fn start(&self, game: &dyn GameType, seed: u64) -> Map<String, Value> {
        self.board.position(game.size_rule(), game.is_seeded(self.board.layout.as_deref()).then_some(seed))
    }

    pub fn load(&self, game: &GameEntry, position: Map<String, Value>) -> Result<Box<dyn AnyPosition>, crate::Error> {
        let or_null = |fields: Map<_, _>| if fields.is_empty() { Value::Null } else { Value::Object(fields) };
        (game.load)(&or_null(self.rules(&*game.game_type)?), &or_null(position))
    }
}

/// Reads `NAME=VALUE`. The value is JSON if it can be, and otherwise a string.
pub(super) fn setting(text: &str) -> Result<(String, Value), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), serde_json::from_str(value).unwrap_or_else(|_| json!(value.trim()))))
}

pub(super) fn size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok();
    side(width).zip(side(height)).ok_or_else(|| "expected a size such as 15 or 8x7".into())
}
