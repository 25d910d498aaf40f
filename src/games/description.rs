//! What a game tells clients about a position. These types suit any number of players, moving in turn or at once.

use super::Player;
use serde_json::{Map, Number, Value};

/// A position as clients see it.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    pub(crate) rules: Value,
    pub(crate) position: Value,
    /// One for each player. A host's may be negative, or have fractions.
    pub(crate) scores: Vec<f64>,
    /// False if a host gives no scores. Then they are all 0.
    pub(crate) has_scores: bool,
    /// Empty once the game is over.
    pub(crate) to_move: Vec<Player>,
    /// Empty until the game is over.
    pub(crate) winners: Vec<Player>,
    /// The events that chance is about to pick from. Then nobody is to move, though the game goes on.
    pub(crate) chance: Vec<Chance>,
    /// A host's drawing.
    pub(crate) board: Option<Vec<String>>,
    /// Further fields of the State, such as Strands' `groups`.
    pub(crate) extras: Map<String, Value>,
}

impl Description {
    /// `rules` has every default filled in, and with `position` it loads as this position again.
    /// `scores` has one entry for each player. The daemon works out who is to move and who has won.
    pub fn new(rules: Value, position: Value, scores: Vec<u32>) -> Self {
        let (to_move, winners, chance, board, extras) = Default::default();
        let scores = scores.into_iter().map(f64::from).collect();
        Self { rules, position, scores, has_scores: true, to_move, winners, chance, board, extras }
    }

    /// The player's score less the best rival's.
    pub(crate) fn lead(&self, player: Player) -> f64 {
        let rivals = self.scores.iter().enumerate().filter(|&(rival, _)| rival != player.index());
        let best = rivals.map(|(_, &score)| score).reduce(f64::max).unwrap_or(0.0);
        self.scores.get(player.index()).unwrap_or(&0.0) - best
    }

    /// The scores as JSON has them: a whole one is an integer.
    pub(crate) fn written_scores(&self) -> Vec<Number> {
        let is_whole = |score: f64| score as i64 as f64 == score;
        let write =
            |&score: &f64| Number::from_f64(score).filter(|_| !is_whole(score)).unwrap_or((score as i64).into());
        self.scores.iter().map(write).collect()
    }
}

/// One way that a chance event can go.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[schemars(example = Chance { r#move: "6".into(), probability: 0.25 })]
pub(crate) struct Chance {
    /// The move to play for it.
    pub r#move: String,
    /// From 0 to 1.
    pub probability: f64,
}

/// Which legal moves a client asks for.
#[derive(Clone, Debug, Default)]
pub(crate) struct MoveQuery {
    pub offset: u64,
    pub limit: usize,
    /// An unfinished move; empty for none.
    pub partial: String,
    pub player: Option<Player>,
}

/// The legal moves of a position, and the ways to go on with an unfinished one.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub(crate) struct LegalMoves {
    /// The page of moves that `offset` and `limit` select. Absent where moves are too many to list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<String>>,
    /// How many legal moves there are in all. Absent with `moves`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<u64>,
    /// What can extend `partial`.
    pub choices: Vec<String>,
    /// Whether `partial` can be played as it is.
    pub complete: bool,
}
