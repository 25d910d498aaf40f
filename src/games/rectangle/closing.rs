//! Finding the complete rectangles that run through one cell. The work depends on the paint around that cell alone.

use super::board::Board;
use super::geometry::{Axis, Cell, Rect};
use super::line::Line;
use crate::games::Player;

impl Board {
    /// Reports complete rectangles through a cell that has the player's paint. Of those between the same two lines it
    /// gives only the widest: the others lie within it and share this cell, so no rival's outline can come between.
    #[inline]
    pub(super) fn rectangles_through(&self, cell: Cell, player: Player, found: &mut impl FnMut(Rect)) {
        // Most cells are painted at the tip of a trail, and an outline has no tip.
        let (row, column) = (self.paint_line(player, Axis::Row, cell.y), self.paint_line(player, Axis::Column, cell.x));
        let neighbours = |line: &Line, at: i16| u8::from(line.has(at - 1)) + u8::from(line.has(at + 1));
        if neighbours(row, cell.x) + neighbours(column, cell.y) < 2 {
            return;
        }
        for axis in Axis::BOTH {
            let (line, at) = axis.locate(cell);
            // The opposite side crosses this cell's other line, at least two cells away. Mostly there is no such paint.
            let across = self.paint_line(player, axis.crossing(), at);
            let (from, to) = self.paint_line(player, axis, line).run(at);
            if to - from < 2 {
                continue;
            }
            if line >= 2 && across.last(0, line - 2, true).is_some() {
                self.follow_legs(player, axis, cell, (from, to), -1, found);
            }
            if across.first(line + 2, self.size - 1, true).is_some() {
                self.follow_legs(player, axis, cell, (from, to), 1, found);
            }
        }
    }

    /// Follows the legs that leave the run through `cell` in one direction, while there is one on each side of the cell.
    fn follow_legs(
        &self,
        player: Player,
        axis: Axis,
        cell: Cell,
        (mut from, mut to): (i16, i16),
        direction: i16,
        found: &mut impl FnMut(Rect),
    ) {
        let (start, at) = axis.locate(cell);
        let mut legs = *self.paint_line(player, axis, start);
        let mut line = start + direction;
        while (0..self.size).contains(&line) {
            let paint = self.paint_line(player, axis, line);
            legs = legs.intersection(paint);
            match (legs.first(from, at, true), legs.last(at, to, true)) {
                (Some(first), Some(last)) if last - first >= 2 => (from, to) = (first, last),
                _ => return,
            }
            if (line - start).abs() >= 2 && paint.has(at) {
                let (left, right) = paint.run(at);
                if let (Some(first), Some(last)) =
                    (legs.first(left.max(from), at, true), legs.last(at, right.min(to), true))
                    && last - first >= 2
                {
                    found(Rect::spanning(axis.cell(start, first), axis.cell(line, last)));
                }
            }
            line += direction;
        }
    }
}
