//! Fitting a weighted sum to random games, one after another, and gathering the evidence for it.

use super::evidence::{Agreement, Correlations};
use super::linear::Episode;
use super::random_games::{LAST_POSITIONS, RandomGame};
use super::{Features, Linear, MAX_PLAYERS, Model, Position, Values};
use crate::games::Rng;
use std::collections::VecDeque;

/// The most that it keeps of past games.
pub(crate) const EPISODE_BYTES: usize = 1 << 20;
/// How many past games are gone over again with each new one.
const REHEARSALS: usize = 6;
/// The size of the first steps, and the games after which that has shrunk by √2.
const RATE: (f32, f32) = (0.5, 10.0);
/// The running mean of the weights follows about the latest of so many parts of the games.
const RECENCY: f32 = 4.0;
/// A number of the state counts only as far as its significance is above this (Breiman's garrotte). A chance weight on
/// one that grows, such as a count of quiet moves, would outweigh all else.
const LEAST_SIGNIFICANCE: f32 = 4.0;
/// Fewer games than this give no forecast.
const FIRST_FORECAST: usize = 4;
/// A game is drawish if more than this part of its first random games are drawn.
const DRAWISH: f32 = 0.6;
/// There, a piece starts with this weight, in log-odds.
const PIECE_WEIGHT: f32 = 0.6;

pub(super) struct Fit {
    pub model: Model,
    /// The weights that take the steps. The model has their running mean, which is less noisy.
    latest: Linear,
    episodes: VecDeque<Episode>,
    bytes: usize,
    count: usize,
    pub is_drawish: bool,
    /// Each player's mean result.
    usual: Values,
    /// For each number, whether it has changed during a game other than with the turn. If not, it may announce the winner.
    is_telling: Vec<bool>,
    /// Of the numbers at the ends of games, and of their means over whole games.
    correlations: [Correlations; 2],
    pub by_counts: Agreement,
    pub by_estimate: Agreement,
}

impl Fit {
    /// As [`Model::new`].
    pub fn new<P: Position>(games: &[RandomGame<P>], players: usize, wants_board: bool) -> Self {
        let mut model = Model::new(games, players, wants_board);
        let results = Vec::from_iter(games.iter().filter_map(RandomGame::result));
        // A few games say little of which seat is favoured.
        let mean = results.iter().flat_map(|each| &each[..players]).sum::<f32>() / (players * results.len()) as f32;
        let draws = results.iter().filter(|each| model.link.is_draw(&each[..players])).count();
        let is_drawish = draws as f32 > DRAWISH * results.len() as f32;
        if is_drawish {
            presume_captures_good(&mut model, games);
        }
        Self {
            latest: model.linear.clone(),
            episodes: VecDeque::new(),
            bytes: 0,
            count: 0,
            is_drawish,
            usual: [mean; MAX_PLAYERS],
            is_telling: vec![false; model.layout.scales.len()],
            correlations: Default::default(),
            by_counts: Agreement::default(),
            by_estimate: Agreement::default(),
            model,
        }
    }

    pub fn add<P: Position>(&mut self, game: &RandomGame<P>, rng: &mut Rng) {
        let Some(episode) = Episode::new(game, &self.model) else { return };
        self.weigh_evidence(game, &episode);
        self.count += 1;
        self.bytes += episode.bytes();
        self.episodes.push_back(episode);
        let Model { layout, link, linear, .. } = &mut self.model;
        let rate = RATE.0 / (1.0 + self.count as f32 / RATE.1).sqrt();
        for turn in 0..=REHEARSALS {
            let index = if turn == 0 { self.episodes.len() - 1 } else { rng.below(self.episodes.len()) };
            self.latest.rehearse(layout, link, &self.episodes[index], rate);
        }
        let mut target = self.latest.clone();
        for slot in layout.own_numbers().filter(|&slot| self.is_telling[slot]) {
            let significance = self.correlations.iter().map(|each| each.significance(slot)).fold(1e-6, f32::max);
            let part = (1.0 - LEAST_SIGNIFICANCE / significance).max(0.0);
            target.weights[1 + slot] = target.weights[1 + slot].map(|weight| part * weight);
        }
        linear.approach(&target, RECENCY / (RECENCY + self.count as f32 - 1.0));
        while self.bytes > EPISODE_BYTES {
            self.bytes -= self.episodes.pop_front().map_or(self.bytes, |episode| episode.bytes());
        }
    }

    /// Each game is forecast before it is learned from.
    fn weigh_evidence<P: Position>(&mut self, game: &RandomGame<P>, episode: &Episode) {
        let (layout, players) = (&self.model.layout, self.model.layout.players);
        let surprise: Values = std::array::from_fn(|player| episode.result[player] - self.usual[player]);
        let last = &game.positions[game.positions.len().saturating_sub(LAST_POSITIONS)..];
        let estimates = Vec::from_iter(last.iter().filter_map(Position::estimate));
        if !estimates.is_empty() {
            let mean = |player: usize| estimates.iter().map(|each| each[player]).sum::<f32>() / estimates.len() as f32;
            self.by_estimate.add(&Vec::from_iter((0..players).map(|at| mean(at) - self.usual[at])), &surprise);
        }

        let (positions, mut firsts) = (Vec::from_iter(episode.features()), [None; MAX_PLAYERS + 1]);
        for &position in &positions {
            let first: &Features = firsts[usize::from(position.mover)].get_or_insert(position);
            let changes = first.numbers.iter().zip(&position.numbers).map(|(one, other)| one != other);
            self.is_telling.iter_mut().zip(changes).for_each(|(is_telling, changes)| *is_telling |= changes);
        }
        let mean_of = |positions: &[&Features]| {
            let mean =
                |slot: usize| positions.iter().map(|each| each.numbers[slot]).sum::<f32>() / positions.len() as f32;
            Vec::from_iter(layout.scales.iter().enumerate().map(|(slot, scale)| (mean(slot) - scale.0) * scale.1))
        };
        let mut end = Features::default();
        layout.read(&game.end, false, &mut end);
        // The mean of the last two positions cancels whose turn it is.
        let at_end = mean_of(&[positions.last().copied().unwrap_or(&end), &end]);
        if self.count >= FIRST_FORECAST {
            let telling = at_end.iter().copied().enumerate().filter(|&(slot, _)| self.is_telling[slot]);
            self.by_counts.add(&self.correlations[0].forecast(telling)[..players], &surprise);
        }
        self.correlations[0].add(&at_end, &episode.result);
        self.correlations[1].add(&mean_of(&positions), &episode.result);
        self.usual.iter_mut().zip(surprise).for_each(|(usual, by)| *usual += by / (self.count as f32 + 17.0));
    }
}

/// Draws teach nothing, so the weights start from a guess: what a player's moves do to a count is good for that player.
fn presume_captures_good<P: Position>(Model { layout, linear, .. }: &mut Model, games: &[RandomGame<P>]) {
    let (players, slots) = (layout.players, layout.count_slots());
    let (mut gains, mut totals) = (vec![[0.0; MAX_PLAYERS]; slots.len()], vec![1.0; slots.len()]);
    for game in games {
        let counts = Vec::from_iter(game.positions.iter().map(|position| layout.counts(position)));
        for (position, pair) in game.positions.iter().zip(counts.windows(2)) {
            let Some(mover) = position.mover() else { continue };
            for (index, (before, after)) in pair[0].iter().zip(&pair[1]).enumerate() {
                gains[index][mover.index()] += after - before;
                totals[index] += (after - before).abs();
            }
        }
    }
    for ((slot, gains), total) in slots.into_iter().zip(gains).zip(totals) {
        let mean = gains.iter().sum::<f32>() / players as f32;
        for (weight, gain) in linear.weights[1 + slot].iter_mut().zip(gains).take(players) {
            let lean = 2.0 * (gain - mean) / total;
            *weight = PIECE_WEIGHT * lean / layout.scales[slot].1;
        }
    }
}
