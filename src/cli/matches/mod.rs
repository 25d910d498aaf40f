//! Playing engines against each other.

pub(super) mod output;
mod report;

use super::arena_args::{ArenaArgs, SETTINGS_HELP};
use super::game_args::GameArgs;
use crate::Registry;
use crate::arena::entrant::MATCH_TIME_MS;
use crate::arena::{Entrant, PlayedGame, Schedule};
use crate::input::json_line;
use crate::terminal::interrupt::{interrupted, on_ctrl_c};
use crate::terminal::{note, progress_bar};
use output::Output;
use report::{Report, cross_table};
use std::error::Error;
use std::ops::ControlFlow;
use std::process::ExitCode;

const NOTES: &str = "\
An engine with no limit gets time=100.
The last engine takes any seats left over. More than two in a game for two play a round robin.

Examples:
  kibitzer match strands -e algorithm=mcts -e algorithm=minimax --each time=50
  kibitzer match fill --size 30 --symmetric -e time=10 -e cmd=./sparring,time=100
  kibitzer match rectangle --rule players=4 -e algorithm=auto -e algorithm=scatter --each time=10";

#[derive(clap::Args)]
#[command(after_help = format!("{SETTINGS_HELP}\n\n{NOTES}"))]
pub(super) struct Args {
    #[command(flatten)]
    arena: ArenaArgs,
    /// How many games, rounded up to play each opening from every seat
    #[arg(short = 'n', long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Random first moves [default: fill and rectangle 0, strands 1, hosted games 2, others 4]
    #[arg(long, value_name = "N")]
    opening_moves: Option<u32>,
    /// Stop once the first engine is shown to be ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1", value_parser = elo_bounds, allow_hyphen_values = true)]
    sprt: Option<(f64, f64)>,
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
    let mut entrants = args.arena.entrants(2, "", MATCH_TIME_MS)?;
    let schedule = args.schedule(&entrants, &registry)?;
    if let ([only], 3..) = (&args.arena.engines[..], schedule.players) {
        entrants = args.arena.entrants(2, only, MATCH_TIME_MS)?;
    }
    let mut output = Output::open(args.arena.out.as_deref())?;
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
    fn schedule<'a>(&self, entrants: &[Entrant], registry: &'a Registry) -> Result<Schedule<'a>, Box<dyn Error>> {
        let random_moves = self.opening_moves.unwrap_or(registry.game(&self.game.game)?.game_type.opening_moves());
        let schedule = self.arena.schedule(self.game.spec(), (self.games, random_moves), entrants, registry)?;
        let players = schedule.players;
        if players > 2 && entrants.len() > players {
            return Err(format!("there are {} engines for {players} seats", entrants.len()).into());
        }
        if (players > 2 || (players == 1 && entrants.len() > 2)) && self.sprt.is_some() {
            return Err("--sprt needs a game for two players".into());
        }
        Ok(schedule)
    }

    /// Plays one match and prints its report.
    fn play(
        &self,
        schedule: &Schedule,
        entrants: &[&Entrant],
        output: &mut Output,
    ) -> Result<Report<'_>, Box<dyn Error>> {
        let bar = progress_bar(schedule.length(entrants.len()), "games");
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
        let (&Schedule { seed, players, .. }, rivals) = (schedule, schedule.games_per_opening(entrants.len()));
        let report = Report { game: &self.game.game, seed, players, rivals, tally, sprt };
        let text = if self.json { json_line(&report.json()) } else { report.text() };
        let reported = output.report(&text);
        saved.and_then(|()| output.sync()).and(reported)?;
        Ok(report)
    }
}
