//! Seeded positions to start games from.

use super::game_spec::{BoardSpec, GameSpec};
use crate::Registry;
use crate::engine::any_position::AnyPosition;
use crate::engine::{Error, MoveError};
use crate::games::entry::{Boards, GameType, Mirror};
use crate::games::{MoveQuery, Rng};
use crate::input::InputError;
use serde_json::{Value, json};

/// How many seeds are tried for an opening that is not already over.
const ATTEMPTS: usize = 100;
/// A game in which chance moves this often running is taken to be broken.
const MAX_ROLLS: usize = 10_000;

/// A game in progress.
#[derive(Clone)]
pub(crate) struct Opening {
    /// A Setup with the board written out, so that an engine needs no generator of ours.
    pub setup: Value,
    /// The position after the Setup's moves.
    pub position: Box<dyn AnyPosition>,
}

impl Opening {
    pub fn new(game: &str, position: Box<dyn AnyPosition>) -> Self {
        let shown = position.describe();
        Self { setup: json!({"game": game, "rules": shown.rules, "position": shown.position, "moves": []}), position }
    }

    pub fn moves(&self) -> &[Value] {
        self.setup["moves"].as_array().map_or(&[], Vec::as_slice)
    }

    pub fn play(&mut self, text: &str) -> Result<(), MoveError> {
        let played = self.position.play(text)?;
        self.setup["moves"].as_array_mut().into_iter().for_each(|moves| moves.push(json!(played)));
        Ok(())
    }

    /// Plays the chance events that are due.
    pub fn roll(&mut self, rng: &mut Rng) -> Result<(), Error> {
        for _ in 0..MAX_ROLLS {
            let Some(text) = self.position.roll(rng) else { return Ok(()) };
            self.play(&text).map_err(|error| error.at(self.moves().len(), &text))?;
        }
        Err(InputError::position("game", format!("chance has moved {MAX_ROLLS} times running")).into())
    }

    /// Does nothing once the game is over.
    fn play_at_random(&mut self, rng: &mut Rng) -> Result<(), Error> {
        let Some(text) = random_move(&*self.position, rng)? else { return Ok(()) };
        self.play(&text).map_err(|error| error.at(self.moves().len(), &text))?;
        self.roll(rng)
    }
}

/// None once the game is over.
pub(super) fn random_move(position: &dyn AnyPosition, rng: &mut Rng) -> Result<Option<String>, Error> {
    let page = |offset| position.legal_moves(&MoveQuery { offset, limit: 1, ..MoveQuery::default() });
    let index = rng.below(page(0)?.total.unwrap_or(0) as usize);
    Ok(page(index as u64)?.moves.and_then(|mut moves| moves.pop()))
}

#[derive(Clone)]
pub(crate) struct Openings {
    pub game: GameSpec,
    /// Whether each board looks the same from both corners.
    pub symmetric: bool,
    pub random_moves: u32,
}

impl Openings {
    /// The openings of boards that a game declares.
    pub fn new(game: &str, Boards { preset, rules, size, layout, random_moves }: Boards) -> Self {
        let (preset, layout) = (preset.map(String::from), layout.map(String::from));
        let rules = rules.iter().map(|&(name, value)| (name.into(), json!(value))).collect();
        let game = GameSpec { game: game.into(), board: BoardSpec { preset, rules, size, layout } };
        Self { game, symmetric: false, random_moves }
    }

    pub fn generate(&self, seed: u64, registry: &Registry) -> Result<Opening, Error> {
        let (game, mut rng) = (registry.game(&self.game.game)?, Rng::new(seed));
        for _ in 0..ATTEMPTS {
            let mut position = self.game.load(game, self.game.start(&*game.game_type, rng.bits() >> 32))?;
            if self.random_moves > 0 && position.is_simultaneous() {
                return Err(InputError::param("--opening-moves", "this game's players must move in turn").into());
            }
            if self.symmetric {
                let mirrored = mirror(&*game.game_type, registry)?(&position.describe().position);
                // A mirrored board may be invalid, and then the next seed is tried.
                let Ok(mirrored) = self.game.load(game, mirrored) else { continue };
                position = mirrored;
            }
            let mut opening = Opening::new(&game.name, position);
            opening.roll(&mut rng)?;
            for _ in 0..self.random_moves {
                opening.play_at_random(&mut rng)?;
            }
            if !opening.position.to_move().is_empty() {
                return Ok(opening);
            }
        }
        Err(InputError::param(
            "openings",
            "every one tried was over before it began; use fewer moves or a larger board",
        )
        .into())
    }
}

/// The game's way to make a board symmetric, or an error that names the games that have one.
fn mirror(game: &dyn GameType, registry: &Registry) -> Result<Mirror, InputError> {
    game.mirror().ok_or_else(|| {
        let games = registry.games().iter().map(|game| &game.game_type);
        let titles: Vec<_> = games.filter(|game| game.mirror().is_some()).map(|game| game.title()).collect();
        let which = if titles.is_empty() { "no".into() } else { format!("only a {}", titles.join(" or ")) };
        InputError::param("--symmetric", format!("{which} board can be made symmetric"))
    })
}

/// The seed of the opening or the move at `index` in a run. Runs with neighbouring seeds share none.
pub(crate) fn nth_seed(run: u64, index: u64) -> u64 {
    Rng::new(Rng::new(run).bits() ^ index).bits()
}

/// A seed for a run that was given none. It is short enough to type again.
pub(crate) fn fresh_seed() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) % 1_000_000_000
}
