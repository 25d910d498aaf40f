//! One run of a suite: its fresh positions, and the figures that it reports.

use super::work::{Positions, Timed, with_threads};
use crate::Registry;
use crate::arena::openings::Openings;
use crate::arena::statistics::Estimate;
use crate::engine::registry::GameEntry;
use crate::games::entry::{Benchmarks, Boards};
use crate::process::{Peer, Process};
use crate::terminal::{compact, duration, progress_bar};
use serde_json::{Value, json};
use std::error::Error;
use std::io;
use std::process::Command;

pub(crate) type BenchResult<T = ()> = Result<T, Box<dyn Error>>;

/// What the user has chosen, by the names of the options of `kibitzer bench`. Each suite has defaults for the rest.
pub(crate) struct Settings {
    pub peer: Option<String>,
    pub game: Option<String>,
    pub algorithm: Option<String>,
    pub uci: Option<String>,
    pub count: Option<u32>,
    pub time: Option<u32>,
    pub nodes: Option<u64>,
    pub threads: Vec<u32>,
    pub jobs: Option<u16>,
    pub layout: Vec<String>,
    pub rules: Vec<(String, Value)>,
    pub size: Option<(u32, u32)>,
    pub json: bool,
}

pub(crate) struct Run<'a> {
    pub settings: Settings,
    pub registry: &'a Registry,
    pub seed: u64,
    /// The arguments that give another copy of this program the same games.
    pub own_arguments: Vec<String>,
    /// Takes the report a few lines at a time, as they are measured.
    pub write: fn(&str) -> io::Result<()>,
}

impl Run<'_> {
    pub fn count(&self, default: u32) -> u64 {
        self.settings.count.unwrap_or(default).into()
    }

    pub fn time_ms(&self, default: u32) -> u32 {
        self.settings.time.unwrap_or(default)
    }

    pub fn threads(&self, default: u32) -> u32 {
        self.settings.threads.first().copied().unwrap_or(default)
    }

    /// This program as a daemon in a process of its own.
    pub fn own_command(&self) -> io::Result<Command> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(&self.own_arguments);
        Ok(command)
    }

    pub fn own_daemon(&self, threads: u32) -> BenchResult<Peer> {
        Ok(with_threads(Process::spawn(&mut self.own_command()?)?.into(), threads)?)
    }

    /// The game that `--game` names, or all.
    pub fn games(&self) -> BenchResult<&[GameEntry]> {
        let chosen = self.settings.game.as_deref().map(|name| self.registry.game(name)).transpose()?;
        Ok(chosen.map_or(self.registry.games(), std::slice::from_ref))
    }

    /// What the games declare for one suite, in the registry's order. It is an error if none takes part.
    pub fn declared<I: IntoIterator>(
        &self,
        suite: impl Fn(Benchmarks) -> I,
    ) -> BenchResult<Vec<(&GameEntry, I::Item)>> {
        let games = self.games()?.iter();
        let all: Vec<_> = games
            .flat_map(|game| suite(game.game_type.benchmarks()).into_iter().map(move |item| (game, item)))
            .collect();
        if all.is_empty() { Err("no chosen game has positions for this suite".into()) } else { Ok(all) }
    }

    /// The same, for the algorithms that each game has and `--algorithm` allows.
    pub fn declared_for_algorithm<T>(
        &self,
        suite: impl Fn(Benchmarks) -> Vec<T>,
        algorithm: fn(&T) -> &'static str,
    ) -> BenchResult<Vec<(&GameEntry, T)>> {
        let mut all = self.declared(suite)?;
        all.retain(|(game, item)| game.algorithms.contains(&algorithm(item)));
        let Some(name) = &self.settings.algorithm else { return Ok(all) };
        all.retain(|(_, item)| algorithm(item) == name);
        if all.is_empty() {
            Err(format!("this suite has no positions for the algorithm {name:?}").into())
        } else {
            Ok(all)
        }
    }

    /// The openings of `boards`, as `--size` and `--rule` change them.
    pub fn openings(&self, game: &GameEntry, boards: Boards) -> Openings {
        let mut openings = Openings::new(&game.name, Boards { size: self.settings.size.or(boards.size), ..boards });
        openings.game.board.rules.extend(self.settings.rules.iter().cloned());
        openings
    }

    /// The positions of `boards`, at the size that `--size` gives.
    pub(super) fn resized(&self, game: &GameEntry, boards: Boards) -> Positions {
        Positions::new(&game.name, Boards { size: self.settings.size.or(boards.size), ..boards })
    }

    /// Has every engine search the same `count` positions, and returns each one's searches. They take turns to go
    /// first, so that a drift in the machine's speed favours none.
    pub(super) fn search_all(
        &self,
        peers: &mut [Peer],
        positions: &Positions,
        count: u64,
        params: &Value,
    ) -> BenchResult<Vec<Vec<Timed>>> {
        let bar = progress_bar(count, "positions").with_message(positions.name.clone());
        let mut searches: Vec<Vec<Timed>> = peers.iter().map(|_| vec![]).collect();
        for index in 0..count {
            let opening = positions.nth(self.seed, index, self.registry)?;
            for turn in 0..peers.len() {
                let next = (turn + index as usize) % peers.len();
                searches[next].push(Timed::search(&mut peers[next], &opening.setup, params.clone())?);
            }
            bar.inc(1);
        }
        Ok(searches)
    }

    pub fn line(&self, text: String) -> io::Result<()> {
        (self.write)(&(text + "\n"))
    }

    pub fn heading(&self, text: &str) -> io::Result<()> {
        if self.settings.json { Ok(()) } else { self.line(format!("\n{}", console::style(text).bold())) }
    }

    pub fn figure(&self, what: &str, estimate: Estimate, unit: &str) -> io::Result<()> {
        if self.settings.json {
            return self.json_figure(what, estimate, unit, json!({}));
        }
        let show = |number| if unit == "ms" { duration(number) } else { compact(number) + unit };
        self.line(format!("  {what:<62} {}", estimate.show(show)))
    }

    /// Reports a figure as a line of JSON, with the fields of `more` added.
    pub fn json_figure(&self, what: &str, estimate: Estimate, unit: &str, more: Value) -> io::Result<()> {
        let Estimate { value, low, high } = estimate;
        let mut line = json!({"what": what, "value": value, "low": low, "high": high, "unit": unit, "seed": self.seed});
        more.as_object().into_iter().flatten().for_each(|(name, field)| line[name] = field.clone());
        self.line(line.to_string())
    }

    /// A figure that is counted, not estimated.
    pub fn tally(&self, what: &str, count: usize) -> io::Result<()> {
        self.figure(what, Estimate { value: count as f64, low: f64::NAN, high: f64::NAN }, "")
    }
}
