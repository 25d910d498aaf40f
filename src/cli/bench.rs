//! Measuring speed, strength and calibration.

use crate::Registry;
use crate::arena::game_spec::size;
use crate::arena::openings::fresh_seed;
use crate::bench::{Run, Settings, calibration, latency, proofs, ratios, speed, strength};
use crate::cpu::Isa;
use crate::input::setting;
use crate::process::hosts::Hosts;
use crate::terminal::print;
use clap::value_parser;
use serde_json::Value;
use std::error::Error;
use std::process::ExitCode;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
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
    /// Our share of the points against the peer, at equal time
    Strength,
    /// winProbability against the results of self-play, and its swings
    Calibration,
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// What to measure
    #[arg(value_enum, default_value_t = Suite::Speed)]
    suite: Suite,
    /// For speed, solve and strength: a program that speaks the protocol, to run beside this one
    #[arg(long, value_name = "COMMAND")]
    peer: Option<String>,
    /// This game alone
    #[arg(long)]
    game: Option<String>,
    /// For threads, vector and calibration: this algorithm alone. For strength: ours
    #[arg(long)]
    algorithm: Option<String>,
    /// For latency: a UCI chess engine to run beside this one
    #[arg(long, value_name = "COMMAND")]
    uci: Option<String>,
    /// How many positions, games or rounds go into each figure
    #[arg(short = 'n', long, value_parser = value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// For all but speed and calibration: the time for each search
    #[arg(short, long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    time: Option<u32>,
    /// For calibration: the node limit of each move [default: the game's own for each algorithm]
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Threads for each engine; for threads, a list such as 2,4,16 [default: 1 for speed, vector, latency and strength,
    /// otherwise 2]
    #[arg(long, value_delimiter = ',', value_parser = value_parser!(u32).range(1..=1024))]
    threads: Vec<u32>,
    /// For strength and calibration: games played at once [default: as many as the cores have room for]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// For strength and calibration: a Strands board, such as side5 or random3 to random8; for strength, a list
    #[arg(long, value_delimiter = ',')]
    layout: Vec<String>,
    /// For strength and calibration: one rule, such as tieBreak=draw; repeat for more
    #[arg(long = "rule", value_name = "NAME=VALUE", value_parser = setting)]
    rules: Vec<(String, Value)>,
    /// For solve and threads: the Filler board. For largest: the first board tried. For calibration: every board
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<(u32, u32)>,
    /// The seed of the positions [default: 0 for speed, otherwise a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// Print lines of JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    /// Refuses an option that the suite would ignore.
    fn check(&self) -> Result<(), String> {
        use Suite::*;
        let options: [(&str, bool, &[Suite]); 9] = [
            ("--peer", self.peer.is_some(), &[Speed, Solve, Strength]),
            ("--uci", self.uci.is_some(), &[Latency]),
            ("--algorithm", self.algorithm.is_some(), &[Threads, Vector, Strength, Calibration]),
            ("--nodes", self.nodes.is_some(), &[Calibration]),
            ("--jobs", self.jobs.is_some(), &[Strength, Calibration]),
            ("--layout", !self.layout.is_empty(), &[Strength, Calibration]),
            ("--rule", !self.rules.is_empty(), &[Strength, Calibration]),
            ("a list of layouts", self.layout.len() > 1, &[Strength]),
            ("a list of thread counts", self.threads.len() > 1, &[Threads]),
        ];
        if self.suite == Calibration && (self.time.is_some() || !self.threads.is_empty()) {
            return Err("calibration searches on one thread to a node limit; use --nodes and --jobs".into());
        }
        let misplaced = options.iter().find(|(_, is_given, suites)| *is_given && !suites.contains(&self.suite));
        let Some((option, _, suites)) = misplaced else { return Ok(()) };
        let names: Vec<_> = suites.iter().map(|suite| format!("{suite:?}").to_lowercase()).collect();
        Err(format!("{option} is only for bench {}", names.join(", ")))
    }
}

pub(super) fn run(args: Args, registry: Registry, hosts: &Hosts) -> Result<ExitCode, Box<dyn Error>> {
    args.check()?;
    let seed = args.seed.unwrap_or_else(|| if args.suite == Suite::Speed { 0 } else { fresh_seed() });
    if args.suite != Suite::Speed && !args.json {
        print(&format!("Seed {seed}, instruction set {}, 95% intervals\n", Isa::chosen().name()))?;
    }
    let suite = match args.suite {
        Suite::Speed => speed::run,
        Suite::Solve => ratios::solve,
        Suite::Threads => ratios::threads,
        Suite::Vector => ratios::vector,
        Suite::Latency => latency::run,
        Suite::Largest => proofs::largest,
        Suite::Endings => proofs::endings,
        Suite::Strength => strength::run,
        Suite::Calibration => calibration::run,
    };
    let Args { peer, game, algorithm, uci, count, time, nodes, threads, jobs, layout, rules, size, json, .. } = args;
    let settings =
        Settings { peer, game, algorithm, uci, count, time, nodes, threads, jobs, layout, rules, size, json };
    suite(&Run { settings, registry: &registry, seed, own_arguments: hosts.arguments(), write: print })?;
    Ok(ExitCode::SUCCESS)
}
