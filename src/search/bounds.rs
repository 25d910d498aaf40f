//! What is proven of a value, and the scores that follow from it.

use super::{Outcome, Score, rounded};
use crate::games::{Game, Value};

/// The least and the most that a position or a move is worth to one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub lower: i16,
    pub upper: i16,
}

impl Bounds {
    /// Keeps as much as the game lets search prove: the values if they measure the lead, and otherwise their signs.
    #[inline]
    pub fn new<G: Game>(game: &G, (lower, upper): (Value, Value)) -> Self {
        let most = if game.value_per_point().is_some() { i16::MAX.into() } else { 1 };
        Self { lower: lower.clamp(-most, most) as i16, upper: upper.clamp(-most, most) as i16 }
    }

    #[inline]
    pub fn unknown<G: Game>(game: &G) -> Self {
        Self::new(game, (Value::MIN, Value::MAX))
    }

    /// Whether there is nothing left to prove.
    #[inline]
    pub fn is_solved(self) -> bool {
        self.lower >= self.upper
    }

    pub fn outcome(self) -> Option<Outcome> {
        Outcome::between(self.lower.into(), self.upper.into())
    }

    /// Negamax's change of side.
    #[inline]
    pub fn negated_unless(self, same_side: bool) -> Self {
        if same_side { self } else { Self { lower: -self.upper, upper: -self.lower } }
    }

    /// What two proofs about the same value show together.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        let both = Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) };
        debug_assert!(both.lower <= both.upper, "proofs never contradict each other: {self:?} {other:?}");
        both
    }

    /// The bounds of a choice between two moves.
    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.max(other.upper) }
    }

    /// The bounds that hold whichever of two moves is made.
    #[inline]
    pub fn either(self, other: Self) -> Self {
        Self { lower: self.lower.min(other.lower), upper: self.upper.max(other.upper) }
    }

    /// The same bounds with nothing known from below: what a choice's bounds say of each move in it.
    pub fn upper_only<G: Game>(self, game: &G) -> Self {
        Self { upper: self.upper, ..Self::unknown(game) }
    }

    /// Whether a move with these bounds cannot be the one to play, in a choice with the bounds `choice`: another is
    /// proven as good, or this one is lost and another may not be.
    #[inline]
    pub fn is_ruled_out(self, choice: Self) -> bool {
        (self.upper <= choice.lower && self.lower < choice.lower) || (self.upper < 0 && choice.upper >= 0)
    }

    /// The score of a move with these bounds and estimates. An estimate is moved only where a proof rules it out.
    pub fn score<G: Game>(self, game: &G, margin: f64, win_probability: f64) -> Score {
        let has_margins = game.value_per_point().is_some();
        let margin = match has_margins {
            true => margin.max(game.lead(self.lower.into())).min(game.lead(self.upper.into())),
            false => margin,
        };
        match self.outcome() {
            // A host's results may lie between a loss and a win, and its margins stand for them.
            Some(outcome) if G::IS_HOSTED => Score {
                win_probability: rounded(0.5 + 0.5 * margin, 4),
                ..Score::proven(outcome, margin, self.is_solved())
            },
            Some(outcome) => Score::proven(outcome, margin, has_margins && self.is_solved()),
            None if self.lower == 0 => Score::estimate(margin, win_probability.max(0.5)),
            None if self.upper == 0 => Score::estimate(margin, win_probability.min(0.5)),
            None => Score::estimate(margin, win_probability),
        }
    }
}
