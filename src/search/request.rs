//! What a search is asked to do.

use super::{Clock, FULL_SKILL, Limits};
use crate::games::Player;
use crate::input::{InputError, within};
use serde_json::{Map, Value};
use std::time::Duration;

pub(crate) const MAX_THREADS: usize = 1024;
pub(crate) const MAX_MULTI_PV: usize = 1000;
/// What a move is taken to cost outside the search, unless the client says otherwise.
pub(crate) const MOVE_OVERHEAD: Duration = Duration::from_millis(10);

/// What to search for, and for how long. The first limit reached ends the search. With none, it runs until it is
/// stopped or has solved the position.
///
/// ```
/// # use {kibitzer::Request, std::time::Duration};
/// let request = Request::default().time(Duration::from_millis(200)).depth(12).multi_pv(3);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Request {
    pub(crate) limits: Limits,
    /// Answer only when stopped, even once the position is solved.
    pub(crate) infinite: bool,
    pub(crate) algorithm: String,
    pub(crate) multi_pv: usize,
    pub(crate) search_moves: Vec<String>,
    pub(crate) ownership: bool,
    pub(crate) skill: u8,
    pub(crate) seed: u64,
    pub(crate) player: Option<Player>,
    /// Params that only one game knows, as the client sent them.
    pub(crate) game_params: Map<String, Value>,
    pub(crate) threads: usize,
    /// Whether the caller is told of progress.
    pub(crate) sends_info: bool,
    pub(crate) info_interval: Duration,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            infinite: false,
            algorithm: "auto".into(),
            multi_pv: 1,
            search_moves: vec![],
            ownership: false,
            skill: FULL_SKILL,
            seed: 0,
            player: None,
            game_params: Map::new(),
            threads: MAX_THREADS,
            sends_info: true,
            info_interval: Duration::from_millis(100),
        }
    }
}

impl Request {
    /// Limits the depth, in whole moves.
    pub fn depth(self, depth: u32) -> Self {
        Self { limits: Limits { depth: Some(depth), ..self.limits }, ..self }
    }

    /// Limits the positions or playouts.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { limits: Limits { nodes: Some(nodes), ..self.limits }, ..self }
    }

    /// Limits the time, counted from the start of the search.
    pub fn time(self, time: Duration) -> Self {
        Self { limits: Limits { time: Some(time), ..self.limits }, ..self }
    }

    /// Gives the mover's clock, of which the search takes a share.
    pub fn clock(self, remaining: Duration, increment: Duration) -> Self {
        let clock = Clock { remaining, increment, moves_to_go: None, overhead: MOVE_OVERHEAD };
        Self { limits: Limits { clock: Some(clock), ..self.limits }, ..self }
    }

    /// Chooses `minimax`, `mcts` or another of the game's algorithms, in place of `auto`.
    pub fn algorithm(self, name: impl Into<String>) -> Self {
        Self { algorithm: name.into(), ..self }
    }

    /// Asks for lines for this many of the best moves, in place of one.
    pub fn multi_pv(self, lines: usize) -> Self {
        Self { multi_pv: lines, ..self }
    }

    /// Chooses among these moves alone.
    pub fn search_moves(self, moves: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { search_moves: moves.into_iter().map(Into::into).collect(), ..self }
    }

    /// Whether to report each cell's chance of ending up the player's.
    pub fn ownership(self, ownership: bool) -> Self {
        Self { ownership, ..self }
    }

    /// From 0 for a beginner's opponent to 20, the default, for full strength.
    pub fn skill(self, skill: u8) -> Self {
        Self { skill, ..self }
    }

    /// Seeds the search's random choices.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Says whose move is wanted, where all players move at once. The default is player 0.
    pub fn player(self, player: Player) -> Self {
        Self { player: Some(player), ..self }
    }

    /// Uses at most this many threads, in place of one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Checks the ranges that hold in every game.
    pub(crate) fn check(&self) -> Result<(), InputError> {
        self.limits.check()?;
        within(self.multi_pv, 1..=MAX_MULTI_PV, "multiPv", InputError::param)?;
        within(self.skill, 0..=FULL_SKILL, "skill", InputError::param)?;
        within(self.threads, 1..=MAX_THREADS, "threads", InputError::param).map(drop)
    }

    /// Below full skill, a search must not draw on what stronger searches have found.
    pub(crate) fn is_handicapped(&self) -> bool {
        self.skill < FULL_SKILL
    }
}
