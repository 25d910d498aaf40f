//! Finding out whether a game has dice, which a host does not declare.

use crate::engine::any_position::AnyPosition;
use crate::games::{MoveQuery, Rng};

/// How many random moves are played to look for a throw.
const TRIAL_MOVES: usize = 32;
/// Each of them is chosen among this many of the legal moves.
const TRIAL_CHOICES: usize = 64;

pub(crate) fn is_chance_due(position: &dyn AnyPosition) -> bool {
    position.to_move().is_empty() && !position.is_over()
}

/// Whether a few random moves from `start` lead to a throw of dice.
pub(crate) fn meets_chance(start: &dyn AnyPosition) -> bool {
    let (mut position, mut rng) = (start.boxed_clone(), Rng::new(0));
    for _ in 0..TRIAL_MOVES {
        let legal = position.legal_moves(&MoveQuery { limit: TRIAL_CHOICES, ..MoveQuery::default() });
        let moves = legal.ok().and_then(|legal| legal.moves).unwrap_or_default();
        if is_chance_due(&*position) || moves.is_empty() || position.play(&moves[rng.below(moves.len())]).is_err() {
            break;
        }
    }
    is_chance_due(&*position)
}
