//! How long a search may take.

use crate::input::{InputError, within};
use std::time::Duration;

pub(crate) const MAX_DEPTH: u32 = 10_000;

/// The first limit reached ends a search. With none, it runs until it is stopped or has solved the position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    pub clock: Option<Clock>,
}

/// The mover's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
    /// What a move costs outside the search.
    pub overhead: Duration,
}

/// What a position tells the driver about time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeHints {
    /// About how many more moves the player will make.
    pub moves_left: u32,
    /// The fixed rate at which a deterministic search turns time into nodes.
    pub nodes_per_ms: u64,
}

impl TimeHints {
    /// The nodes that a time stands for.
    pub fn nodes_in(self, time: Duration) -> u64 {
        (time.as_millis() as u64).saturating_mul(self.nodes_per_ms)
    }
}

impl Limits {
    pub fn check(&self) -> Result<(), InputError> {
        self.depth.map(|depth| within(depth, 1..=MAX_DEPTH, "depth", InputError::param)).transpose()?;
        self.nodes.map(|nodes| within(nodes, 1..=u64::MAX, "nodes", InputError::param)).transpose().map(drop)
    }

    /// The time that this move may take, if there is a limit to it.
    pub fn time_for_move(&self, moves_left: u32) -> Option<Duration> {
        self.clock.map(|clock| clock.time_for_move(moves_left)).into_iter().chain(self.time).min()
    }
}

impl Clock {
    fn time_for_move(&self, moves_left: u32) -> Duration {
        /// Held back all game, so that one late wake-up on a busy machine does not lose it.
        const RESERVE: Duration = Duration::from_millis(100);
        let horizon = moves_left.saturating_add(2);
        let moves = self.moves_to_go.map_or(horizon, |to_go| to_go.min(horizon)).max(1);
        let usable = self.remaining.saturating_sub(self.overhead).saturating_sub(RESERVE.min(self.remaining / 2));
        let share = (usable / moves).saturating_add(self.increment).saturating_sub(self.overhead);
        // Where the overhead eats the whole share, still think a little.
        share.max(usable / moves / 4).min(usable - usable / 4)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_never_runs_out_however_long_the_game() {
        let ms = Duration::from_millis;
        for (start, increment, moves_to_go) in [(1000, 10, None), (200, 50, None), (1000, 10, Some(1)), (50, 10, None)]
        {
            let mut clock = Clock { remaining: ms(start), increment: ms(increment), moves_to_go, overhead: ms(10) };
            for _ in 0..500 {
                let spent = clock.time_for_move(1) + clock.overhead;
                assert!(spent < clock.remaining, "{clock:?}");
                clock.remaining = clock.remaining - spent + clock.increment;
            }
        }
    }
}
