//! One run of a suite: its fresh positions, and the figures that it prints.

use super::Args;
use super::work::{Positions, Timed};
use crate::Registry;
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
        self.args.threads.unwrap_or(default)
    }

    /// What the games declare for one suite, in the registry's order. It is an error if none takes part.
    pub fn declared<I: IntoIterator>(
        &self,
        suite: impl Fn(Benchmarks) -> I,
    ) -> BenchResult<Vec<(&GameEntry, I::Item)>> {
        let games = self.registry.games().iter();
        let all: Vec<_> = games
            .flat_map(|game| suite(game.game_type.benchmarks()).into_iter().map(move |item| (game, item)))
            .collect();
        if all.is_empty() { Err("no game of this program has positions for this suite".into()) } else { Ok(all) }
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
        let Estimate { value, low, high } = estimate;
        let show = |number| if unit == "ms" { duration(number) } else { compact(number) + unit };
        let line = match self.args.json {
            true => json!({"what": what, "value": value, "low": low, "high": high, "unit": unit, "seed": self.seed})
                .to_string(),
            false => format!("  {what:<62} {}", estimate.show(show)),
        };
        writeln!(io::stdout(), "{line}")
    }

    /// A figure that is counted, not estimated.
    pub fn tally(&self, what: &str, count: usize) -> io::Result<()> {
        self.figure(what, Estimate { value: count as f64, low: f64::NAN, high: f64::NAN }, "")
    }
}
