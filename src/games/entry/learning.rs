//! What a game offers to `kibitzer learn`.

use super::Boards;
use serde_json::Value;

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
    /// A `WinOdds` curve is fitted to the results of self-play.
    WinOdds(SelfPlay),
}

pub(crate) struct SelfPlay {
    /// The games start from each of these in turn.
    pub boards: Vec<Boards>,
    /// The node limit of each move.
    pub nodes: u64,
    /// Counts the cells of a position that nobody has yet.
    pub open_cells: fn(&Value) -> usize,
}
