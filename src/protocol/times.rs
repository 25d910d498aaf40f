//! Times as GUIs send them: a clock that has run over is negative, and one made of frame times has a fraction.

use super::limits::MILLISECONDS;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// Rounds a time to whole milliseconds. One below zero is no time.
pub(super) fn milliseconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let given = f64::deserialize(deserializer)?;
    if given > MILLISECONDS as f64 {
        return Err(D::Error::custom(format!("{given:?} is out of range; expected at most {MILLISECONDS}")));
    }
    Ok(given.round().max(0.0) as u64)
}

/// Null never gets here: reading the params drops such fields.
pub(super) fn optional_milliseconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    milliseconds(deserializer).map(Some)
}

/// Rounds a count of moves. GUIs send 0 or less for a clock that has none.
pub(super) fn moves_to_go<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    let moves = f64::deserialize(deserializer)?.round();
    Ok((moves >= 1.0).then_some(moves as u32))
}
