//! A hosted game's results as the values that bounds and minimax use.
//!
//! With two players, a value is the mover's lead in `result` over the other. Whatever the results add up to, what one
//! leads by the other trails by, and whoever leads has won. With any other number it is the analysed player's outcome.
//! The lead is kept in hundredths. Where there are scores, a whole win has further levels for its margin. Within each
//! level, a nearer end is worth more.

use super::Results;
use crate::games::{Bounds, Player, Value};
use crate::search::Outcome;
use std::sync::LazyLock;

/// The margins that have a level of their own. All those between two of them share the level between.
static RUNGS: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let large = std::iter::successors(Some(100.0f64), |rung| Some((rung * 1.25).round())).take(30);
    (4..10).rev().map(|power| -f64::from(1 << power)).chain((-8..=88).map(f64::from)).chain(large).collect()
});

#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The distances to the end that a value tells apart.
    pub distances: Value,
    /// From here up, a result of 1 is certain, and with two players so is the other's 0.
    pub whole: Value,
    pub max: Value,
}

impl Scale {
    pub fn new(has_scores: bool) -> Self {
        let (distances, whole, levels) =
            if has_scores { (64, 12_800, 2 * RUNGS.len() as Value + 1) } else { (256, 25_600, 1) };
        Self { distances, whole, max: whole + levels * distances - 1 }
    }

    /// The value of a game that has just ended.
    pub fn of_ending(self, results: Results, player: Player, players: usize) -> Value {
        let own = results.each[player.index()];
        let lead = match results.outcome(player) {
            _ if players == 2 => own - results.each[player.opponent().index()],
            Some(Outcome::Win) => own,
            Some(Outcome::Loss) => own - 1.0,
            _ => 0.0,
        };
        // Rounding must not make a whole win of a result just short of 1.
        let is_whole = lead.abs() == 1.0
            && (own == 1.0 || own == 0.0)
            && (players != 2 || results.each.iter().all(|each| each.fract() == 0.0));
        let level = match results.points(player).map(|points| points * f64::from(lead)) {
            _ if lead == 0.0 => return 0,
            _ if !is_whole => ((lead.abs() * 100.0).round() as Value - 1).clamp(1, 99) * (self.whole / 100),
            None => self.whole,
            Some(margin) => {
                let below = RUNGS.partition_point(|&rung| rung < margin);
                let is_rung = RUNGS.get(below) == Some(&margin) && results.has_exact_points();
                self.whole + (2 * below as Value + Value::from(is_rung)) * self.distances
            }
        };
        (level + self.distances - 1) * lead.signum() as Value
    }

    /// The least and the most margin of a whole win or loss in a game with scores.
    pub fn margins(self, value: Value) -> Option<Bounds<f64>> {
        let level = usize::try_from(value.abs().min(self.max) - self.whole).ok()? / self.distances as usize;
        let lower = level.checked_sub(1).map_or(f64::NEG_INFINITY, |level| RUNGS[level / 2]);
        let upper = RUNGS.get(level / 2).copied().unwrap_or(f64::INFINITY);
        Some(if value > 0 { Bounds { lower, upper } } else { Bounds { lower: -upper, upper: -lower } })
    }

    /// A few playouts that all end alike are still far from a sure result, so an estimate counts for three quarters.
    pub fn of_estimate(self, lead: f64) -> Value {
        (lead * self.surest_estimate()).round() as Value
    }

    pub fn surest_estimate(self) -> f64 {
        0.75 * f64::from(self.whole)
    }

    pub fn further(self, value: Value) -> Value {
        value - (value % self.distances).signum()
    }

    pub fn lead(self, value: Value) -> f64 {
        (f64::from(value) / f64::from(self.whole)).clamp(-1.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_keep_the_order_of_margins_and_give_them_back() {
        let (scale, mut last) = (Scale::new(true), 0);
        for margin in [-1e9, -512.0, -8.5, -1.0, 0.0, 0.5, 1.0, 88.0, 89.0, 100.0, 5000.0, 1e9] {
            let won = Results::expected([1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], 2).ending(2).with_scores(
                Some(&[margin, 0.0]),
                Player(0),
                2,
            );
            let [value, of_loser] = [0, 1].map(|player| scale.of_ending(won, Player(player), 2));
            let Bounds { lower, upper } = scale.margins(value).unwrap();
            assert!(value > last && value <= scale.max && of_loser == -value, "{margin}");
            assert!((lower == margin && margin == upper) || (lower < margin && margin < upper), "{margin}");
            last = value;
        }
        assert!(scale.max < 29_990);
    }
}
