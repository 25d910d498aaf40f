//! How a model's outputs become results, so that learning does not depend on their scale.

use super::{MAX_PLAYERS, Position, RandomGame, Values};
use serde::{Deserialize, Serialize};

/// Results follow the scores if a line leaves less than this of their variance.
const LINE_RESIDUE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    /// An output of 0 gives `base`, and 1 gives `unit` more: as log-odds, or with `per_point` as a result.
    base: f32,
    unit: f32,
    /// Where a result is a player's own score in other units: what a point is worth. Only what is to come is then learned.
    per_point: Option<f32>,
    /// How far results usually lie from their mean.
    pub deviation: f32,
    /// As [`Position::is_for_points`].
    #[serde(default)]
    pub is_for_points: bool,
}

impl Link {
    pub(super) fn survey<P: Position>(games: &[RandomGame<P>], players: usize) -> Self {
        let each_of = |game: &RandomGame<P>| {
            let (results, scores) = (game.result()?, game.end.scores().map(<[f64]>::to_vec));
            Some((0..players).map(move |at| (f64::from(results[at]), scores.as_ref().map_or(0.0, |all| all[at]))))
        };
        let pairs: Vec<(f64, f64)> = games.iter().filter_map(each_of).flatten().collect();
        let mean_of = |term: &dyn Fn(f64, f64) -> f64| {
            pairs.iter().map(|pair| term(pair.0, pair.1)).sum::<f64>() / pairs.len().max(1) as f64
        };
        let (mean, score) = (mean_of(&|result, _| result), mean_of(&|_, score| score));
        let variance = mean_of(&|result, _| (result - mean) * (result - mean));
        let covariance = mean_of(&|result, points| (result - mean) * (points - score));
        let slope = covariance / mean_of(&|_, points| (points - score) * (points - score));
        let has_degrees = pairs.iter().any(|pair| (pair.0 * players as f64 * 60.0 + 0.001).fract() > 0.002);
        let is_for_points = games.iter().any(|game| game.end.is_for_points());
        if is_for_points || (players != 2 && has_degrees && slope * covariance > (1.0 - LINE_RESIDUE) * variance) {
            let deviation = Some(variance.sqrt() as f32).filter(|&deviation| deviation > 0.0).unwrap_or(1.0);
            let slope = if slope.is_finite() { slope } else { 0.0 };
            let (base, per_point) = ((mean - slope * score) as f32, Some(slope as f32));
            return Self { base, unit: deviation, per_point, deviation, is_for_points };
        }
        // Games that were all drawn, or all lost, can still be won.
        let (mean, deviation) =
            if has_degrees && variance > 0.0 { (mean, variance.sqrt()) } else { (mean.clamp(0.05, 0.95), 0.5) };
        let unit = (deviation / (mean * (1.0 - mean))).min(1.0) as f32;
        Self {
            base: libm::log(mean / (1.0 - mean)) as f32,
            unit,
            per_point: None,
            deviation: deviation as f32,
            is_for_points,
        }
    }

    /// Whether results are just the players' points.
    pub fn follows_scores(&self) -> bool {
        self.per_point.is_some()
    }

    /// Whether the results of its random games added up to 1.
    pub fn shares_1(&self, players: usize) -> bool {
        players > 1 && !self.follows_scores() && (players as f32 / (1.0 + libm::expf(-self.base)) - 1.0).abs() < 1e-3
    }

    pub(super) fn is_sound(&self) -> bool {
        self.unit > 0.0
            && self.deviation > 0.0
            && [self.base, self.unit, self.per_point.unwrap_or(0.0)].iter().all(|each| each.is_finite())
    }

    /// The part of each result that the scores have secured.
    pub fn banked(&self, position: &impl Position) -> Values {
        let of = |player| Some(self.per_point? * *position.scores()?.get(player)? as f32);
        std::array::from_fn(|player| of(player).unwrap_or(0.0))
    }

    pub fn values(&self, outputs: Values, banked: Values) -> Values {
        self.unbounded(outputs, banked, MAX_PLAYERS).map(|value| self.bounded(value))
    }

    pub(super) fn bounded(&self, result: f32) -> f32 {
        if self.is_for_points { result } else { result.clamp(0.0, 1.0) }
    }

    /// Players who end with the same points may still have done well or badly together.
    pub(super) fn is_draw(&self, results: &[f32]) -> bool {
        !self.is_for_points && results.len() > 1 && results.iter().all(|each| *each == results[0])
    }

    /// As [`Link::values`], for so many players, but perhaps beyond 0 or 1 so that an error there still teaches.
    pub(super) fn unbounded(&self, outputs: Values, banked: Values, players: usize) -> Values {
        std::array::from_fn(|player| match (self.base + self.unit * outputs[player], self.per_point) {
            _ if player >= players => 0.0,
            (sum, Some(_)) => banked[player] + sum,
            (log_odds, None) => 1.0 / (1.0 + libm::expf(-log_odds)),
        })
    }

    /// A result in the units of the outputs, in which differences count the same near 0 and 1 as elsewhere.
    pub(super) fn merit(&self, result: f32) -> f32 {
        match self.per_point {
            Some(_) => result / self.unit,
            None => libm::logf((result + 1e-4 * self.deviation) / (1.0 - result + 1e-4 * self.deviation)) / self.unit,
        }
    }

    /// The slope of the loss by each output.
    pub(super) fn errors(&self, values: Values, targets: Values, players: usize) -> Values {
        let error = |player: usize| (0.5 * (values[player] - targets[player]) / self.deviation).clamp(-2.0, 2.0);
        std::array::from_fn(|player| if player < players { error(player) } else { 0.0 })
    }

    /// For two players: what the difference of their outputs adds to player 0's lead in `result`, near an even game.
    pub fn lead_per_output(&self) -> f32 {
        self.unit / 4.0
    }
}
