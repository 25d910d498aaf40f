//! Playtesting a game's design.

mod page;
mod rows;
mod sections;
mod text;

use super::arena_args::{ArenaArgs, SETTINGS_HELP};
use super::files;
use super::game_args::GameArgs;
use super::matches::output::Output;
use crate::Registry;
use crate::input::{json_line, printable};
use crate::playtest::variants::{self, Variation};
use crate::playtest::{Playtest, TIME_MS, Variant};
use crate::terminal::interrupt::on_ctrl_c;
use crate::terminal::{print, progress_bar, unwritable};
use serde::Serialize;
use serde_json::json;
use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const NOTES: &str = "\
One engine takes every seat, and several take turns in each. An engine with no limit gets time=8.
Weaker and stronger players play some more games, to show whether the figures hold.

Examples:
  kibitzer playtest pig --rules \"python pig.py\" --vary goal=20,50 --html pig.html
  kibitzer playtest pig --rules \"python pig.py\" --model pig.model --games 1000
  kibitzer playtest strands --vary layout=side4,side5 -e nodes=5000";

/// Every seat of every game in progress has a table, and a short search needs little.
const HASH_MB: u64 = 16;

#[derive(clap::Args)]
#[command(after_help = format!("{SETTINGS_HELP}\n\n{NOTES}"))]
pub(super) struct Args {
    #[command(flatten)]
    arena: ArenaArgs,
    /// How many games of each variant
    #[arg(short = 'n', long, default_value_t = 400, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Values of a rule to compare, such as goal=6,8; repeat to combine rules
    #[arg(long, value_name = "NAME=VALUES", value_parser = Variation::parse)]
    vary: Vec<Variation>,
    /// Random first moves
    #[arg(long, value_name = "N", default_value_t = 0)]
    opening_moves: u32,
    /// Write every figure as a row of CSV, to this file or in place of the tables
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", help_heading = "Output")]
    csv: Option<PathBuf>,
    /// Write one page with charts, to this file or in place of the tables
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", help_heading = "Output")]
    html: Option<PathBuf>,
    /// Print the results as a line of JSON, in place of the tables
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    game: &'a str,
    seed: u64,
    variants: Vec<Variant>,
}

/// A report in one format, and how a file that holds one begins.
struct Format {
    write: fn(&Report) -> io::Result<String>,
    check: files::CheckKind,
}

const OTHER_KIND: &str = "it holds something other than such a report, and was left untouched; name a new file";
const CSV: Format = Format { write: rows::csv, check: |head| rows::is_ours(head).then_some(()).ok_or(OTHER_KIND) };
const HTML: Format = Format {
    write: |report| Ok(page::html(report)),
    check: |head| page::is_ours(head).then_some(()).ok_or(OTHER_KIND),
};

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let playtest = args.playtest(&registry)?;
    let asked =
        [(&args.csv, CSV), (&args.html, HTML)].into_iter().filter_map(|(path, how)| Some((path.as_deref()?, how)));
    let (printed, saved): (Vec<_>, Vec<_>) = asked.partition(|(path, _)| *path == Path::new("-"));
    let games_file = args.arena.out.as_deref();
    if printed.len() + usize::from(args.json) > 1 || (games_file == Some("-".as_ref()) && !printed.is_empty()) {
        return Err(
            "only one of --json, --csv, --html and --out can go to standard output; give the others a file".into()
        );
    }
    for (index, (path, format)) in saved.iter().enumerate() {
        if saved[..index].iter().map(|it| it.0).chain(games_file).any(|other| files::is_same(path, other)) {
            return Err(format!("{} is named for two outputs", path.display()).into());
        }
        files::check_replaceable_kind(path, format.check).map_err(|error| unwritable(path.display(), error))?;
    }
    let mut output = Output::open(games_file)?;
    on_ctrl_c(|| ())?;

    let bar = progress_bar(playtest.length(), "games");
    let variants = playtest.run(&mut |label, games, is_main| {
        bar.set_message(printable(label));
        bar.inc(games.len() as u64);
        if is_main { bar.suspend(|| output.add_games(games)) } else { Ok(()) }
    })?;
    bar.finish_and_clear();
    if variants.is_empty() {
        return Err("interrupted before any game was played".into());
    }

    // Each output is tried whatever became of the others, since the games may have taken long.
    let report = Report { game: &args.game.game, seed: args.arena.seed, variants };
    let save = |(path, format): &(&Path, Format)| {
        files::replace(path, (format.write)(&report)?).map_err(|error| unwritable(path.display(), error))
    };
    let mut outcomes = Vec::from_iter(saved.iter().map(save).chain([output.sync()]));
    outcomes.push(match printed.first() {
        Some((_, format)) => (format.write)(&report).and_then(|text| print(&text)),
        None if args.json => output.report(&json_line(&json!(report))),
        None => output.report(&text::tables(&report)),
    });
    outcomes.into_iter().collect::<io::Result<()>>()?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn playtest<'a>(&self, registry: &'a Registry) -> Result<Playtest<'a>, Box<dyn Error>> {
        let mut entrants = self.arena.entrants(1, "", TIME_MS)?;
        for entrant in entrants.iter_mut().filter(|entrant| entrant.command.is_none()) {
            entrant.options.entry("hashMb").or_insert(HASH_MB.into());
        }
        let mut variants = vec![];
        for (name, spec) in variants::all(self.game.spec(), &self.vary, &*registry.game(&self.game.game)?.game_type)? {
            let named = |error| if self.vary.is_empty() { error } else { format!("{name}: {error}").into() };
            let schedule =
                self.arena.schedule(spec, (self.games, self.opening_moves), &entrants, registry).map_err(named)?;
            if schedule.players > 1 && entrants.len() > schedule.players {
                return Err(named(
                    format!("there are {} engines for {} seats", entrants.len(), schedule.players).into(),
                ));
            }
            variants.push((name, schedule));
        }
        Ok(Playtest { variants, entrants })
    }
}
