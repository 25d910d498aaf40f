//! What the text protocols share: one game on an engine, and lines of input.

mod game;
mod input;
pub(crate) mod playable;

pub(crate) use game::{Game, winner};
pub(crate) use input::{BadLine, Input};

use crate::Request;
use crate::arena::game_spec::{GameSpec, or_null};
use crate::engine::any_position::AnyPosition;
use crate::engine::registry::GameEntry;
use crate::engine::{Engine, Error, Position};
use crate::games::Player;
use crate::games::entry::View;
use crate::input::{one_of, printable};
use crate::protocol::Options;
use crate::protocol::params::{self, AnalyseParams};
use serde_json::Value;
use std::sync::Arc;

/// An engine that plays one game, as the command line set it up.
pub(crate) struct Shell {
    pub engine: Arc<Engine>,
    pub entry: GameEntry,
    pub options: Options,
    /// The position that a new game starts from.
    pub start: Position,
    game: GameSpec,
    seed: u64,
    /// The command line's limits.
    pub limits: AnalyseParams,
}

impl Shell {
    /// Refuses a game that the text protocols cannot express.
    pub fn new(engine: Arc<Engine>, game: GameSpec, seed: u64) -> Result<Self, Error> {
        let entry = engine.shared().registry.game(&game.game)?.clone();
        let start = load(&engine, &entry, &game, or_null(game.start(&*entry.game_type, seed)))?;
        playable::check_start(&***start.current())?;
        Ok(Self { options: Options::initial(&engine), engine, entry, start, game, seed, limits: Default::default() })
    }

    /// A Setup's `position`, under the command line's rules.
    pub fn load(&self, position: Value) -> Result<Position, Error> {
        load(&self.engine, &self.entry, &self.game, position)
    }

    /// The start that `--size` would have given.
    pub fn start_of_size(&self, size: (u32, u32)) -> Result<Position, Error> {
        let mut game = self.game.clone();
        game.board.size = Some(size);
        load(&self.engine, &self.entry, &game, or_null(game.start(&*self.entry.game_type, self.seed)))
    }

    /// Takes the params of `setOptions`. On error nothing changes.
    pub fn set_options(&mut self, changes: &Value) -> Result<(), Error> {
        if let Some(algorithm) = changes["algorithm"].as_str() {
            one_of("algorithm", algorithm, self.entry.algorithms)?;
        }
        self.options = self.options.clone().changed(params::read(changes)?, &self.engine)?;
        Ok(())
    }

    /// The request for what a controller asks, with the command line's limits where it names none of their kind.
    pub fn request(&self, mut asked: AnalyseParams) -> Result<Request, Error> {
        if asked.infinite != Some(true) {
            asked.time_ms = asked.time_ms.or(self.limits.time_ms);
            asked.depth = asked.depth.or(self.limits.depth);
            asked.nodes = asked.nodes.or(self.limits.nodes);
        }
        Ok(asked.request(self.options.clone())?)
    }

    /// The board as lines of plain text.
    pub fn draw(&self, position: &dyn AnyPosition) -> Vec<String> {
        let shown = position.describe();
        if let Some(rows) = &shown.board {
            return rows.iter().map(|row| printable(row)).collect();
        }
        let view = View { position: &shown.position, player: Player(0), best_move: None, insights: None };
        let lines = self.entry.game_type.draw(&view).into_iter();
        lines.map(|spans| spans.iter().map(|span| printable(&span.text)).collect()).collect()
    }
}

fn load(engine: &Engine, entry: &GameEntry, game: &GameSpec, position: Value) -> Result<Position, Error> {
    let loaded = engine.position(&game.game, or_null(game.rules(&*entry.game_type)?), position)?;
    playable::check_no_dice(&***loaded.current())?;
    Ok(loaded)
}
