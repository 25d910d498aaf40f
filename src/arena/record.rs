//! Game records: a Setup with one more field, `record`, which tells how the game went.

use crate::games::Player;
use serde::Serialize;
use serde_json::Number;

pub(crate) use crate::import::RECORD_VERSION as VERSION;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Ending {
    /// By the rules.
    Finished,
    /// Scored as it stood, when a position came up for the third time.
    Repetition,
    /// Scored as it stood.
    MoveLimit,
    Crash,
    Hang,
    IllegalMove,
    Time,
    /// An engine answered with an error.
    Error,
}

impl Ending {
    /// Whether the game was scored as it stood.
    pub fn is_adjudication(self) -> bool {
        matches!(self, Ending::Repetition | Ending::MoveLimit)
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Forfeit {
    pub player: Player,
    pub cause: String,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record {
    pub version: u64,
    /// The engine in each seat.
    pub players: Vec<String>,
    /// Games from one opening share this number.
    pub opening: u64,
    /// How many of the first moves were played at random.
    pub opening_moves: usize,
    pub scores: Vec<Number>,
    pub winners: Vec<Player>,
    pub ending: Ending,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Forfeit>,
}
