//! Playing engines against each other.

mod output;
mod report;

use super::game_args::GameArgs;
use crate::Registry;
use crate::arena::adjudication::MAX_MOVES;
use crate::arena::openings::{Openings, fresh_seed};
use crate::arena::{Entrant, PlayedGame, Schedule, workers};
use crate::input::json_line;
use crate::terminal::interrupt::{interrupted, on_ctrl_c};
use crate::terminal::{note, progress_bar};
use crate::text_protocols::shell::playable;
use output::Output;
use report::{Report, cross_table};
use std::error::Error;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

const SETTINGS_HELP: &str = "\
Engine settings, joined by commas:
  time=MS, nodes=N, depth=N   limits for each move (time=100 if there is none)
  clock=MS+MS                 a clock for the game, and its increment
  threads=N, hash-mb=MIB      threads (1) and table size
  cmd=COMMAND                 a program that speaks the protocol, in place of this one
  ugi=COMMAND                 a program that speaks UGI; other settings are its options
  name=TEXT                   what to call it
  NAME=VALUE                  any other param of analyse, such as algorithm=mcts or skill=5

The last engine takes any seats left over. More than two in a game for two play a round robin.

Examples:
  kibitzer match strands -e algorithm=mcts -e algorithm=minimax --each time=50
  kibitzer match fill --size 30 --symmetric -e time=10 -e cmd=./sparring,time=100
  kibitzer match rectangle --rule players=4 -e algorithm=auto -e algorithm=scatter --each time=10";

#[derive(clap::Args)]
#[command(after_help = SETTINGS_HELP)]
pub(super) struct Args {
    /// One engine's settings; repeat for each
    #[arg(short, long = "engine", value_name = "SETTINGS")]
    engines: Vec<String>,
    /// Settings for every engine, unless it has its own
    #[arg(long, value_name = "SETTINGS")]
    each: Option<String>,
    /// How many games, rounded up to play each opening from every seat
    #[arg(short = 'n', long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// The seed of the openings [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// Make each Fill board look the same from both corners
    #[arg(long)]
    symmetric: bool,
    /// Random first moves [default: fill and rectangle 0, strands 1, hosted games 2, others 4]
    #[arg(long, value_name = "N")]
    opening_moves: Option<u32>,
    /// Games played at once [default: as many as the cores have room for]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Stop once the first engine is shown to be ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1", value_parser = elo_bounds, allow_hyphen_values = true)]
    sprt: Option<(f64, f64)>,
    /// Score a game as it stands after this many moves
    #[arg(long, value_name = "N", default_value_t = MAX_MOVES)]
    max_moves: usize,
    /// Silence past its time that forfeits a game [default: 10000; 600000 if untimed]
    #[arg(long, value_name = "MS")]
    patience: Option<u32>,
    /// Add each game to this file as a line of JSON; - for standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the results as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
}

fn elo_bounds(text: &str) -> Result<(f64, f64), String> {
    let elo = |text: &str| text.trim().parse::<f64>().ok().filter(|elo| elo.is_finite());
    let bounds = text.split_once(',').and_then(|(low, high)| elo(low).zip(elo(high)));
    bounds.filter(|(low, high)| low < high).ok_or_else(|| "expected two rising numbers, such as 0,20".into())
}

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let mut entrants = args.entrants("")?;
    let mut schedule = args.schedule(&entrants, &registry)?;
    if let ([only], 3..) = (&args.engines[..], schedule.players) {
        entrants = args.entrants(only)?;
        schedule = args.schedule(&entrants, &registry)?;
    }
    let mut output = Output::open(args.out.as_deref())?;
    on_ctrl_c(|| ())?;
    if entrants.len() <= schedule.players || schedule.players == 1 {
        args.play(&schedule, &entrants.iter().collect::<Vec<_>>(), &mut output)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut reports = vec![];
    let pairs = (0..entrants.len()).flat_map(|first| (first + 1..entrants.len()).map(move |second| [first, second]));
    for pair in pairs.take_while(|_| !interrupted()) {
        reports.push((pair, args.play(&schedule, &pair.map(|side| &entrants[side]), &mut output)?));
        if !args.json {
            output.report("\n")?;
        }
    }
    if !args.json {
        let names: Vec<_> = entrants.iter().map(|entrant| entrant.name.as_str()).collect();
        output.report(&cross_table(&names, &reports).to_string())?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    /// The engines of the match: at least two, each with a name of its own. One that is not given has the settings `missing`.
    fn entrants(&self, missing: &str) -> Result<Vec<Entrant>, String> {
        let mut entrants: Vec<Entrant> = vec![];
        for place in 0..self.engines.len().max(2) {
            let own = self.engines.get(place).map_or(missing, String::as_str);
            let mut entrant = Entrant::parse(self.each.as_deref().unwrap_or(""), own)?;
            if entrants.iter().any(|earlier| earlier.name == entrant.name) {
                entrant.name += &format!(" #{}", place + 1);
            }
            entrants.push(entrant);
        }
        Ok(entrants)
    }

    fn schedule<'a>(&self, entrants: &[Entrant], registry: &'a Registry) -> Result<Schedule<'a>, Box<dyn Error>> {
        let (game, spec) = (registry.game(&self.game.game)?, self.game.spec());
        let start = spec.load(game, spec.start(&*game.game_type, 0))?;
        if entrants.iter().any(|entrant| entrant.speaks_ugi) {
            playable::check_start(&*start)?;
        }
        let players = start.describe().scores.len();
        if players > 2 && entrants.len() > players {
            return Err(format!("there are {} engines for {players} seats", entrants.len()).into());
        }
        if (players > 2 || (players == 1 && entrants.len() > 2)) && self.sprt.is_some() {
            return Err("--sprt needs a game for two players".into());
        }
        let random_moves = self.opening_moves.unwrap_or(game.game_type.opening_moves());
        let threads = entrants.iter().map(Entrant::threads).max().unwrap_or(1);
        Ok(Schedule {
            registry,
            game: &*game.game_type,
            openings: Openings { game: spec, symmetric: self.symmetric, random_moves },
            count: u64::from(self.games).div_ceil(if players == 1 { entrants.len() } else { players } as u64),
            seed: self.seed.unwrap_or_else(fresh_seed),
            players,
            workers: workers(self.jobs, threads),
            max_moves: self.max_moves,
            timeout: self.patience.map(|millis| Duration::from_millis(millis.into())),
        })
    }

    /// Plays one match and prints its report.
    fn play(
        &self,
        schedule: &Schedule,
        entrants: &[&Entrant],
        output: &mut Output,
    ) -> Result<Report<'_>, Box<dyn Error>> {
        let bar = progress_bar(schedule.count * schedule.games_per_opening(entrants.len()) as u64, "games");
        let mut saved = Ok(());
        let tally = schedule.run(entrants, |games, tally| {
            saved = bar.suspend(|| output.add_games(games));
            for PlayedGame { record, .. } in games {
                if let Some(forfeit) = &record.forfeit {
                    let name = &record.players[forfeit.player.index()];
                    note(&bar, &format!("opening {}: {name} forfeits: {}", record.opening, forfeit.cause));
                }
            }
            let first = &tally.sides[0];
            let sprt = self.sprt.map(|bounds| tally.sprt(bounds));
            let llr = sprt.map_or(String::new(), |sprt| format!(", LLR {:.2}", sprt.llr));
            bar.set_message(format!("+{} ={} -{}{llr}", first.wins, first.draws, first.losses));
            bar.set_position(tally.games);
            let decided = sprt.is_some_and(|sprt| sprt.accepted.is_some());
            if decided || saved.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        bar.finish_and_clear();
        if tally.openings == 0 {
            saved.and_then(|()| output.sync())?;
            return Err("interrupted before any opening was played from every seat".into());
        }
        let sprt = self.sprt.map(|bounds| tally.sprt(bounds));
        let report = Report { game: &self.game.game, seed: schedule.seed, players: schedule.players, tally, sprt };
        let text = if self.json { json_line(&report.json()) } else { report.text() };
        let reported = output.report(&text);
        saved.and_then(|()| output.sync()).and(reported)?;
        Ok(report)
    }
}
