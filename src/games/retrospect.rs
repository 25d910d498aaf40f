//! Looking back on a game in which all move at once. No single round decides it, so stretches of rounds are judged.

use super::Player;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a game's record shows, before any search.
#[derive(Default)]
pub(crate) struct Retrospect {
    /// Each player's expected result: at the start, and after each round.
    pub expected: Vec<Vec<f64>>,
    pub setbacks: Vec<Setback>,
}

/// Some rounds in which a player's expected lead fell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Setback {
    /// Who lost ground.
    pub player: Player,
    /// The place in `moves` of its first round, from 0.
    pub start: usize,
    /// The place after its last round.
    pub end: usize,
    /// How far the player's expected final lead fell, in cells.
    pub loss: f64,
    /// What went wrong, the player's own troubles first. It is empty if nothing stands out.
    pub causes: Vec<Cause>,
}

/// One thing that went wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Cause {
    /// `brokenOutline`, `rollback`, `chaser`, `rivalClaim` or `idle`. Later versions may add kinds.
    pub kind: String,
    /// The place in `moves` of the round in which it shows.
    pub ply: usize,
    /// About how many cells it cost.
    pub cells: f64,
    /// Where it happened: `[x, y]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<[i16; 2]>,
    /// The outline that it concerns: `[x0, y0, x1, y1]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rect: Option<[i16; 4]>,
    /// The same in a sentence.
    pub text: String,
}
