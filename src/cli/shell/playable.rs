//! The games that UGI and GTP can express: two players who move in turn, with no dice.

use crate::engine::any_position::AnyPosition;
use crate::games::{MoveQuery, Rng};
use crate::input::InputError;

/// A game does not declare its dice, so this many random moves look for them.
const TRIAL_MOVES: usize = 32;
/// Each of those is chosen among this many of the legal moves.
const TRIAL_CHOICES: usize = 64;

fn refusal(cause: &str) -> InputError {
    InputError::param("game", format!("{cause}; UGI and GTP are for two players who move in turn, with no dice"))
}

pub(in crate::cli) fn check_start(start: &dyn AnyPosition) -> Result<(), InputError> {
    if start.is_simultaneous() {
        return Err(refusal("its players move at once"));
    }
    match start.describe().scores.len() {
        2 => {}
        1 => return Err(refusal("it has 1 player")),
        players => return Err(refusal(&format!("it has {players} players"))),
    }
    let (mut position, mut rng) = (start.boxed_clone(), Rng::new(0));
    for _ in 0..TRIAL_MOVES {
        check_no_dice(&*position)?;
        let legal = position.legal_moves(&MoveQuery { limit: TRIAL_CHOICES, ..MoveQuery::default() });
        let moves = legal.ok().and_then(|legal| legal.moves).unwrap_or_default();
        if moves.is_empty() || position.play(&moves[rng.below(moves.len())]).is_err() {
            break;
        }
    }
    Ok(())
}

pub(super) fn check_no_dice(position: &dyn AnyPosition) -> Result<(), InputError> {
    let is_chance_due = position.to_move().is_empty() && !position.is_over();
    if is_chance_due { Err(refusal("it has dice")) } else { Ok(()) }
}
