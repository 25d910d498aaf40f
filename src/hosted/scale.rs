//! A hosted game's results as the values that bounds and minimax use.
//!
//! With two players, a value is the mover's lead in `result` over the other. Whatever the results add up to, what one
//! leads by the other trails by, and whoever leads has won. With any other number it is the analysed player's outcome.
//! The lead is kept in hundredths, and within each hundredth a nearer end is worth more.

use super::Results;
use crate::games::{Player, Value};
use crate::search::Outcome;

/// The distances to the end that a value tells apart.
pub(super) const DISTANCES: Value = 256;
/// From here up, a result of 1 is certain, and with two players so is the other's 0.
pub(super) const WHOLE: Value = 100 * DISTANCES;
pub(super) const MAX: Value = WHOLE + DISTANCES - 1;

/// The value of a game that has just ended.
pub(super) fn of_ending(results: Results, player: Player, players: usize) -> Value {
    let own = results.each[player.index()];
    let lead = match results.outcome(player) {
        _ if players == 2 => own - results.each[player.opponent().index()],
        Some(Outcome::Win) => own,
        Some(Outcome::Loss) => own - 1.0,
        _ => 0.0,
    };
    match lead.abs() {
        0.0 => 0,
        size => {
            // Rounding must not make a whole win of a result just short of 1.
            let is_whole = size == 1.0
                && (own == 1.0 || own == 0.0)
                && (players != 2 || results.each.iter().all(|each| each.fract() == 0.0));
            let hundredths = if is_whole { 100 } else { ((size * 100.0).round() as Value - 1).clamp(1, 99) };
            (hundredths * DISTANCES + DISTANCES - 1) * lead.signum() as Value
        }
    }
}

/// A few playouts that all end alike are still far from a sure result, so an estimate counts for three quarters.
pub(super) fn of_estimate(lead: f32) -> Value {
    (lead * 0.75 * WHOLE as f32).round() as Value
}

pub(super) fn further(value: Value) -> Value {
    value - (value % DISTANCES).signum()
}

pub(super) fn lead(value: Value) -> f64 {
    (f64::from(value) / f64::from(WHOLE)).clamp(-1.0, 1.0)
}
