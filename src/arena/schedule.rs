//! Running a match: worker threads take openings in turn, and play each from every seat.

use super::entrant::Entrant;
use super::openings::{Openings, nth_seed};
use super::referee::{PlayedGame, Referee};
use super::seat::Seat;
use super::tally::Tally;
use crate::Registry;
use crate::games::entry::GameType;
use std::error::Error;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

#[derive(Clone)]
pub(crate) struct Schedule<'a> {
    pub registry: &'a Registry,
    pub game: &'a dyn GameType,
    pub openings: Openings,
    /// How many are wanted. Each opening is played out whole, so there may be a few more.
    pub games: u64,
    pub seed: u64,
    pub players: usize,
    /// How many games are played at once.
    pub workers: usize,
    pub max_moves: usize,
    /// How long past its time limit an engine may take to answer, if the user has said.
    pub timeout: Option<Duration>,
    /// Whether each game comes with its [`Ply`](super::trace::Ply)s.
    pub is_traced: bool,
}

impl Schedule<'_> {
    /// Plays the match. The last entrant takes every seat left over. `on_opening` sees each opening's games when they
    /// have been counted, and can end the match. It also sees those of an opening that was cut short, which do not count.
    pub fn run(
        &self,
        entrants: &[&Entrant],
        mut on_opening: impl FnMut(&[PlayedGame], &Tally) -> ControlFlow<()>,
    ) -> Result<Tally, Box<dyn Error>> {
        let mut tally = Tally::new(entrants.iter().map(|entrant| entrant.name.clone()));
        let (next, (sender, finished)) = (&AtomicU64::new(0), mpsc::channel());
        std::thread::scope(|scope| {
            for sender in vec![sender; self.workers.min(self.opening_count(entrants.len()) as usize)] {
                let worker =
                    move || self.play_openings(entrants, next, &sender).map_err(|cause| sender.send(Err(cause)));
                std::thread::Builder::new().name("worker".into()).spawn_scoped(scope, worker)?;
            }
            // Returning drops `finished`, which is how the workers learn that no more is wanted.
            for games in finished {
                let games = games?;
                if games.len() == self.games_per_opening(entrants.len()) {
                    tally.add_opening(&games);
                }
                if on_opening(&games, &tally).is_break() {
                    break;
                }
            }
            Ok(tally)
        })
    }

    /// An opening is played from every seat, and in a game for one by every entrant. A lone entrant plays it once.
    pub fn games_per_opening(&self, entrants: usize) -> usize {
        if self.players == 1 || entrants == 1 { entrants } else { self.players }
    }

    fn opening_count(&self, entrants: usize) -> u64 {
        self.games.div_ceil(self.games_per_opening(entrants) as u64)
    }

    /// How many games will be played.
    pub fn length(&self, entrants: usize) -> u64 {
        self.opening_count(entrants) * self.games_per_opening(entrants) as u64
    }

    fn play_openings(
        &self,
        entrants: &[&Entrant],
        next: &AtomicU64,
        finished: &Sender<Result<Vec<PlayedGame>, String>>,
    ) -> Result<(), String> {
        let (rounds, count) = (self.games_per_opening(entrants.len()), self.opening_count(entrants.len()));
        let sides = (0..rounds.max(self.players)).map(|seat| seat.min(entrants.len() - 1));
        let mut seats: Vec<_> =
            sides.map(|side| Seat::new(side, entrants[side], self.registry, self.timeout)).collect();
        for number in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&number| number < count) {
            let seed = nth_seed(self.seed, number);
            let opening = &self.openings.generate(seed, self.registry).map_err(|error| error.to_string())?;
            let Self { game: game_type, max_moves, is_traced, .. } = *self;
            let (mut games, mut outcome) = (vec![], Ok(()));
            for round in 0..rounds {
                let referee = Referee { game_type, opening, number, seed, round, max_moves, is_traced };
                match referee.play(&mut seats[..self.players]) {
                    Ok(Some(game)) => games.push(game),
                    unfinished => {
                        outcome = unfinished.map(drop);
                        break;
                    }
                }
                if self.players == 1 { seats.rotate_left(1) } else { seats.rotate_right(1) }
            }
            let is_whole = games.len() == rounds;
            if finished.send(Ok(games)).is_err() || !is_whole {
                return outcome;
            }
        }
        Ok(())
    }
}

/// How many games are played at once: `jobs`, or as many as the cores have room for with `threads` for each.
pub(crate) fn workers(jobs: Option<u16>, threads: usize) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    jobs.map_or((cores / threads).max(1), usize::from)
}
