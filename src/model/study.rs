//! The random games that a game's first model comes from.

use super::evidence::Agreement;
use super::fit::Fit;
use super::random_games::{RandomGame, RandomGames};
use super::{Apply, Model, Position};
use crate::games::Rng;

/// In a drawish game, so many moves are tried for one that changes a count or a score, such as a capture.
const TRIES: usize = 4;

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
        let layout = self.fit.as_ref().filter(|fit| fit.is_drawish).map(|fit| &fit.model.layout);
        let is_eventful = |before: &P, after: &P| layout.is_some_and(|it| it.counts(before) != it.counts(after));
        let tries = if layout.is_some() { TRIES } else { 1 };
        for game in self.games.step(tries, &is_eventful, &mut self.rng, apply)? {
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

    /// Whether so many random games are drawn that playouts say little.
    pub fn is_drawish(&self) -> bool {
        self.fit.as_ref().is_some_and(|fit| fit.is_drawish)
    }

    /// How well the ends of games follow from what can be counted there, and from the host's estimate.
    pub fn agreements(&self) -> (Agreement, Agreement) {
        self.fit.as_ref().map(|fit| (fit.by_counts, fit.by_estimate)).unwrap_or_default()
    }
}
