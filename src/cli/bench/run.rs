//! One run of a suite: its fresh positions, and the figures that it prints.

use super::Args;
use super::work::{Positions, Timed};
use crate::Registry;
use crate::cli::openings::Openings;
use crate::cli::peer::Peer;
use crate::cli::statistics::Estimate;
use crate::cli::terminal::{compact, duration, progress_bar};
use crate::engine::registry::GameEntry;
use crate::games::entry::{Benchmarks, Boards};
use serde_json::{Value, json};
use std::error::Error;
use std::io::{self, Write};

pub(super) type BenchResult<T = ()> = Result<T, Box<dyn Error>>;

pub(super) struct Run<'a> {
    pub args: &'a Args,
    pub registry: &'a Registry,
    pub seed: u64,
}

impl Run<'_> {
    pub fn count(&self, default: u32) -> u64 {
        self.args.count.unwrap_or(default).into()
    }

    pub fn time_ms(&self, default: u32) -> u32 {
        self.args.time.unwrap_or(default)
    }

    pub fn threads(&self, default: u32) -> u32 {
        self.args.threads.first().copied().unwrap_or(default)
    }

    /// The game that `--game` names, or all.
    pub fn games(&self) -> BenchResult<&[GameEntry]> {
        let chosen = self.args.game.as_deref().map(|name| self.registry.game(name)).transpose()?;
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
        let Some(name) = &self.args.algorithm else { return Ok(all) };
        all.retain(|(_, item)| algorithm(item) == name);
        if all.is_empty() {
            Err(format!("this suite has no positions for the algorithm {name:?}").into())
        } else {
            Ok(all)
        }
    }

    /// The openings of `boards`, as `--size` and `--rule` change them.
    pub fn openings(&self, game: &GameEntry, boards: Boards) -> Openings {
        let mut openings = Openings::new(&game.name, Boards { size: self.args.size.or(boards.size), ..boards });
        openings.game.board.rules.extend(self.args.rules.iter().cloned());
        openings
    }

    /// The positions of `boards`, at the size that `--size` gives.
    pub fn resized(&self, game: &GameEntry, boards: Boards) -> Positions {
        Positions::new(&game.name, Boards { size: self.args.size.or(boards.size), ..boards })
    }

    /// Has every engine search the same `count` positions, and returns each one's searches. They take turns to go
    /// first, so that a drift in the machine's speed favours none.
    pub fn search_all(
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

    pub fn heading(&self, text: &str) -> io::Result<()> {
        if self.args.json { Ok(()) } else { writeln!(io::stdout(), "\n{}", console::style(text).bold()) }
    }

    pub fn figure(&self, what: &str, estimate: Estimate, unit: &str) -> io::Result<()> {
        if self.args.json {
            return self.json_figure(what, estimate, unit, json!({}));
        }
        let show = |number| if unit == "ms" { duration(number) } else { compact(number) + unit };
        writeln!(io::stdout(), "  {what:<62} {}", estimate.show(show))
    }

    /// Prints a figure as a line of JSON, with the fields of `more` added.
    pub fn json_figure(&self, what: &str, estimate: Estimate, unit: &str, more: Value) -> io::Result<()> {
        let Estimate { value, low, high } = estimate;
        let mut line = json!({"what": what, "value": value, "low": low, "high": high, "unit": unit, "seed": self.seed});
        more.as_object().into_iter().flatten().for_each(|(name, field)| line[name] = field.clone());
        writeln!(io::stdout(), "{line}")
    }

    /// A figure that is counted, not estimated.
    pub fn tally(&self, what: &str, count: usize) -> io::Result<()> {
        self.figure(what, Estimate { value: count as f64, low: f64::NAN, high: f64::NAN }, "")
    }
}
