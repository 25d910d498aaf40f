//! The options with which `match` and `playtest` have games played.

use crate::Registry;
use crate::arena::adjudication::MAX_MOVES;
use crate::arena::entrant::{busy_threads, entrants};
use crate::arena::game_spec::GameSpec;
use crate::arena::openings::{Openings, fresh_seed};
use crate::arena::{Entrant, Schedule, workers};
use crate::text_protocols::shell::playable;
use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

pub(super) const SETTINGS_HELP: &str = "\
Engine settings, joined by commas:
  time=MS, nodes=N, depth=N   limits for each move
  clock=MS+MS                 a clock for the game, and its increment
  threads=N, hash-mb=MIB      threads (1) and table size
  ponder=true                 think while the others are to move
  random                      random moves
  cmd=COMMAND                 a program that speaks the protocol, such as a strategy of your own
  ugi=COMMAND                 a program that speaks UGI; other settings are its options
  name=TEXT                   what to call it
  NAME=VALUE                  any other param of analyse, such as algorithm=mcts or skill=5";

#[derive(clap::Args)]
pub(super) struct ArenaArgs {
    /// One engine's settings; repeat for each
    #[arg(short, long = "engine", value_name = "SETTINGS")]
    pub engines: Vec<String>,
    /// Settings for every engine, unless it has its own
    #[arg(long, value_name = "SETTINGS")]
    each: Option<String>,
    /// The seed of the openings [default: a fresh one]
    #[arg(long, default_value_t = fresh_seed(), hide_default_value = true)]
    pub seed: u64,
    /// Make each Fill board look the same from both corners
    #[arg(long)]
    symmetric: bool,
    /// Games played at once [default: as many as the cores have room for]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Score a game as it stands after this many moves
    #[arg(long, value_name = "N", default_value_t = MAX_MOVES)]
    max_moves: usize,
    /// Silence past its time that forfeits a game [default: 10000; 600000 if untimed]
    #[arg(long, value_name = "MS")]
    patience: Option<u32>,
    /// Add each game to this file as a line of JSON; - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

impl ArenaArgs {
    /// The engines, and more with the settings `missing` until there are `least`. One with no limit gets `time_ms`.
    pub fn entrants(&self, least: usize, missing: &str, time_ms: u64) -> Result<Vec<Entrant>, String> {
        let mut settings = Vec::from_iter(self.engines.iter().map(String::as_str));
        settings.resize(settings.len().max(least), missing);
        entrants(time_ms, self.each.as_deref().unwrap_or(""), &settings)
    }

    pub fn schedule<'a>(
        &self,
        spec: GameSpec,
        (games, random_moves): (u32, u32),
        entrants: &[Entrant],
        registry: &'a Registry,
    ) -> Result<Schedule<'a>, Box<dyn Error>> {
        let game = registry.game(&spec.game)?;
        let start = spec.load(game, spec.start(&*game.game_type, 0))?;
        if entrants.iter().any(|entrant| entrant.speaks_ugi) {
            playable::check_start(&*start)?;
        }
        let players = start.describe().scores.len();
        Ok(Schedule {
            registry,
            game: &*game.game_type,
            openings: Openings { game: spec, symmetric: self.symmetric, random_moves },
            games: games.into(),
            seed: self.seed,
            players,
            workers: workers(self.jobs, busy_threads(entrants, players).max(1)),
            max_moves: self.max_moves,
            timeout: self.patience.map(|millis| Duration::from_millis(millis.into())),
            is_traced: false,
        })
    }
}
