//! `kibitzer learn`: learns a model of a hosted game, or the built-in games' weights.

mod built_in;
mod hosted;

use crate::Registry;
use crate::input::{setting, unknown_name};
use clap::value_parser;
use serde_json::Value;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

const EXAMPLE: &str = "\
Example:
  kibitzer learn kalah --rules \"python kalah.py\" --minutes 5 --out kalah.model
  kibitzer serve --rules \"python kalah.py\" --model kalah.model

Ctrl-C keeps the best model so far. --model FILE goes on from one.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct Args {
    /// A game from --rules
    #[arg(value_name = "GAME")]
    subject: String,
    /// How long to learn [default: 5]
    #[arg(short, long, value_name = "M", value_parser = minutes)]
    minutes: Option<f64>,
    /// Where to keep the model. One that is there is replaced only by a stronger one [default: GAME.model]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// One of the game's rules, such as size=7; repeat for more
    #[arg(long = "rule", value_name = "NAME=VALUE", value_parser = setting)]
    rules: Vec<(String, Value)>,
    /// The time for a move at which the ways to search are compared [default: as much as there is room for]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    move_time: Option<u32>,
    /// The most moves for the host to make. With this limit alone and -j 1, a seed gives the same model each time
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The seed of the games
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The cores to use [default: all]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[command(flatten)]
    built_in: built_in::Args,
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|minutes| 0.0 < *minutes && *minutes <= 1e6)
        .ok_or("expected a number above 0, and at most a million")
}

/// What ends the long help.
pub(super) fn long_help(registry: &Registry) -> String {
    let subjects = built_in::subjects(registry).into_iter().map(|(name, help)| format!("\n  {name:20}{help}"));
    let heading = "In place of a game, these learn the built-in games' weights again. For odds, --nodes is the limit of each move.";
    format!("{EXAMPLE}\n\n{heading}{}", subjects.collect::<String>())
}

pub(super) fn run(mut args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let subjects = Vec::from_iter(built_in::subjects(&registry).into_iter().map(|(name, _)| name));
    if subjects.contains(&&*args.subject) && registry.game(&args.subject).is_err() {
        (args.built_in.nodes, args.built_in.seed, args.built_in.jobs) = (args.nodes, args.seed, args.jobs);
        return built_in::run(&args.subject, args.built_in, registry);
    }
    if registry.game(&args.subject).is_err() {
        let hosted = registry.games().iter().filter(|game| game.hosted.is_some()).map(|game| &*game.name);
        let names = Vec::from_iter(hosted);
        return Err(match names.is_empty() {
            true => format!("{}. A game of your own needs --rules", unknown_name("subject", &args.subject, &subjects))
                .into(),
            false => unknown_name("game", &args.subject, &names).into(),
        });
    }
    hosted::run(args, registry)
}
