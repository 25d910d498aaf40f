//! Tells cells from stickers in the game's own colours, which do not fill a cell's square or do not keep to it.

use std::array::from_fn;

use super::survey::Cell;
use super::{CELLS, COLUMNS, around, beside};

/// How far a corner may be from its cell's colour in a sharp picture.
const TOLERANCE: f32 = 60.0;
/// How near to a cell's colour the side of a neighbour is when that colour covers it.
const SPILL: f32 = 16.0;

/// Whether each cell's colour has the cell's shape. The `pulsing` cells may swell over their neighbours.
pub(super) fn squares(cells: &[Option<Cell>; CELLS], pulsing: &[bool; CELLS]) -> [bool; CELLS] {
    let differ =
        |a: usize, b: usize| cells[a].zip(cells[b]).is_some_and(|(a, b)| a.color.distance(b.color) > TOLERANCE);
    let strays: [Option<f32>; CELLS] =
        from_fn(|cell| Some(stray(&cells[cell]?, !pulsing[cell] && around(cell).any(|other| pulsing[other]))));
    // Blur, gaps and rounded corners affect many of the cells that stand alone.
    let alone = (0..CELLS).filter(|&cell| beside(cell).filter(|&other| differ(cell, other)).count() >= 3);
    let mut usual: Vec<f32> = alone.filter_map(|cell| strays[cell]).collect();
    usual.sort_by(f32::total_cmp);
    let limit = TOLERANCE + 3.0 * usual.get(usual.len() * 3 / 4).unwrap_or(&0.0);
    from_fn(|cell| {
        let spills_on = |other: usize| {
            let (axis, side) = (usize::from(cell.abs_diff(other) == COLUMNS), usize::from(other < cell));
            let alike = |(this, other): (Cell, Cell)| other.sides[axis][side].distance(this.color) < SPILL;
            beside(cell).any(|next| next == other)
                && differ(cell, other)
                && cells[cell].zip(cells[other]).is_some_and(alike)
        };
        // A grid that is a little off makes every cell spill, but only to one side.
        let too_wide =
            [1, COLUMNS].iter().any(|&step| cell >= step && spills_on(cell - step) && spills_on(cell + step));
        strays[cell].is_some_and(|stray| stray <= limit) && (pulsing[cell] || !too_wide)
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
