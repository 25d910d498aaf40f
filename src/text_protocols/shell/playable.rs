//! The games that UGI and GTP can express: two players who move in turn, with no dice.

use crate::arena::dice::{is_chance_due, meets_chance};
use crate::engine::any_position::AnyPosition;
use crate::input::InputError;

fn refusal(cause: &str) -> InputError {
    InputError::param("game", format!("{cause}; UGI and GTP are for two players who move in turn, with no dice"))
}

pub(crate) fn check_start(start: &dyn AnyPosition) -> Result<(), InputError> {
    if start.is_simultaneous() {
        return Err(refusal("its players move at once"));
    }
    match start.describe().scores.len() {
        2 => {}
        1 => return Err(refusal("it has 1 player")),
        players => return Err(refusal(&format!("it has {players} players"))),
    }
    if meets_chance(start) { Err(refusal("it has dice")) } else { Ok(()) }
}

pub(super) fn check_no_dice(position: &dyn AnyPosition) -> Result<(), InputError> {
    if is_chance_due(position) { Err(refusal("it has dice")) } else { Ok(()) }
}
