//! The weighted sum of a position's numbers and cells. It learns from a handful of random games.

use super::plane::EDGE;
use super::{Features, Layout, Link, MAX_PLAYERS, Model, Position, RandomGame, Values};

/// How much of a step goes to a cell's own weight, and to each of those that it shares with its mirror images. Counts
/// and other numbers take a whole one, so that they explain all that they can first.
const CELL_SHARES: (f32, f32) = (0.005, 0.04);
/// The same for the scores and the estimate.
const FIGURE_SHARE: f32 = 2.0;
/// The weight of the rest of the game in a target, beside the next position's value: the λ of TD(λ).
const TRACE: f32 = 0.9;

#[derive(Clone)]
pub(crate) struct Linear {
    /// The bias, each of the numbers, and then each code of each cell.
    pub(super) weights: Vec<Values>,
    /// For each cell, where the weights of its codes start, and the same for its mirror images.
    places: Vec<(usize, Vec<usize>)>,
}

/// A finished game, with what is banked in each position.
pub(crate) struct Episode {
    steps: Vec<(Features, Values)>,
    pub result: Values,
}

impl Episode {
    pub fn new<P: Position>(game: &RandomGame<P>, model: &Model) -> Option<Self> {
        let step = |position| {
            let mut features = Features::default();
            model.layout.read(position, false, &mut features);
            (Features { tokens: vec![], ..features }, model.link.banked(position))
        };
        Some(Self { result: game.result()?, steps: game.positions.iter().map(step).collect() })
    }

    pub(super) fn features(&self) -> impl Iterator<Item = &Features> {
        self.steps.iter().map(|step| &step.0)
    }

    pub fn bytes(&self) -> usize {
        self.steps.iter().map(|(features, _)| features.bytes() + size_of::<Values>()).sum::<usize>() + 64
    }
}

fn add_scaled(sum: &mut Values, values: &Values, factor: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * factor);
}

impl Linear {
    pub(super) fn new(layout: &Layout) -> Self {
        let (mut count, mut places) = (1 + layout.scales.len(), vec![]);
        for plane in &layout.planes {
            let mut orbits = vec![vec![]; plane.cells()];
            (0..plane.cells()).for_each(|cell| orbits[plane.orbit(cell)].push(count + cell * plane.codes()));
            places.extend(
                (0..plane.cells()).map(|cell| (count + cell * plane.codes(), orbits[plane.orbit(cell)].clone())),
            );
            count += plane.cells() * plane.codes();
        }
        Self { weights: vec![[0.0; MAX_PLAYERS]; count], places }
    }

    pub(super) fn outputs(&self, layout: &Layout, features: &Features) -> Values {
        let mut sum = self.weights[0];
        for ((number, (mean, factor)), weights) in features.numbers.iter().zip(&layout.scales).zip(&self.weights[1..]) {
            add_scaled(&mut sum, weights, (number - mean) * factor);
        }
        for (&code, (place, _)) in features.cells.iter().zip(&self.places).filter(|(code, _)| **code > EDGE + 1) {
            add_scaled(&mut sum, &self.weights[place + usize::from(code)], 1.0);
        }
        sum
    }

    /// The weights of a cell's code. The commonest symbol has none.
    pub(super) fn of_cell(&self, cell: usize, code: usize) -> Values {
        self.weights[self.places[cell].0 + code]
    }

    /// Moves the outputs for these features by about `rate` times the errors, whatever the features' size.
    pub(super) fn step(&mut self, layout: &Layout, features: &Features, errors: Values, rate: f32) {
        let figures = layout.players..3 * layout.players;
        let inputs = || {
            features.numbers.iter().zip(&layout.scales).enumerate().map(|(slot, (number, (mean, factor)))| {
                ((number - mean) * factor, if figures.contains(&slot) { FIGURE_SHARE } else { 1.0 })
            })
        };
        let pieces = || features.cells.iter().zip(&self.places).filter(|(code, _)| **code > EDGE + 1);
        let (own, shared) = CELL_SHARES;
        let energy = inputs().map(|(input, share)| share * input * input).sum::<f32>()
            + pieces().count() as f32 * (own + shared);
        let size = -rate / (4.0 + energy);
        add_scaled(&mut self.weights[0], &errors, size);
        for ((input, share), weights) in inputs().zip(&mut self.weights[1..]) {
            add_scaled(weights, &errors, size * share * input);
        }
        for (&code, (place, images)) in pieces() {
            add_scaled(&mut self.weights[place + usize::from(code)], &errors, size * own);
            images
                .iter()
                .for_each(|image| add_scaled(&mut self.weights[image + usize::from(code)], &errors, size * shared));
        }
    }

    /// Fits the sum to a game's positions, from its end backwards.
    pub(super) fn rehearse(&mut self, layout: &Layout, link: &Link, episode: &Episode, rate: f32) {
        let (players, mut target) = (layout.players, episode.result);
        for (features, banked) in episode.steps.iter().rev() {
            let values = link.unbounded(self.outputs(layout, features), *banked, players);
            self.step(layout, features, link.errors(values, target, players), rate);
            target = std::array::from_fn(|player| values[player] + TRACE * (target[player] - values[player]));
        }
    }

    /// Moves each weight this part of the way to the other's.
    pub(super) fn approach(&mut self, other: &Self, part: f32) {
        for (own, other) in self.weights.iter_mut().flatten().zip(other.weights.iter().flatten()) {
            *own += part * (other - *own);
        }
    }
}
