//! A position of any game. This is where the games' types are erased.

use super::{Error, MoveError};
use crate::games::{Description, LegalMoves, MoveQuery, Player, Retrospect, Rng, Tick};
use crate::hosted::{HostedGame, Seen};
use crate::search::{Analysis, Context, Outcome, Perft, Reason, Request, Score, rounded};

/// A game's rules and one position in it, with whatever it remembers of the moves played since it was loaded.
pub(crate) trait AnyPosition: Send + Sync {
    fn boxed_clone(&self) -> Box<dyn AnyPosition>;

    fn describe(&self) -> Description;

    /// The `rules` and the `position` of [`AnyPosition::describe`], as JSON.
    fn setup_json(&self) -> [String; 2] {
        let Description { rules, position, .. } = self.describe();
        [rules.to_string(), position.to_string()]
    }

    /// For a position that has just been loaded: a `rules` and a `position` that load it.
    fn as_given(&self) -> [serde_json::Value; 2] {
        let Description { rules, position, .. } = self.describe();
        [rules, position]
    }

    /// About the memory that it holds.
    fn bytes(&self) -> usize;

    /// The players to move: none once the game is over, or while chance is due.
    fn to_move(&self) -> Vec<Player>;

    fn is_over(&self) -> bool {
        self.to_move().is_empty()
    }

    /// If chance is due, a move drawn by its odds.
    fn roll(&self, _rng: &mut Rng) -> Option<String> {
        None
    }

    /// The game, if another program supplies its rules.
    fn hosted(&self) -> Option<&HostedGame> {
        None
    }

    /// Whether a model from a file suits its rules.
    fn has_model(&self) -> bool {
        false
    }

    /// Whether its game ends in plain points.
    fn is_for_points(&self) -> bool {
        false
    }

    /// Plays one entry of `moves` and returns it as it is written in output. On error nothing changes.
    fn play(&mut self, text: &str) -> Result<String, MoveError>;

    /// What one player sees of it, if anything is hidden.
    fn seen_by(&self, _player: Player) -> Result<Option<Seen>, Error> {
        Ok(None)
    }

    /// Plays a move, and says whether the player can tell which it was.
    fn play_before(&mut self, text: &str, _player: Player) -> Result<bool, MoveError> {
        self.play(text).map(|_| true)
    }

    /// Goes on by as many of `moves` as it can at no cost, and returns how many. They are spelled as in output.
    fn skip(&mut self, _moves: &[&str]) -> usize {
        0
    }

    fn legal_moves(&self, query: &MoveQuery) -> Result<LegalMoves, Error>;

    /// Checks the parts of a request that depend on the position: `search_moves`, `player` and `game_params`.
    fn check(&self, request: &Request) -> Result<(), Error>;

    /// Searches on this thread, and on helpers, until a limit is reached. The request has passed [`AnyPosition::check`]
    /// and names an algorithm of the game. A finished game is answered at once.
    fn analyse(&self, request: &Request, context: Context) -> Result<Analysis, Error>;

    /// Whether an analysis depends on more than `describe` shows, so that it must not be stored under that.
    fn depends_on_history(&self) -> bool;

    /// Whether `auto` searches with a network, where the limits allow it.
    fn has_network(&self) -> bool {
        false
    }

    /// Whether the players move at the same time. Such a game has no `perft`.
    fn is_simultaneous(&self) -> bool;

    /// For such a game, as [`SimultaneousGame::look_back`](crate::games::SimultaneousGame::look_back).
    fn look_back(&self, _rounds: &[String], _: Tick) -> Option<Retrospect> {
        None
    }

    /// Counts the sequences of `depth` whole moves.
    fn perft(&self, depth: u32, context: Context) -> Result<Perft, Error>;
}

impl Clone for Box<dyn AnyPosition> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// The answer for a finished game: the final score, for player 0.
pub(crate) fn final_analysis(end: &Description, algorithm: &str, ownership: Option<Vec<Vec<f64>>>) -> Analysis {
    let outcome = match (end.winners.contains(&Player(0)), end.winners.len()) {
        (false, _) => Outcome::Loss,
        (true, 1) => Outcome::Win,
        (true, _) => Outcome::Draw,
    };
    let mut score = Score::proven(outcome, end.lead(Player(0)), true);
    if outcome == Outcome::Draw {
        score.win_probability = rounded(1.0 / end.winners.len() as f64, 4);
    }
    let share = |player| f64::from(end.winners.contains(&Player(player as u8))) / end.winners.len().max(1) as f64;
    let score = score.with_expected(&Vec::from_iter((0..end.scores.len()).map(share)));
    let analysis = Analysis::new(Player(0), algorithm, 0, score, vec![]).with_ownership(ownership);
    Analysis { reason: Some(Reason::GameOver), ..analysis }
}
