//! A position of any game. This is where the games' types are erased.

use crate::games::{Description, LegalMoves, MoveQuery, Player};
use crate::input::{IllegalMove, InputError};
use crate::search::{Analysis, Findings, Job, Outcome, Reason, Request, Score};

/// Why a position cannot serve a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Input(InputError),
    /// `index` is the move's place in the list that it came in.
    Move {
        index: usize,
        text: String,
        reason: IllegalMove,
    },
}

impl From<InputError> for Refusal {
    fn from(error: InputError) -> Self {
        Refusal::Input(error)
    }
}

/// The result of `perft`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Perft {
    pub nodes: u64,
    /// True if the count was cut short.
    pub stopped: bool,
}

/// A game's rules and one position in it, with whatever it remembers of the moves played since it was loaded.
pub(crate) trait Position: Send + Sync {
    fn boxed_clone(&self) -> Box<dyn Position>;

    fn describe(&self) -> Description;

    /// The players to move: none once the game is over.
    fn to_move(&self) -> Vec<Player>;

    /// Plays one entry of `moves` and returns it as it is written in output. On error nothing changes.
    fn play(&mut self, text: &str) -> Result<String, IllegalMove>;

    fn legal_moves(&self, query: &MoveQuery) -> Result<LegalMoves, Refusal>;

    /// Checks the parts of a request that depend on the position: `search_moves`, `player` and `game_params`.
    fn check(&self, request: &Request) -> Result<(), Refusal>;

    /// Searches on this thread, and on helpers, until a limit is reached. The request has passed [`Position::check`]
    /// and names an algorithm of the game. A finished game is answered at once.
    fn analyse(&self, request: &Request, job: Job) -> Analysis;

    /// Whether an analysis depends on more than `describe` shows, so that it must not be stored under that.
    fn depends_on_history(&self) -> bool;

    /// Whether the players move at the same time. Such a game has no `perft` and no `review`.
    fn is_simultaneous(&self) -> bool;

    /// Counts the sequences of `depth` whole moves.
    fn perft(&self, depth: u32, job: Job) -> Perft;
}

impl Clone for Box<dyn Position> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// The answer for a finished game: the final score, for player 0.
pub(crate) fn final_analysis(end: &Description, algorithm: &'static str, ownership: Option<Vec<Vec<f64>>>) -> Analysis {
    let best_rival = end.scores.iter().skip(1).max().copied().unwrap_or(0);
    let margin = f64::from(end.scores.first().copied().unwrap_or(0)) - f64::from(best_rival);
    let outcome = match (end.winners.contains(&Player(0)), end.winners.len()) {
        (false, _) => Outcome::Loss,
        (true, 1) => Outcome::Win,
        (true, _) => Outcome::Draw,
    };
    let score = Score::proven(outcome, margin, true);
    let findings = Findings { player: Player(0), algorithm, depth: 0, score, lines: vec![], ownership, insights: None };
    Analysis { reason: Some(Reason::GameOver), ..findings.into() }
}
