//! Fitting the chances that searches report to the results of their games.

use crate::model::Calibration;

/// No calibration at all counts as this many games.
const PRIOR_GAMES: f64 = 4.0;
const SLOPES: (f64, f64) = (0.25, 4.0);

/// For each search of one game: the result that it expected, and the one that its player got.
pub(super) type Forecasts = Vec<(f64, f64)>;

/// By Newton's method on the likelihood. Between two players there is no shift, so that their chances add up to 1.
pub(super) fn fit(games: &[Forecasts], players: usize) -> Calibration {
    // To weigh a game by its own length would favour the forecasts that came true quickly.
    let weight = games.len() as f64 / games.iter().map(Vec::len).sum::<usize>().max(1) as f64;
    let samples = || games.iter().flatten().map(|&(chance, result)| (chance, result, weight));
    let count = games.len().max(1) as f64;
    let mean = samples().map(|(_, result, weight)| result * weight).sum::<f64>() / count;
    let centre = if players == 2 {
        0.0
    } else {
        samples().map(|(chance, _, weight)| Calibration::log_odds(chance) * weight).sum::<f64>() / count
    };
    // Results that are tiny, or all much alike, tell more than wins and losses with the same mean would.
    let variance = samples().map(|(_, result, weight)| (result - mean) * (result - mean) * weight).sum::<f64>() / count;
    let (prior, (mut slope, mut shift)) =
        (PRIOR_GAMES * variance.max(0.01 * mean * (1.0 - mean)).max(1e-12), (1.0, 0.0));
    for _ in 0..40 {
        let calibration = Calibration { slope, shift: shift + centre * (1.0 - slope) };
        let (mut gradient, mut curvature) = ((prior * (slope - 1.0), 0.1 * prior * shift), (prior, 0.1 * prior));
        for (chance, result, weight) in samples() {
            let (input, expected) = (Calibration::log_odds(chance) - centre, calibration.apply(chance));
            let (error, bend) = (weight * (expected - result), weight * expected * (1.0 - expected));
            gradient = (gradient.0 + error * input, gradient.1 + error);
            curvature = (curvature.0 + bend * input * input, curvature.1 + bend);
        }
        slope = (slope - (0.5 * gradient.0 / curvature.0).clamp(-0.3, 0.3)).clamp(SLOPES.0, SLOPES.1);
        shift -= if players == 2 { 0.0 } else { (0.5 * gradient.1 / curvature.1).clamp(-0.3, 0.3) };
    }
    Calibration { slope, shift: shift + centre * (1.0 - slope) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Rng;

    #[test]
    fn the_fit_finds_the_line_that_made_the_results() {
        for (players, truth) in
            [(2, Calibration { slope: 1.8, shift: 0.0 }), (3, Calibration { slope: 0.6, shift: -0.5 })]
        {
            let mut rng = Rng::new(1);
            let mut forecast = || {
                let chance = 0.05 + 0.9 * rng.fraction();
                vec![(chance, f64::from(rng.fraction() < truth.apply(chance)))]
            };
            let found = fit(&Vec::from_iter((0..5000).map(|_| forecast())), players);
            assert!((found.slope - truth.slope).abs() < 0.1 && (found.shift - truth.shift).abs() < 0.1, "{found:?}");
        }
    }
}
