//! The positions that a game offers to each suite of `kibitzer bench`.

use serde_json::Value;

/// A family of start positions, one for each seed.
#[derive(Clone, Copy)]
pub(crate) struct Boards {
    pub preset: Option<&'static str>,
    pub rules: &'static [(&'static str, u32)],
    /// The width and the height.
    pub size: Option<(u32, u32)>,
    pub layout: Option<&'static str>,
    pub random_moves: u32,
}

impl Boards {
    /// The default start, followed by random moves.
    pub const fn after(random_moves: u32) -> Self {
        Self { preset: None, rules: &[], size: None, layout: None, random_moves }
    }

    /// Boards generated from the seed.
    pub const fn generated(preset: &'static str, width: u32, height: u32) -> Self {
        Self { preset: Some(preset), size: Some((width, height)), ..Self::after(0) }
    }

    pub const fn on(self, layout: &'static str) -> Self {
        Self { layout: Some(layout), ..self }
    }
}

/// Fixed work for both algorithms. Changing it changes the fingerprint.
pub(crate) struct Workload {
    pub boards: Boards,
    /// The node limit of minimax.
    pub nodes: u64,
    /// The depth of a second minimax search, for the fingerprint and to compare with a peer.
    pub depth: u32,
    /// The node limit of MCTS.
    pub playouts: u64,
}

/// Games of self-play whose last positions are to be proven.
pub(crate) struct Endings {
    pub boards: Boards,
    /// Counts the empty cells of a position.
    pub empty_cells: fn(&Value) -> usize,
}

/// Games of one algorithm against itself, by which its chances are fitted and checked.
pub(crate) struct SelfPlay {
    /// What reports call the boards, if the game has several kinds.
    pub kind: &'static str,
    /// The games start from each of these in turn.
    pub boards: Vec<Boards>,
    pub algorithm: &'static str,
    /// The node limit of each move.
    pub nodes: u64,
}

/// A game takes part in the suites that it gives positions for.
#[derive(Default)]
pub(crate) struct Benchmarks {
    pub speed: Vec<Workload>,
    /// Whether a peer that does not name its algorithm is taken to use MCTS rather than minimax.
    pub peer_uses_mcts: bool,
    /// Boards that are searched before a measurement, to page in the transposition table.
    pub warm_up: Option<Boards>,
    /// Boards that are solved in well under a second.
    pub solve: Option<Boards>,
    /// Boards on which an algorithm's nodes a second are compared between numbers of threads.
    pub threads_speed: Vec<(Boards, &'static str)>,
    /// Boards on which the time to solve is compared between numbers of threads.
    pub threads_solve: Option<Boards>,
    /// Boards on which an algorithm spends its time in vector code.
    pub vector: Vec<(Boards, &'static str)>,
    /// Makes, from a seed, a Setup that is too hard to solve, so that its search has to be stopped.
    pub latency: Option<fn(u64) -> Value>,
    /// The smallest of the square boards that are solved in order of size.
    pub largest: Option<Boards>,
    pub endings: Option<Endings>,
    pub calibration: Vec<SelfPlay>,
    /// The boards of matches against a peer, in a game for two.
    pub strength: Vec<Boards>,
}
