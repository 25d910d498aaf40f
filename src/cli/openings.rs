//! Seeded positions to start games from.

use super::game_args::GameArgs;
use crate::Registry;
use crate::engine::any_position::AnyPosition;
use crate::games::entry::{Boards, GameType, Mirror};
use crate::games::{MoveQuery, Rng};
use crate::input::InputError;
use serde_json::{Value, json};

/// How many seeds are tried for an opening that is not already over.
const ATTEMPTS: usize = 100;

/// A game in progress.
#[derive(Clone)]
pub(super) struct Opening {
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

    pub fn play(&mut self, text: &str) -> Result<(), crate::IllegalMove> {
        let played = self.position.play(text)?;
        self.setup["moves"].as_array_mut().into_iter().for_each(|moves| moves.push(json!(played)));
        Ok(())
    }

    fn play_at_random(&mut self, rng: &mut Rng) -> Option<()> {
        let page = |offset| self.position.legal_moves(&MoveQuery { offset, limit: 1, ..MoveQuery::default() }).ok();
        let index = rng.below(page(0)?.total? as usize);
        let text = page(index as u64)?.moves?.pop()?;
        self.play(&text).ok()
    }
}

#[derive(Clone)]
pub(super) struct Openings {
    pub game: GameArgs,
    /// Whether each board looks the same from both corners.
    pub symmetric: bool,
    pub random_moves: u32,
}

impl Openings {
    /// The openings of boards that a game declares.
    pub fn new(game: &str, Boards { preset, rules, size, layout, random_moves }: Boards) -> Self {
        let (preset, layout) = (preset.map(String::from), layout.map(String::from));
        let rules = rules.iter().map(|&(name, value)| (name.into(), json!(value))).collect();
        let game = GameArgs { game: game.into(), preset, rules, size, layout };
        Self { game, symmetric: false, random_moves }
    }

    pub fn generate(&self, seed: u64, registry: &Registry) -> Result<Opening, InputError> {
        let (game, mut rng) = (registry.game(&self.game.game)?, Rng::new(seed));
        for _ in 0..ATTEMPTS {
            let mut position = self.game.load(game, self.game.start(&*game.game_type, rng.bits() >> 32))?;
            if self.random_moves > 0 && position.is_simultaneous() {
                return Err(InputError::param("--opening-moves", "this game's players must move in turn"));
            }
            if self.symmetric {
                let mirrored = mirror(&*game.game_type, registry)?(&position.describe().position);
                // A mirrored board may be invalid, and then the next seed is tried.
                let Ok(mirrored) = self.game.load(game, mirrored) else { continue };
                position = mirrored;
            }
            let mut opening = Opening::new(&self.game.game, position);
            let played = (0..self.random_moves).try_for_each(|_| opening.play_at_random(&mut rng));
            if played.is_some() && !opening.position.to_move().is_empty() {
                return Ok(opening);
            }
        }
        Err(InputError::param(
            "openings",
            "every one tried was over before it began; use fewer moves or a larger board",
        ))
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

/// The seed of the opening at `index` in a run. Runs with neighbouring seeds share no openings.
pub(super) fn nth_seed(run: u64, index: u64) -> u64 {
    Rng::new(Rng::new(run).bits() ^ index).bits()
}

/// A seed for a run that was given none. It is short enough to type again.
pub(super) fn fresh_seed() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) % 1_000_000_000
}
