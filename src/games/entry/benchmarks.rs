//! The positions that a game offers to each suite of `kibitzer bench`.

use serde_json::Value;

/// A family of start positions, one for each seed.
#[derive(Clone, Copy)]
pub(crate) struct Boards {
    pub preset: Option<&'static str>,
    /// The width and the height.
    pub size: Option<(u32, u32)>,
    pub random_moves: u32,
}

impl Boards {
    /// The default start, followed by random moves.
    pub const fn after(random_moves: u32) -> Self {
        Self { preset: None, size: None, random_moves }
    }

    /// Boards generated from the seed.
    pub const fn generated(preset: &'static str, width: u32, height: u32) -> Self {
        Self { preset: Some(preset), size: Some((width, height)), random_moves: 0 }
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
    /// Boards on which nodes a second are compared between numbers of threads.
    pub threads_speed: Option<Boards>,
    /// Boards on which the time to solve is compared between numbers of threads.
    pub threads_solve: Option<Boards>,
    /// Boards on which an algorithm spends its time in vector code.
    pub vector: Vec<(Boards, &'static str)>,
    /// Makes, from a seed, a Setup that is too hard to solve, so that its search has to be stopped.
    pub latency: Option<fn(u64) -> Value>,
    /// The smallest of the square boards that are solved in order of size.
    pub largest: Option<Boards>,
    pub endings: Option<Endings>,
}
