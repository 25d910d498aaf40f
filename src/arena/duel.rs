//! A match of this program against one peer, for `kibitzer bench strength`.

use super::adjudication::MAX_MOVES;
use super::entrant::Entrant;
use super::openings::Openings;
use super::schedule::{Schedule, workers};
use super::statistics::Estimate;
use crate::Registry;
use crate::terminal::progress_bar;
use std::error::Error;
use std::ops::ControlFlow;

/// A match in a game for two, with the same time and threads for both.
pub(crate) struct Duel<'a> {
    pub openings: Openings,
    /// How many openings are played, each from both seats.
    pub pairs: u64,
    pub seed: u64,
    /// The peer's command line.
    pub peer: &'a str,
    /// Our engine's algorithm. The peer always chooses its own.
    pub algorithm: Option<&'a str>,
    pub time_ms: u32,
    pub threads: u32,
    /// How many games are played at once; by default, as many as the cores have room for.
    pub jobs: Option<u16>,
}

pub(crate) struct DuelResult {
    /// Our share of the points.
    pub share: Estimate,
    /// The games that we won, drew and lost.
    pub games: [u64; 3],
    /// How many games we forfeited, and how many the peer did.
    pub forfeits: [u64; 2],
}

impl Duel<'_> {
    /// `name` labels the progress bar.
    pub fn play(self, registry: &Registry, name: &str) -> Result<DuelResult, Box<dyn Error>> {
        let each = format!("time={},threads={}", self.time_ms, self.threads);
        let ours = Entrant::parse(&each, self.algorithm.unwrap_or_default())?;
        let theirs = Entrant { command: Some(self.peer.into()), ..Entrant::parse(&each, "name=peer")? };
        let schedule = Schedule {
            registry,
            game: &*registry.game(&self.openings.game.game)?.game_type,
            openings: self.openings,
            games: 2 * self.pairs,
            seed: self.seed,
            players: 2,
            workers: workers(self.jobs, ours.threads()),
            max_moves: MAX_MOVES,
            timeout: None,
            is_traced: false,
        };
        let bar = progress_bar(2 * self.pairs, "games");
        let tally = schedule.run(&[&ours, &theirs], |_, tally| {
            let ours = &tally.sides[0];
            bar.set_message(format!("{name}: +{} ={} -{}", ours.wins, ours.draws, ours.losses));
            bar.set_position(tally.games);
            ControlFlow::Continue(())
        })?;
        let ours = &tally.sides[0];
        let forfeits = [0, 1].map(|side| tally.sides[side].forfeits.values().sum());
        Ok(DuelResult { share: ours.points.share(), games: [ours.wins, ours.draws, ours.losses], forfeits })
    }
}
