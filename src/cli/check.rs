//! Telling the author of a game what is wrong with its host.

use crate::input::{printable_lines, setting};
use crate::process::hosts::{Check, Hosts};
use crate::terminal::print;
use clap::value_parser;
use serde_json::{Map, Value};
use std::error::Error;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  kibitzer check --rules \"python pig.py\"\n\nExits with 1 if something is wrong.")]
pub(super) struct Args {
    /// How many games to play
    #[arg(short = 'n', long, default_value_t = 20, value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// A game that is longer than this is taken not to end
    #[arg(long, value_name = "N", default_value_t = 5000)]
    max_moves: usize,
    /// One of the game's rules, such as size=7; repeat for more
    #[arg(long = "rule", value_name = "NAME=VALUE", value_parser = setting)]
    rules: Vec<(String, Value)>,
    /// The seed of the random moves
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub(super) fn run(Args { games, max_moves, rules, seed }: Args, hosts: &Hosts) -> Result<ExitCode, Box<dyn Error>> {
    if hosts.is_empty() {
        return Err("name the host to check, as in: kibitzer check --rules \"python pig.py\"".into());
    }
    let rules = if rules.is_empty() { Value::Null } else { Map::from_iter(rules).into() };
    let mut is_clean = true;
    for verdict in (Check { games, max_moves, rules, seed }).run(hosts) {
        let (passed, text) = verdict?;
        is_clean &= passed;
        print(&(printable_lines(&text) + "\n"))?;
    }
    Ok(if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
