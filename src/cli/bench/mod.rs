//! Measuring speed: on fixed work, and in suites that compare within one run on fresh positions.

mod latency;
mod proofs;
mod ratios;
mod run;
mod speed;
mod work;

use super::game_args::size;
use super::openings::fresh_seed;
use crate::Registry;
use crate::cpu::Isa;
use clap::value_parser;
use run::Run;
use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Suite {
    /// Nodes a second for each game and algorithm on fixed work, and the search's fingerprint
    Speed,
    /// Time to the exact margin of Filler openings, against the peer's time to prove the winner
    Solve,
    /// Several threads against one: nodes a second, and time to solve
    Threads,
    /// Each vector instruction set against the portable code
    Vector,
    /// Start to first answer, and stop to answer
    Latency,
    /// The largest square Battle board that is solved exactly in the time
    Largest,
    /// How many empty cells of a Strands ending are proven in the time
    Endings,
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// What to measure
    #[arg(value_enum, default_value_t = Suite::Speed)]
    suite: Suite,
    /// For speed and solve: a program that speaks the protocol, to run beside this one
    #[arg(long, value_name = "COMMAND")]
    peer: Option<String>,
    /// For speed: this game alone
    #[arg(long)]
    game: Option<String>,
    /// For latency: a UCI chess engine to run beside this one
    #[arg(long, value_name = "COMMAND")]
    uci: Option<String>,
    /// How many positions, games or rounds go into each figure
    #[arg(short = 'n', long, value_parser = value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// For all but speed: the time for each search
    #[arg(short, long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    time: Option<u32>,
    /// Threads for each engine [default: 1 for speed, vector and latency, otherwise 2]
    #[arg(long, value_parser = value_parser!(u32).range(1..=1024))]
    threads: Option<u32>,
    /// For solve and threads: the Filler board. For largest: the first board tried
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<(u32, u32)>,
    /// The seed of the positions [default: 0 for speed, otherwise a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// Print lines of JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    if args.peer.is_some() && !matches!(args.suite, Suite::Speed | Suite::Solve) {
        return Err("--peer is for the suites speed and solve".into());
    }
    if args.game.is_some() && args.suite != Suite::Speed {
        return Err("--game is for the suite speed".into());
    }
    if args.uci.is_some() && args.suite != Suite::Latency {
        return Err("--uci is for the suite latency".into());
    }
    let seed = args.seed.unwrap_or_else(|| if args.suite == Suite::Speed { 0 } else { fresh_seed() });
    if args.suite != Suite::Speed && !args.json {
        writeln!(io::stdout(), "Seed {seed}, instruction set {}, 95% intervals", Isa::chosen().name())?;
    }
    let suite = match args.suite {
        Suite::Speed => speed::run,
        Suite::Solve => ratios::solve,
        Suite::Threads => ratios::threads,
        Suite::Vector => ratios::vector,
        Suite::Latency => latency::run,
        Suite::Largest => proofs::largest,
        Suite::Endings => proofs::endings,
    };
    suite(&Run { args: &args, registry: &registry, seed })?;
    Ok(ExitCode::SUCCESS)
}
