//! Evidence from random games of whether a way to judge positions is any good.

use super::{MAX_PLAYERS, Values};

/// How often a forecast lies on the same side of the usual result as what then happened, weighted by both distances.
#[derive(Clone, Copy, Default)]
pub(crate) struct Agreement {
    sum: f32,
    weights: f32,
    squares: f32,
}

impl Agreement {
    /// Both are distances from each player's usual result.
    pub(super) fn add(&mut self, forecast: &[f32], surprise: &Values) {
        let products = || forecast.iter().zip(surprise).map(|(guess, found)| guess * found);
        let weight = products().map(f32::abs).sum::<f32>();
        self.sum += products().sum::<f32>();
        self.weights += weight;
        self.squares += weight * weight;
    }

    /// How many games of equal weight its evidence is worth.
    pub fn games(self) -> f32 {
        if self.squares > 0.0 { self.weights * self.weights / self.squares } else { 0.0 }
    }

    /// The level plus so many of its standard errors.
    pub fn bound(self, errors: f32) -> f32 {
        self.level() + errors / self.games().max(1.0).sqrt()
    }

    /// From -1 to 1, and nearer 0 while there are few games.
    pub fn level(self) -> f32 {
        if self.squares > 0.0 { self.sum / self.weights * self.games() / (self.games() + 1.0) } else { 0.0 }
    }
}

/// How each of a game's numbers goes with each player's result.
#[derive(Default)]
pub(super) struct Correlations {
    games: f32,
    result_means: Values,
    result_squares: Values,
    numbers: Vec<Moments>,
}

/// The sums are of distances from the means (Welford, 1962).
#[derive(Clone, Copy, Default)]
struct Moments {
    mean: f32,
    squares: f32,
    products: Values,
}

impl Correlations {
    pub fn add(&mut self, numbers: &[f32], result: &Values) {
        self.games += 1.0;
        self.numbers.resize(numbers.len(), Moments::default());
        let keep = (self.games - 1.0) / self.games;
        let surprise: Values = std::array::from_fn(|player| result[player] - self.result_means[player]);
        for (player, surprise) in surprise.iter().enumerate() {
            self.result_means[player] += surprise / self.games;
            self.result_squares[player] += keep * surprise * surprise;
        }
        for (moments, number) in self.numbers.iter_mut().zip(numbers) {
            let distance = number - moments.mean;
            moments.mean += distance / self.games;
            moments.squares += keep * distance * distance;
            moments.products.iter_mut().zip(surprise).for_each(|(sum, surprise)| *sum += keep * distance * surprise);
        }
    }

    fn correlation(&self, slot: usize, player: usize) -> f32 {
        let Moments { squares, products, .. } = self.numbers[slot];
        if squares > 1e-6 && self.result_squares[player] > 0.0 {
            products[player] / (squares * self.result_squares[player]).sqrt()
        } else {
            0.0
        }
    }

    /// The square of a number's closest correlation with a result, in standard errors.
    pub fn significance(&self, slot: usize) -> f32 {
        let correlations = (0..MAX_PLAYERS).map(|player| self.correlation(slot, player));
        correlations.map(|each| each * each * self.games).fold(0.0, f32::max)
    }

    /// Which way each result will lie from its mean. The few numbers that go with it most closely outvote the rest.
    pub fn forecast(&self, numbers: impl Iterator<Item = (usize, f32)>) -> Values {
        let (mut sums, mut weights) = ([0.0; MAX_PLAYERS], [1e-6; MAX_PLAYERS]);
        for (slot, number) in numbers {
            let Moments { mean, squares, .. } = self.numbers[slot];
            let distance = ((number - mean) / (squares.max(1e-6) / self.games).sqrt()).clamp(-2.0, 2.0);
            for player in 0..MAX_PLAYERS {
                let correlation = self.correlation(slot, player);
                let weight = correlation * correlation * correlation * correlation * correlation;
                sums[player] += weight * distance;
                weights[player] += weight.abs();
            }
        }
        std::array::from_fn(|player| sums[player] / weights[player])
    }
}
