//! Tells a board that is upside down or mirrored. Read as it lies, it would give the owner another corner.

use super::palette::median;
use super::survey::Cell;
use super::{CELLS, COLUMNS, beside};

/// How much lighter the lower of two cells of one colour must usually be, per row between them, to show gloss.
const GLOSS_PER_ROW: f32 = 1.0;
/// How much lighter than others of its colour a cell of the shaded bottom row must be, to show the pulse.
const PULSE: f32 = 15.0;

/// The game's gloss lies on the top of the board, and its shade on the bottom.
pub(super) fn is_upside_down(cells: &[Option<Cell>; CELLS], colors: &[Option<u8>; CELLS]) -> bool {
    // Either territory may be the one that pulses.
    let is_free = |cell: usize| colors[cell].is_some() && !has_twin(cell, colors);
    let pairs = (0..2 * COLUMNS).flat_map(|high| (CELLS - 2 * COLUMNS..CELLS).map(move |low| (high, low)));
    let slopes = pairs.filter(|&(high, low)| is_free(high) && is_free(low) && colors[high] == colors[low]).filter_map(
        |(high, low)| {
            Some((cells[low]?.color.luma() - cells[high]?.color.luma()) / (low / COLUMNS - high / COLUMNS) as f32)
        },
    );
    slopes.clone().count() >= 4 && median(slopes).is_some_and(|slope| slope > GLOSS_PER_ROW)
}

pub(super) fn is_mirrored(cells: &[Option<Cell>; CELLS], colors: &[Option<u8>; CELLS]) -> bool {
    let pulses = |corner: usize| {
        let Some(color) = cells[corner].map(|cell| cell.color) else { return false };
        let peers =
            (0..CELLS).filter(|&cell| cell != corner && colors[cell].is_some() && colors[cell] == color.name(0.0));
        median(peers.filter_map(|cell| Some(cells[cell]?.color.luma())))
            .is_some_and(|usual| color.luma() > usual + PULSE)
    };
    has_swapped_territories(colors) || (pulses(CELLS - 1) && !pulses(CELLS - COLUMNS))
}

/// Neighbours are alike only in a territory, and territories grow from the bottom left and the top right.
fn has_swapped_territories(colors: &[Option<u8>; CELLS]) -> bool {
    let explain_all = |corners: [usize; 2]| {
        let mut owned = corners.to_vec();
        let mut done = 0;
        while let Some(&cell) = owned.get(done) {
            let joins = |other: &usize| colors[*other].is_some() && colors[*other] == colors[cell];
            let more: Vec<usize> = beside(cell).filter(|other| joins(other) && !owned.contains(other)).collect();
            owned.extend(more);
            done += 1;
        }
        (0..CELLS).all(|cell| owned.contains(&cell) || !has_twin(cell, colors))
    };
    explain_all([0, CELLS - 1]) && !explain_all([CELLS - COLUMNS, COLUMNS - 1])
}

fn has_twin(cell: usize, colors: &[Option<u8>; CELLS]) -> bool {
    colors[cell].is_some() && beside(cell).any(|other| colors[other] == colors[cell])
}
