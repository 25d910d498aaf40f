//! What is proven of a value.

use super::Value;
use std::ops::Neg;

/// A proof: the least and the most that a position or a move is worth to one player. Where a game counts the distance
/// to its end, that is part of the value, as in the mate scores of chess. MCTS keeps proofs in 16 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds<T = Value> {
    pub lower: T,
    pub upper: T,
}

impl From<(Value, Value)> for Bounds {
    #[inline]
    fn from((lower, upper): (Value, Value)) -> Self {
        Self { lower, upper }
    }
}

impl<T: Copy + Ord + Default + Neg<Output = T> + std::fmt::Debug> Bounds<T> {
    #[inline]
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Bounds<U> {
        Bounds { lower: change(self.lower), upper: change(self.upper) }
    }

    /// Whether there is nothing left to prove.
    #[inline]
    pub fn is_solved(self) -> bool {
        self.lower >= self.upper
    }

    /// The nearest value that the proof allows.
    #[inline]
    pub fn clamp(self, value: T) -> T {
        value.min(self.upper).max(self.lower)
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

    /// The same bounds on a move in a choice that is worth at most `upper`.
    #[inline]
    pub fn capped(self, upper: T) -> Self {
        self.and(Self { upper, ..self })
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

    /// Whether a move with these bounds cannot be the one to play, in a choice with the bounds `choice`: another is
    /// proven as good, or this one is lost and another may not be.
    #[inline]
    pub fn is_ruled_out(self, choice: Self) -> bool {
        let level = T::default();
        (self.upper <= choice.lower && self.lower < choice.lower) || (self.upper < level && choice.upper >= level)
    }

    /// The value to return, if the bounds leave nothing to search for in the window.
    #[inline]
    pub fn cutoff(self, (alpha, beta): (T, T)) -> Option<T> {
        if self.lower >= beta || self.is_solved() {
            Some(self.lower)
        } else {
            (self.upper <= alpha).then_some(self.upper)
        }
    }
}
