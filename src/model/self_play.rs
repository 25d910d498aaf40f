//! Games in which the model plays itself, looking one move ahead, and the samples that they give.
//!
//! The host's moves are what learning costs. So only the moves that the policy suggests are tried, and every position
//! of a game becomes a sample, with a target by TD(λ) (Sutton, 1988).

use super::{Apply, Features, Model, Position, Scratch, Values};
use crate::games::Rng;
use std::sync::Arc;

/// The games that go on side by side.
const GAMES: usize = 24;
/// The most moves that are tried in a position. One of them is drawn at random.
const TRIED: usize = 7;
/// The weight of the rest of the game in a target, beside the next position's value.
const TRACE: f32 = 0.8;
/// The share of moves that are made at random, so that the model knows the positions that a search passes through.
const BLUNDERS: f32 = 0.05;
/// The temperatures of the choice of a move and of the policy's target, as parts of the usual gap between the best
/// move and the mean one.
const TEMPERATURES: (f32, f32) = (0.15, 0.4);
/// Draws teach nothing. If all games are drawn, so much is added to the blunders and to the first temperature.
const WILDNESS: (f32, f32) = (0.2, 0.3);
/// In a draw, so much of the first model's opinion of the end is added, so that a lead in pieces is still worth having.
const TIE_BREAK: f32 = 0.5;
/// What is left of the trace at a move that was not the best.
const TRACE_AFTER_EXPLORING: f32 = 0.7;
/// A few games start with random moves for up to this part of their length.
const LONGEST_OPENING: f32 = 0.5;
/// A game is given up after so many moves, and its last value stands for the result.
const MAX_MOVES: usize = 2000;

pub(crate) struct Sample {
    pub(super) features: Features,
    pub(super) banked: Values,
    pub(super) target: Values,
    /// The moves that were tried, and the share that each should get.
    pub(super) policy: Vec<(u16, f32)>,
    /// The name of the move that was made, and the cells that it changed.
    pub(super) played: Option<(u32, Vec<u16>)>,
}

impl Sample {
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.features.bytes() + 8 * self.policy.len() + 64
    }
}

struct Game<P> {
    at: P,
    /// Each with the value of the move that was made. Until the game ends, a target is the value of the best move.
    samples: Vec<(Sample, Values)>,
    bytes: usize,
    /// The random moves that it still starts with.
    opening: usize,
}

pub(crate) struct SelfPlay<P> {
    starts: Vec<P>,
    /// The model from random games, which judges draws.
    first: Arc<Model>,
    games: Vec<Game<P>>,
    /// Running means: the moves of a game, the gap between the best move and the mean one, and the share of draws.
    length: f32,
    gap: f32,
    draws: f32,
    rng: Rng,
    scratch: Scratch,
}

/// The moves to try: those that the policy ranks highest with Gumbel noise of this size, which is a draw without
/// replacement. `scratch` then holds the position.
fn candidates(model: &Model, position: &impl Position, noise: f32, rng: &mut Rng, scratch: &mut Scratch) -> Vec<usize> {
    model.outputs(position, scratch);
    let count = position.move_count();
    if position.mover().is_none() {
        return vec![position.draw(rng.fraction())];
    }
    if count <= TRIED {
        return (0..count).collect();
    }
    let mut gumbel = || -libm::logf(-libm::logf((rng.fraction() as f32).clamp(1e-9, 0.999_999)));
    let mut ranked: Vec<_> =
        model.policy(scratch).iter().map(|log_odds| log_odds + noise * gumbel()).zip(0..).collect();
    ranked.sort_unstable_by(|one: &(f32, usize), other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
    let wild = (ranked.len() >= TRIED).then(|| ranked[TRIED - 1 + rng.below(ranked.len() + 1 - TRIED)].1);
    ranked.iter().take(TRIED - 1).map(|&(_, index)| index).chain(wild).collect()
}

/// For each position, the one after the move that its model likes best, or after a throw of the dice.
pub(crate) fn greedy_moves<P: Position, E>(
    turns: &mut [(&P, &Model, &mut Rng)],
    apply: Apply<P, E>,
) -> Result<Vec<P>, E> {
    let mut scratch = Scratch::default();
    let tried: Vec<_> = turns
        .iter_mut()
        .map(|(position, model, rng)| candidates(model, *position, 0.5, &mut Rng::new(rng.bits()), &mut scratch))
        .collect();
    let jobs = turns.iter().zip(&tried).flat_map(|(turn, tried)| tried.iter().map(|&index| (turn.0, index)));
    let mut children = apply(&Vec::from_iter(jobs))?.into_iter();
    let best_of = |((position, model, _), tried): (&(&P, &Model, _), &Vec<usize>)| {
        let mover = position.mover().map_or(0, |player| player.index());
        let valued =
            children.by_ref().take(tried.len()).map(|child| (model.values(&child, &mut scratch)[mover], child));
        valued.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, child)| child)
    };
    Ok(turns.iter().zip(&tried).filter_map(best_of).collect())
}

/// Softmax.
pub(super) fn shares(merits: &[f32], temperature: f32) -> Vec<f32> {
    let top = merits.iter().copied().fold(f32::MIN, f32::max);
    let weights: Vec<_> = merits.iter().map(|merit| libm::expf(((merit - top) / temperature).max(-30.0))).collect();
    let total: f32 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}

impl<P: Position + Clone> SelfPlay<P> {
    /// `length` is that of a random game.
    pub fn new(starts: Vec<P>, first: Arc<Model>, length: usize, seed: u64) -> Self {
        Self {
            starts,
            first,
            games: vec![],
            length: length as f32,
            gap: 0.3,
            draws: 0.0,
            rng: Rng::new(seed),
            scratch: Scratch::default(),
        }
    }

    /// Makes a move in every game, and gives the samples of those that have ended.
    pub fn step<E>(&mut self, model: &Model, apply: Apply<P, E>) -> Result<Vec<Sample>, E> {
        // Games that start one after another also end so.
        if self.games.len() < GAMES {
            let opening =
                (self.rng.fraction().powi(3) as f32 * LONGEST_OPENING * self.length) as usize + self.rng.below(3);
            self.games.push(Game {
                at: self.starts[self.rng.below(self.starts.len())].clone(),
                samples: vec![],
                bytes: 0,
                opening,
            });
        }
        let (mut games, mut turns) = (std::mem::take(&mut self.games), vec![]);
        for game in &games {
            turns.push(match game.opening {
                0 => (
                    candidates(model, &game.at, 1.0, &mut self.rng, &mut self.scratch),
                    Some(self.scratch.features.clone()),
                ),
                _ => (vec![game.at.draw(self.rng.fraction())], None),
            });
        }
        let jobs = games.iter().zip(&turns).flat_map(|(game, (tried, _))| tried.iter().map(|&index| (&game.at, index)));
        let mut children = match apply(&Vec::from_iter(jobs)) {
            Ok(children) => children.into_iter(),
            Err(error) => {
                self.games = games;
                return Err(error);
            }
        };
        for (game, (tried, features)) in games.iter_mut().zip(turns) {
            let mut children = Vec::from_iter(children.by_ref().take(tried.len()));
            let chosen = features.map_or(0, |features| self.choose(model, game, features, &tried, &children));
            (game.at, game.opening) = (children.swap_remove(chosen), game.opening.saturating_sub(1));
        }
        let is_ended =
            |game: &mut Game<P>| game.at.move_count() == 0 || game.samples.len() >= MAX_MOVES || game.bytes > 1 << 20;
        let samples = games.extract_if(.., is_ended).flat_map(|game| self.finish(model, game)).collect();
        self.games = games;
        Ok(samples)
    }

    /// Notes the game's position, and gives the place among `children` of the one to go on with.
    fn choose(
        &mut self,
        model: &Model,
        game: &mut Game<P>,
        features: Features,
        tried: &[usize],
        children: &[P],
    ) -> usize {
        let values: Vec<_> = children.iter().map(|child| model.values(child, &mut self.scratch)).collect();
        let mover = game.at.mover().map_or(0, |player| player.index());
        let merits: Vec<_> = values.iter().map(|values| model.link.merit(values[mover])).collect();
        let best = (0..merits.len()).max_by(|&one, &other| merits[one].total_cmp(&merits[other])).unwrap_or(0);
        let (mut chosen, mut policy) = (best, vec![]);
        if children.len() > 1 {
            let gap = merits[best] - merits.iter().sum::<f32>() / merits.len() as f32;
            self.gap = (self.gap + 0.002 * (gap.min(3.0 * self.gap) - self.gap)).max(1e-3);
            policy = tried.iter().map(|&index| index as u16).zip(shares(&merits, TEMPERATURES.1 * self.gap)).collect();
            let mut fraction = self.rng.fraction() as f32;
            let reaches = |share: &f32| {
                fraction -= share;
                fraction < 0.0
            };
            chosen = shares(&merits, (TEMPERATURES.0 + WILDNESS.1 * self.draws) * self.gap)
                .iter()
                .position(reaches)
                .unwrap_or(best);
            if (self.rng.fraction() as f32) < BLUNDERS + WILDNESS.0 * self.draws {
                chosen = self.rng.below(children.len());
            }
        }
        let played =
            features.moves.get(tried[chosen]).zip(model.network.as_ref()).filter(|_| !features.cells.is_empty());
        let played = played.map(|(&name, network)| {
            model.layout.read(&children[chosen], false, &mut self.scratch.features);
            (name, network.geometry.changes(&features, &self.scratch.features))
        });
        let sample = Sample { banked: model.link.banked(&game.at), features, target: values[best], policy, played };
        game.bytes += sample.bytes();
        game.samples.push((sample, values[chosen]));
        chosen
    }

    /// A target is the best move's value, plus a part of what the move that was made turned out to be worth beyond
    /// its own. So a move that was made to explore does not count against the position before it.
    fn finish(
        &mut self,
        model: &Model,
        Game { mut samples, at, .. }: Game<P>,
    ) -> impl Iterator<Item = Sample> + use<P> {
        self.length += 0.02 * (samples.len() as f32 - self.length);
        let mut later = None;
        self.draws *= 0.99;
        let players = model.layout.players;
        if let Some(result) = at.result().filter(|result| model.link.is_draw(&result[..players])) {
            self.draws += 0.01;
            let sum = self.first.link.values(self.first.outputs(&at, &mut self.scratch), self.first.link.banked(&at));
            let mean = sum[..players].iter().sum::<f32>() / players as f32;
            later = Some(std::array::from_fn(|player| result[player] + TIE_BREAK * (sum[player] - mean)));
        }
        for (Sample { target, .. }, made) in samples.iter_mut().rev() {
            let found: Values = later.unwrap_or(*made);
            let trace = TRACE * if *target == *made { 1.0 } else { TRACE_AFTER_EXPLORING };
            *target = std::array::from_fn(|player| {
                model.link.bounded(target[player] + trace * (found[player] - made[player]))
            });
            later = Some(*target);
        }
        samples.into_iter().map(|(sample, _)| sample)
    }
}
