//! How good a position is: what is proven of it, and what is expected.

use crate::games::Player;

const MAX_PLAYERS: usize = 8;

/// A proven result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// The player loses, whatever they do.
    Loss,
    /// Best play draws.
    Draw,
    /// The player can force a win.
    Win,
}

impl Outcome {
    /// The outcome, if every value from `lower` to `upper` gives the same one.
    pub(crate) fn between(lower: i32, upper: i32) -> Option<Outcome> {
        match (lower, upper) {
            (1.., _) => Some(Outcome::Win),
            (_, ..0) => Some(Outcome::Loss),
            (0, 0) => Some(Outcome::Draw),
            _ => None,
        }
    }

    pub(crate) fn points(self) -> f64 {
        f64::from(self as u8) / 2.0
    }

    /// The same result, seen by the opponent.
    pub(crate) fn reversed(self) -> Outcome {
        [Outcome::Win, Outcome::Draw, Outcome::Loss][self as usize]
    }
}

/// How good a position or a line is for the analysed player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The expected final lead over the best rival, in the units of the game's scores.
    pub margin: f64,
    /// The chance of winning, a draw counting half.
    pub win_probability: f64,
    /// The result under best play, if it is proven.
    pub outcome: Option<Outcome>,
    /// Whether `margin` is proven too.
    pub exact: bool,
    /// So many of these are in use. There are none until the search has said whose score it is.
    expected: ([f64; MAX_PLAYERS], usize),
}

impl Score {
    pub(crate) fn new(margin: f64, win_probability: f64, outcome: Option<Outcome>, exact: bool) -> Score {
        Score { margin, win_probability, outcome, exact, expected: Default::default() }
    }

    /// An estimate. It is rounded, and never claims certainty.
    pub(crate) fn estimate(margin: f64, win_probability: f64) -> Score {
        let win_probability = rounded(win_probability, 4).clamp(0.0001, 0.9999);
        Score::new(rounded(margin, 2), win_probability, None, false)
    }

    /// Orders scores by the chance of winning, and then by the lead.
    pub(crate) fn order(&self, other: &Score) -> std::cmp::Ordering {
        self.win_probability.total_cmp(&other.win_probability).then(self.margin.total_cmp(&other.margin))
    }

    /// A proven outcome. `exact` says whether the margin is proven too.
    pub(crate) fn proven(outcome: Outcome, margin: f64, exact: bool) -> Score {
        Score::new(rounded(margin, 2), outcome.points(), Some(outcome), exact)
    }

    pub(crate) fn with_outcome(self, outcome: Option<Outcome>) -> Score {
        Score { outcome, ..self }
    }

    /// It stays exact only if the new margin is proven.
    pub(crate) fn with_margin(self, margin: f64, is_proven: bool) -> Score {
        Score { margin: rounded(margin, 2), exact: self.exact && is_proven, ..self }
    }

    /// Each player's expected result: from 0 to 1, or in a game for plain points, those.
    pub fn expected(&self) -> &[f64] {
        &self.expected.0[..self.expected.1]
    }

    pub(crate) fn with_expected(mut self, results: &[f64]) -> Score {
        self.expected = Default::default();
        for (kept, &result) in self.expected.0.iter_mut().zip(results) {
            (*kept, self.expected.1) = (rounded(result, 4), self.expected.1 + 1);
        }
        self
    }

    /// For a game whose results add up to 1: the others divide what `player` leaves, in proportion to `shares`.
    pub(crate) fn dividing_rest(self, player: Player, shares: &[f64]) -> Score {
        let weight = |index: usize| if index == player.index() { 0.0 } else { shares[index].max(1e-9) };
        let unit = (1.0 - self.win_probability) / (0..shares.len()).map(weight).sum::<f64>();
        let result = |index| if index == player.index() { self.win_probability } else { unit * weight(index) };
        self.with_expected(&Vec::from_iter((0..shares.len()).map(result)))
    }

    pub(crate) fn between_two(self, player: Player) -> Score {
        self.dividing_rest(player, &[0.5; 2])
    }

    /// For a score of `player` that proofs have made out of `source`: the others' results follow that one's.
    pub(crate) fn following(self, source: &Score, player: Player) -> Score {
        let mut results = source.expected().to_vec();
        if self.win_probability != source.win_probability {
            if add_up_to_1(&results) {
                return self.dividing_rest(player, &results);
            }
            results[player.index()] = self.win_probability;
        }
        self.with_expected(&results)
    }
}

pub(crate) fn add_up_to_1(results: &[f64]) -> bool {
    (results.iter().sum::<f64>() - 1.0).abs() < 1e-3
}

/// Rounds for display. Adding zero turns -0 into 0.
pub(crate) fn rounded(number: f64, decimals: u32) -> f64 {
    let scale = f64::from(10u32.pow(decimals));
    // Scaling a large number would change its last digits.
    if number.abs() > 1e12 { number } else { (number * scale).round() / scale + 0.0 }
}
