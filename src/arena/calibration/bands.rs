//! Predictions against results. The positions of one game share its result, so intervals are clustered by game.

use crate::arena::statistics::{Estimate, Sample};

const BANDS: usize = 5;

/// The predictions within one range of chances.
pub(crate) struct Band {
    /// The range, such as `0.2 to 0.4`.
    pub name: String,
    pub positions: usize,
    pub predicted: f64,
    pub scored: f64,
    /// Predicted less scored.
    pub gap: Estimate,
}

/// Sorts each game's pairs of a predicted chance and the points scored into bands. Empty bands are left out.
pub(crate) fn bands(games: &[Vec<(f64, f64)>]) -> Vec<Band> {
    let band = |number: usize| {
        let is_inside = |&&(chance, _): &&(f64, f64)| ((chance * BANDS as f64) as usize).min(BANDS - 1) == number;
        let mean = |measure: fn(&(f64, f64)) -> f64| {
            clustered_mean(games.iter().map(|game| game.iter().filter(is_inside).map(measure)))
        };
        let (gap, positions) = mean(|(chance, points)| chance - points)?;
        let scored = mean(|&(_, points)| points)?.0.value;
        let name = format!("{:.1} to {:.1}", number as f64 / BANDS as f64, (number + 1) as f64 / BANDS as f64);
        Some(Band { name, positions, predicted: scored + gap.value, scored, gap })
    };
    (0..BANDS).filter_map(band).collect()
}

/// The mean of all values and their count, or None if there are none. The interval is that of a ratio estimator, and
/// takes only the clusters to be independent.
pub(crate) fn clustered_mean(
    clusters: impl IntoIterator<Item = impl IntoIterator<Item = f64>>,
) -> Option<(Estimate, usize)> {
    let add = |(sum, count), value| (sum + value, count + 1);
    let totals = clusters.into_iter().map(|values| values.into_iter().fold((0.0, 0), add));
    let totals: Vec<(f64, usize)> = totals.filter(|&(_, count)| count > 0).collect();
    let count: usize = totals.iter().map(|total| total.1).sum();
    let mean = totals.iter().map(|total| total.0).sum::<f64>() / count as f64;
    let mean_size = count as f64 / totals.len() as f64;
    let linearised: Sample = totals.iter().map(|&(sum, size)| mean + (sum - mean * size as f64) / mean_size).collect();
    (count > 0).then(|| (linearised.mean(), count))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Rng;

    #[test]
    fn the_interval_of_a_gap_holds_the_truth_although_positions_share_their_results() {
        let (mut rng, mut held) = (Rng::new(1), 0);
        for _ in 0..1000 {
            let game = |_| vec![(0.7, f64::from(rng.fraction() < 0.5)); 1 + rng.below(30)];
            let [band] = &bands(&(0..100).map(game).collect::<Vec<_>>())[..] else { panic!("one band is used") };
            assert_eq!(band.name, "0.6 to 0.8");
            assert!((band.predicted - 0.7).abs() < 1e-9);
            held += u32::from((band.gap.low..=band.gap.high).contains(&0.2));
        }
        assert!((925..975).contains(&held), "{held}");
    }
}
