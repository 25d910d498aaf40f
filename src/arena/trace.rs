//! What a game was like on the way: who had which choices, and who was ahead.

use crate::engine::any_position::AnyPosition;
use crate::games::{MoveQuery, Player};

/// A position with more first steps than this is counted, and its moves are not named.
const MAX_NAMED_CHOICES: usize = 1000;

/// One move of one player.
pub(crate) struct Ply {
    pub player: Player,
    /// How many legal moves there were, if they can be counted.
    pub legal: Option<u64>,
    /// The legal moves, or where a move has several steps, its possible first steps.
    pub choices: Vec<String>,
    pub played: String,
    /// Before the move, if the game has any.
    pub scores: Option<Vec<f64>>,
    /// Each player's expected result, as the mover saw it.
    pub expected: Option<Vec<f64>>,
}

impl Ply {
    pub(super) fn new(before: &dyn AnyPosition, player: Player, played: String, expected: Option<Vec<f64>>) -> Self {
        let query = MoveQuery { player: Some(player), ..MoveQuery::default() };
        let (legal, shown) = (before.legal_moves(&query).unwrap_or_default(), before.describe());
        Self {
            player,
            legal: legal.total,
            choices: Some(legal.choices).filter(|all| all.len() <= MAX_NAMED_CHOICES).unwrap_or_default(),
            played,
            expected: expected.filter(|all| all.len() == shown.scores.len()),
            scores: shown.has_scores.then_some(shown.scores),
        }
    }
}
