//! Tells cells from stickers in the game's own colours, which do not fill a cell's square or do not keep to it.

use std::array::from_fn;

use super::palette::median;
use super::survey::Cell;
use super::{CELLS, COLUMNS, around, beside};

/// How far a corner may be from its cell's colour in a sharp picture.
const TOLERANCE: f32 = 48.0;

/// Whether each cell's colour has the cell's shape. The `pulsing` cells may swell over their neighbours.
pub(super) fn squares(cells: &[Option<Cell>; CELLS], pulsing: &[bool; CELLS]) -> [bool; CELLS] {
    let differ =
        |a: usize, b: usize| cells[a].zip(cells[b]).is_some_and(|(a, b)| a.color.distance(b.color) > TOLERANCE);
    let strays: [Option<f32>; CELLS] =
        from_fn(|cell| Some(stray(&cells[cell]?, !pulsing[cell] && around(cell).any(|other| pulsing[other]))));
    // Blur and rounded corners affect every cell that stands alone.
    let alone = (0..CELLS).filter(|&cell| beside(cell).filter(|&other| differ(cell, other)).count() >= 3);
    let limit = TOLERANCE + 3.0 * median(alone.filter_map(|cell| strays[cell])).unwrap_or(0.0);
    from_fn(|cell| {
        let spills_on = |&other: &usize| {
            let facing = |other_cell: Cell| {
                other_cell.sides[usize::from(cell.abs_diff(other) == COLUMNS)][usize::from(other < cell)]
            };
            let alike = |(this, other): (Cell, Cell)| facing(other).distance(this.color) < TOLERANCE / 3.0;
            differ(cell, other) && cells[cell].zip(cells[other]).is_some_and(alike)
        };
        // A grid that is a little off makes every cell spill on two neighbours.
        strays[cell].is_some_and(|stray| stray <= limit)
            && (pulsing[cell] || beside(cell).filter(spills_on).count() < 3)
    })
}

/// How far three of a cell's corners are from its colour. A swollen neighbour covers whole sides, and their corners
/// do not count.
fn stray(cell: &Cell, beside_pulse: bool) -> f32 {
    let mut strays: [f32; 4] = from_fn(|corner| {
        let sides = [cell.sides[0][corner % 2], cell.sides[1][corner / 2]];
        let swollen = beside_pulse && sides.iter().any(|side| side.distance(cell.color) > TOLERANCE / 2.0);
        if swollen { 0.0 } else { cell.corners[corner].distance(cell.color) }
    });
    strays.sort_by(f32::total_cmp);
    strays[1]
}
