//! The first model of a game: a weighted sum that is fitted to random games as they end, and the evidence for it.

use super::evidence::{Agreement, Correlations};
use super::linear::{Episode, LAST_POSITIONS};
use super::random_games::{RandomGame, RandomGames};
use super::{Apply, Linear, MAX_PLAYERS, Model, Position, Values};
use crate::games::Rng;
use std::collections::VecDeque;

/// The most that it keeps of past games.
pub(crate) const EPISODE_BYTES: usize = 1 << 20;
/// How many past games are gone over again with each new one.
const REHEARSALS: usize = 6;
/// The size of the first steps, and the games after which that has shrunk by √2.
const RATE: (f32, f32) = (0.5, 10.0);
/// The running mean of the weights follows about the latest of so many parts of the steps.
const RECENCY: f32 = 4.0;
/// Fewer games than this give no forecast.
const FIRST_FORECAST: usize = 4;

pub(crate) struct Study<P> {
    games: RandomGames<P>,
    players: usize,
    /// How many games the survey waits for, and as [`Model::new`].
    survey: (usize, bool),
    waiting: Vec<RandomGame<P>>,
    fit: Option<Fit>,
    rng: Rng,
    /// The games that have ended or been given up, and their moves.
    pub ended: usize,
    pub moves: usize,
}

struct Fit {
    model: Model,
    /// The weights that take the steps. The model has their running mean, which is less noisy.
    latest: Linear,
    correlations: Correlations,
    episodes: VecDeque<Episode>,
    bytes: usize,
    count: usize,
    /// Each player's mean result.
    usual: Values,
    by_counts: Agreement,
    by_estimate: Agreement,
}

impl<P: Position + Clone> Study<P> {
    pub fn new(players: usize, survey_games: usize, wants_board: bool, seed: u64) -> Self {
        let (games, survey, rng) = (RandomGames::default(), (survey_games, wants_board), Rng::new(seed));
        Self { games, players, survey, waiting: vec![], fit: None, rng, ended: 0, moves: 0 }
    }

    pub fn start_game(&mut self, start: &P) {
        self.games.add(start);
    }

    pub fn games_in_progress(&self) -> usize {
        self.games.len()
    }

    /// Makes a move in every game.
    pub fn step<E>(&mut self, apply: Apply<P, E>) -> Result<(), E> {
        for game in self.games.step(&mut self.rng, apply)? {
            (self.ended, self.moves) = (self.ended + 1, self.moves + game.moves);
            self.waiting.extend(game.result().map(|_| game));
        }
        if self.fit.is_none() && self.waiting.len() >= self.survey.0 {
            self.fit = Some(Fit::new(&self.waiting, self.players, self.survey.1));
        }
        if let Some(fit) = &mut self.fit {
            self.waiting.drain(..).for_each(|game| fit.add(&game, &mut self.rng));
        }
        Ok(())
    }

    /// Whether so many games have been given up that there will be no model.
    pub fn is_hopeless(&self) -> bool {
        self.fit.is_none() && self.ended >= 4 * self.waiting.len() + 8
    }

    pub fn model(&self) -> Option<&Model> {
        self.fit.as_ref().map(|fit| &fit.model)
    }

    /// Whether the positions that it asks for are to have their boards.
    pub fn needs_boards(&self) -> bool {
        self.model().is_none_or(|model| model.layout.reads_board())
    }

    /// How well the ends of games follow from what can be counted shortly before, and from the host's estimate.
    /// Each game is forecast before it is learned from.
    pub fn agreements(&self) -> (Agreement, Agreement) {
        self.fit.as_ref().map(|fit| (fit.by_counts, fit.by_estimate)).unwrap_or_default()
    }
}

impl Fit {
    fn new<P: Position>(games: &[RandomGame<P>], players: usize, wants_board: bool) -> Self {
        let model = Model::new(games, players, wants_board);
        let mean = |player: usize| games.iter().filter_map(|game| Some(game.result()?[player])).sum::<f32>() / games.len() as f32;
        // A few games say little of which seat is favoured.
        let of_all = (0..players).map(mean).sum::<f32>() / players as f32;
        let (episodes, by_counts, by_estimate) = Default::default();
        Self { latest: model.linear.clone(), correlations: Correlations::default(), model, episodes, bytes: 0, count: 0, usual: [of_all; MAX_PLAYERS], by_counts, by_estimate }
    }

    fn add<P: Position>(&mut self, game: &RandomGame<P>, rng: &mut Rng) {
        let Some(episode) = Episode::new(game, &self.model) else { return };
        let (players, Model { layout, link, linear, .. }) = (self.model.layout.players, &mut self.model);
        let last = &game.positions[game.positions.len().saturating_sub(LAST_POSITIONS)..];
        let estimates = Vec::from_iter(last.iter().filter_map(Position::estimate));
        let surprise = std::array::from_fn(|player| episode.result[player] - self.usual[player]);
        if !estimates.is_empty() {
            let mean = |player: usize| estimates.iter().map(|each| each[player]).sum::<f32>() / estimates.len() as f32;
            self.by_estimate.add(&Vec::from_iter((0..players).map(|at| mean(at) - self.usual[at])), &surprise);
        }
        let numbers = episode.last_numbers(layout);
        if self.count >= FIRST_FORECAST {
            self.by_counts.add(&self.correlations.forecast(&numbers)[..players], &surprise);
        }
        self.correlations.add(&numbers, &episode.result);
        self.count += 1;
        let weight = 1.0 / (self.count as f32 + 16.0);
        self.usual = std::array::from_fn(|player| self.usual[player] + weight * (episode.result[player] - self.usual[player]));
        self.bytes += episode.bytes();
        self.episodes.push_back(episode);
        let rate = knob!("FLR", RATE.0) / (1.0 + self.count as f32 / RATE.1).sqrt();
        for turn in 0..=knob!("REH", REHEARSALS as f32) as usize {
            let episode = &self.episodes[if turn == 0 { self.episodes.len() - 1 } else { rng.below(self.episodes.len()) }];
            self.latest.rehearse(layout, link, episode, rate);
            linear.approach(&self.latest, knob!(RECENCY) / (knob!(RECENCY) + (self.count * (REHEARSALS + 1)) as f32));
        }
        while self.bytes > EPISODE_BYTES {
            self.bytes -= self.episodes.pop_front().map_or(self.bytes, |episode| episode.bytes());
        }
    }
}
