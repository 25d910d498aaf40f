//! A hosted game's figures as clients see them.

use super::Results;
use super::choice::{Choice, Measure};
use super::game::Hosted;
use crate::games::{Bounds, Player, PlayerValues, Value};
use crate::search::{Outcome, Sample, Score, Searchable, add_up_to_1, rounded};

impl Hosted {
    /// As [`Searchable::score`].
    pub fn reported_score(
        &self,
        bounds: Bounds<i16>,
        known: Option<(Results, Player)>,
        margin: f64,
        chance: f64,
    ) -> Score {
        let (Bounds { lower, upper }, ranking) = (bounds.map(Value::from), self.ranking(bounds));
        // Between two players, a level result may be a draw, a win for both or a loss for both.
        let is_sure = |outcome: &Outcome| *outcome != Outcome::Draw || !self.is_duel() || ranking.is_solved();
        let outcome = Outcome::between(lower, upper).filter(|outcome| is_sure(outcome) && !self.is_for_points);
        let score = match (known, outcome) {
            (_, Some(outcome)) if lower >= self.scale.whole || upper <= -self.scale.whole || ranking.is_solved() => {
                Score::proven(outcome, 2.0 * outcome.points() - 1.0, true)
            }
            // With a third player, an outcome must hold whatever the others do.
            (Some((results, player)), _) => {
                results.score(player, results.outcome(player).filter(|_| self.is_duel()).or(outcome))
            }
            (None, _) => {
                let chance = chance.clamp(0.5 + 0.5 * f64::from(ranking.lower), 0.5 + 0.5 * f64::from(ranking.upper));
                Score::estimate(2.0 * chance - 1.0, chance).with_outcome(outcome)
            }
        };
        let known_margin = known.and_then(|(results, player)| results.exact_margin(player));
        if self.is_scored { self.in_points(score, Bounds { lower, upper }, known_margin, margin) } else { score }
    }

    /// Puts in a score the margin in points: what is proven of it, or else `estimate`.
    fn in_points(&self, score: Score, bounds: Bounds, known: Option<f64>, estimate: f64) -> Score {
        // With a third player, the bounds leave out that a win alone is better than one that is shared.
        let has_range = self.players <= 2 && bounds.lower.signum() == bounds.upper.signum();
        let range = self.scale.margins(bounds.lower).zip(self.scale.margins(bounds.upper)).filter(|_| has_range);
        let (least, most) = range.map_or((f64::MIN, f64::MAX), |(lower, upper)| (lower.lower, upper.upper));
        let proven = known.or((least == most).then_some(least));
        score.with_margin(proven.unwrap_or(estimate.clamp(least, most)), proven.is_some())
    }

    /// As [`Searchable::with_expected`]. The others' results get the same doubt and calibration as the player's.
    pub fn for_all(&self, score: Score, player: Player, sample: Sample<Results>) -> Score {
        let (Sample { values, .. }, guide) = (sample, self.guide());
        let mut results = Vec::from_iter(values.each[..self.players].iter().map(|&result| f64::from(result)));
        if self.is_for_points {
            results.iter_mut().for_each(|points| *points = rounded(*points, 2));
            results[player.index()] = score.margin;
            return score.with_expected(&results);
        }
        let takes_all = score.win_probability == 1.0 || (self.is_duel() && score.win_probability == 0.0);
        // A model values each player apart, so its values add up only roughly.
        let is_shared = add_up_to_1(&results)
            || (!values.is_known() && (takes_all || guide.is_some_and(|it| it.model.link.shares_1(self.players))));
        if !values.is_known() {
            let estimate = |each| f64::from(sample.result(Player(each as u8), self.par_of(Player(each as u8))));
            let calibrated = |result| guide.map_or(result, |guide| guide.calibration.apply(result));
            results = (0..self.players).map(estimate).map(calibrated).collect();
        }
        results[player.index()] = score.win_probability;
        let score = if is_shared { score.dividing_rest(player, &results) } else { score.with_expected(&results) };
        if self.is_scored { score } else { values.with_lead_in_results(score, player) }
    }

    /// As [`Searchable::par`], for any player.
    pub fn par_of(&self, player: Player) -> f32 {
        let (least, most) = self.spread.lock().range_of(player);
        let par = Results::par(self.players).each[0];
        if self.is_for_points { par } else { par.clamp(least, most) }
    }

    /// The name of what has valued an algorithm's leaves.
    pub fn evaluator_for(&self, algorithm: &str) -> &'static str {
        let (Choice { starts_with_minimax, measure, .. }, reach) = (self.choice(), *self.experience.reach.lock());
        match (measure, *starts_with_minimax && algorithm == "minimax") {
            (Measure::Estimate | Measure::Model(_), false) if !reach.is_given_up() && self.guesses_share() < 1.0 => {
                "blend"
            }
            (Measure::Estimate, _) => "estimate",
            (Measure::Model(_), _) => "model",
            _ if !reach.is_given_up() => "playouts",
            (_, false) if self.is_scored => "scores",
            _ => "none",
        }
    }
}
