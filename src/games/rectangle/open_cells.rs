//! Counting the unclaimed cells of any rectangle in constant time.

use super::board::Board;
use super::geometry::{Cell, Rect};

/// A summed-area table of a board's unclaimed cells.
pub(crate) struct OpenCells {
    stride: usize,
    sums: Vec<i32>,
}

impl OpenCells {
    pub fn new(board: &Board) -> Self {
        let stride = board.size as usize + 1;
        let mut sums = vec![0; stride * stride];
        for y in 1..stride {
            let mut in_row = 0;
            for x in 1..stride {
                in_row += i32::from(!board.is_claimed(Cell::new(x as i16 - 1, y as i16 - 1)));
                sums[y * stride + x] = sums[(y - 1) * stride + x] + in_row;
            }
        }
        Self { stride, sums }
    }

    #[inline]
    fn covered_by(&self, Rect { x0, y0, x1, y1 }: Rect) -> i32 {
        let sum = |x: i16, y: i16| self.sums[y as usize * self.stride + x as usize];
        sum(x1 + 1, y1 + 1) - sum(x0, y1 + 1) - sum(x1 + 1, y0) + sum(x0, y0)
    }

    /// The unclaimed cells strictly inside, or 0 if part of the outline is claimed and so can never be painted.
    #[inline]
    pub fn gain(&self, rect: Rect) -> i32 {
        let inside = self.covered_by(rect.inside());
        if self.covered_by(rect) - inside == i32::from(rect.perimeter()) { inside } else { 0 }
    }
}
