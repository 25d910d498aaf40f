//! The options that choose a game, its rules and its board.

use crate::arena::game_spec::{BoardSpec, GameSpec, size};
use crate::input::setting;
use serde_json::Value;

pub(super) const GAME_HELP: &str =
    "The game: fill, filler, strands, rectangle, or one from --rules or that this program has registered";

#[derive(clap::Args)]
pub(super) struct GameArgs {
    #[arg(help = GAME_HELP, help_heading = None)]
    pub game: String,
    #[command(flatten)]
    pub board: BoardArgs,
}

#[derive(Clone, clap::Args)]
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

impl GameArgs {
    pub fn spec(&self) -> GameSpec {
        GameSpec { game: self.game.clone(), board: self.board.spec() }
    }
}

impl BoardArgs {
    pub fn spec(&self) -> BoardSpec {
        let Self { preset, rules, size, layout } = self.clone();
        BoardSpec { preset, rules, size, layout }
    }
}
