//! A game so far: where it started, its moves, and where they led.

use super::any_position::AnyPosition;
use super::rules_id::RulesId;
use super::{Error, Registry};
use crate::games::{MoveQuery, Player};
use crate::input::InputError;
use serde_json::Value;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// A position that is copied only when it is changed while a search holds it.
pub(crate) type Snapshot = Arc<Box<dyn AnyPosition>>;

/// The moves between the most recent checkpoints.
const CHECKPOINT_SPACING: usize = 16;

/// A position of any game, with the moves that led to it. [`Engine::position`](crate::Engine::position) makes one.
///
/// ```
/// # use kibitzer::{Config, Engine, Player, Registry};
/// # use serde_json::Value;
/// # let engine = Engine::new(Registry::default(), Config::default())?;
/// let mut position = engine.position("strands", Value::Null, Value::Null)?;
/// position.play("e6")?;
/// assert_eq!(position.to_move(), [Player(1)]);
/// assert!(position.play("e6").is_err());
/// position.undo(1)?;
/// assert!(position.moves().is_empty());
/// # Ok::<(), kibitzer::Error>(())
/// ```
#[derive(Clone)]
pub struct Position {
    game: Arc<RulesId>,
    moves: Vec<String>,
    current: Snapshot,
    /// Earlier positions by their count of moves, the start first. The gaps double towards the past, so a game of n
    /// moves keeps about 2 log n of them, and undoing it move by move replays about log n for each.
    checkpoints: Vec<(usize, Snapshot)>,
}

impl Position {
    /// `rules` and `position` are null if absent.
    pub(crate) fn load<'a>(
        registry: &Registry,
        game: &str,
        rules: &Value,
        position: &Value,
        moves: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, Error> {
        let game = registry.game(game)?;
        let start = Arc::new((game.load)(rules, position)?);
        let mut loaded =
            Self { game: game.rules_id.clone(), moves: vec![], current: start.clone(), checkpoints: vec![(0, start)] };
        loaded.play_all(&Vec::from_iter(moves))?;
        Ok(loaded)
    }

    /// Sets the game up again from its start, if `registry` has other rules for it by now. On error nothing changes.
    pub(crate) fn follow_rules(&mut self, registry: &Registry) -> Result<(), Error> {
        if registry.game(self.game())?.rules_id != self.game {
            let [rules, position] = self.checkpoints[0].1.as_given();
            *self = Self::load(registry, self.game(), &rules, &position, self.moves.iter().map(String::as_str))?;
        }
        Ok(())
    }

    /// The name of the game.
    pub fn game(&self) -> &str {
        self.game.name()
    }

    /// The moves played since the position was set up, as the engine writes them.
    pub fn moves(&self) -> &[String] {
        &self.moves
    }

    /// The players to move: all of them in a simultaneous game, and nobody once the game is over.
    pub fn to_move(&self) -> Vec<Player> {
        self.current.to_move()
    }

    /// Each player's score, such as the cells owned.
    pub fn scores(&self) -> Vec<u32> {
        self.current.describe().scores.into_iter().map(|score| score as u32).collect()
    }

    /// Who has won, or everyone who shares a draw. Empty until the game is over.
    pub fn winners(&self) -> Vec<Player> {
        self.current.describe().winners
    }

    /// The first `limit` legal moves. None in a game whose moves are too many to list, such as Rectangle.
    pub fn legal_moves(&self, limit: usize) -> Option<Vec<String>> {
        self.current.legal_moves(&MoveQuery { limit, ..MoveQuery::default() }).ok()?.moves
    }

    /// The `game`, `rules` and `position` that set up the current position, with every default filled in.
    pub fn to_setup(&self) -> Value {
        let description = self.current.describe();
        let fields = [("game", self.game().into()), ("rules", description.rules), ("position", description.position)];
        Value::from_iter(fields)
    }

    /// Plays a move; in a simultaneous game, a whole round. On error nothing changes.
    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        let index = self.moves.len();
        let played = Arc::make_mut(&mut self.current).play(text);
        self.moves.push(played.map_err(|error| error.at(index, text))?);
        let count = self.moves.len();
        if count.is_multiple_of(CHECKPOINT_SPACING) {
            self.checkpoints.retain(|&(at, _)| at == 0 || (count - at) >> at.trailing_zeros() < 4);
            self.checkpoints.push((count, self.current.clone()));
        }
        Ok(())
    }

    /// The moves, with `?` for each that the player has not seen.
    pub(crate) fn moves_seen_by(&self, player: Player) -> Result<Vec<String>, Error> {
        let mut position = self.checkpoints[0].1.boxed_clone();
        let shown = |(index, text): (usize, &String)| match position.play_before(text, player) {
            Ok(is_seen) => Ok(if is_seen { text.clone() } else { "?".into() }),
            Err(error) => Err(error.at(index, text)),
        };
        self.moves.iter().enumerate().map(shown).collect()
    }

    fn play_all(&mut self, moves: &[&str]) -> Result<(), Error> {
        let (skipped, rest) = moves.split_at(Arc::make_mut(&mut self.current).skip(moves));
        self.moves.extend(skipped.iter().map(|&text| text.into()));
        rest.iter().try_for_each(|text| self.play(text))
    }

    /// Takes back the last `count` moves. On error nothing changes.
    pub fn undo(&mut self, count: usize) -> Result<(), Error> {
        let played = self.moves.len();
        let too_many = || InputError::param("count", format!("cannot take back {count} of the {played} moves played"));
        let left = played.checked_sub(count).ok_or_else(too_many)?;
        let (current, checkpoints) = (self.current.clone(), self.checkpoints.clone());
        self.checkpoints.retain(|&(at, _)| at <= left);
        let (at, position) = self.checkpoints[self.checkpoints.len() - 1].clone();
        self.current = position;
        let later = self.moves.split_off(at);
        // Only a host can fail to make a move again.
        later[..left - at].iter().try_for_each(|text| self.play(text)).inspect_err(|_| {
            self.moves.splice(at.., later);
            (self.current, self.checkpoints) = (current, checkpoints);
        })
    }

    /// The position before the first move.
    pub(crate) fn start(&self) -> Self {
        let start = self.checkpoints[0].clone();
        Self { game: self.game.clone(), moves: vec![], current: start.1.clone(), checkpoints: vec![start] }
    }

    pub(crate) fn current(&self) -> &Snapshot {
        &self.current
    }

    pub(super) fn rules_id(&self) -> &Arc<RulesId> {
        &self.game
    }

    /// About the memory that it holds, with its past.
    pub(super) fn bytes(&self) -> usize {
        let positions = self.checkpoints.iter().map(|(_, position)| position).chain([&self.current]);
        positions.map(|position| position.bytes()).sum::<usize>() + text_bytes(&self.moves)
    }

    /// The same for equal positions, however they were reached, unless that changes their analysis.
    pub(super) fn hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.game.key(&**self.current, Player(0)), self.current.depends_on_history()).hash(&mut hasher);
        hasher.finish()
    }
}

/// About the memory that a list of texts holds.
pub(super) fn text_bytes(texts: &[String]) -> usize {
    texts.iter().map(|text| text.len() + 56).sum()
}

impl std::fmt::Debug for Position {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Position").field("setup", &self.to_setup()).field("moves", &self.moves).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_long_game_keeps_few_positions_and_undoes_to_the_right_ones() {
        let (registry, rules) = (Registry::default(), json!({"colorCount": 10}));
        let board = json!({"colors": ["0123", "1234", "2345"]});
        let moves = || ["7", "7", "8", "8", "9", "9"].into_iter().cycle();
        let after = |count| Position::load(&registry, "fill", &rules, &board, moves().take(count)).unwrap();
        let mut game = after(10_000);
        for count in [9999, 9984, 9983, 5003, 4096, 17, 1, 0] {
            assert!(game.checkpoints.len() <= 24, "{}", game.checkpoints.len());
            game.undo(game.moves().len() - count).unwrap();
            assert_eq!(game.moves(), after(count).moves());
            assert_eq!(game.current().describe(), after(count).current().describe());
        }
    }
}
