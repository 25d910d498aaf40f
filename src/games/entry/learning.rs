//! What a game offers to `kibitzer learn`.

use super::SelfPlay;
use crate::games::{Description, WinOdds};

/// Constants in a game's source that can be learned again.
pub(crate) struct Learnable {
    /// The argument of `kibitzer learn`.
    pub name: &'static str,
    pub help: &'static str,
    pub method: Method,
}

pub(crate) enum Method {
    /// The game learns without search, and returns Rust source.
    Source(fn() -> String),
    /// Curves are fitted to the results of self-play.
    WinOdds(Vec<Curve>),
}

/// The curve that gives one algorithm's `winProbability` on one kind of board.
pub(crate) struct Curve {
    /// The name of its constant.
    pub name: &'static str,
    /// The value of that constant.
    pub shipped: WinOdds,
    pub self_play: SelfPlay,
    /// Counts the open cells of a position, as the game does for the curve.
    pub open_cells: fn(&Description) -> u32,
}
