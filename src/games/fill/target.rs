//! A null-window test, restated as the cells that one player must take.

use super::game::State;
use super::size::Size;
use crate::games::Value;

/// The test is settled if the player who needs fewer of the contested cells gets them.
pub(super) struct Target {
    pub for_mover: bool,
    pub needs: Value,
    total: Value,
    /// The mover's margin if every contested cell is lost.
    worst: Value,
    unit: Value,
}

impl Target {
    #[inline(always)]
    pub fn new<S: Size>(state: &State<S>, threshold: Value, unit: Value) -> Self {
        let (total, worst) = (Value::from(state.contested_count), Value::from(state.lead - state.contested_count));
        let mover_needs = (((threshold + unit - 1) >> unit.ilog2()) - worst + 1) >> 1;
        // Moving first is worth a cell or two.
        let for_mover = 2 * mover_needs <= total + 4;
        Self { for_mover, needs: if for_mover { mover_needs } else { total - mover_needs + 1 }, total, worst, unit }
    }

    /// Turns a pair for the mover and the opponent into one for that player and the other.
    #[inline(always)]
    pub fn sides<T>(&self, [mover, opponent]: [T; 2]) -> [T; 2] {
        if self.for_mover { [mover, opponent] } else { [opponent, mover] }
    }

    /// The bound on the mover's value, if that player is sure of so many `cells`.
    #[inline(always)]
    pub fn bound(&self, cells: Value) -> Value {
        (self.worst + 2 * if self.for_mover { cells } else { self.total - cells }) * self.unit
    }
}
