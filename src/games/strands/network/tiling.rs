//! Hexagonal boards cut into tiles of 2×2 cells, in axial coordinates. Cells are counted in reading order.

pub(super) const MAX_CELLS: usize = 169;
pub(super) const MAX_TILES: usize = 48;
/// Stands for a cell off the board that is read. Its activations stay zero.
const PADDING: u8 = MAX_CELLS as u8;
/// Stands for a cell off the board that is written.
const DISCARDED: u8 = PADDING + 1;

#[derive(Clone, Copy)]
pub(super) struct Tile {
    /// The 4×4 cells around the tile.
    pub inputs: [[u8; 4]; 4],
    pub outputs: [[u8; 2]; 2],
}

/// The tiles that cover a board of side 3 to 8.
pub(super) fn tiles(side: usize) -> &'static [Tile] {
    static TILINGS: [([Tile; MAX_TILES], usize); 6] = [cut(3), cut(4), cut(5), cut(6), cut(7), cut(8)];
    let (tiles, count) = &TILINGS[side - 3];
    &tiles[..*count]
}

/// Covers each pair of rows from its leftmost cell. Returns the tiles and their count.
const fn cut(side: i32) -> ([Tile; MAX_TILES], usize) {
    let (mut tiles, mut count) = ([Tile { inputs: [[0; 4]; 4], outputs: [[0; 2]; 2] }; MAX_TILES], 0);
    let mut row = 0;
    while row < 2 * side - 1 {
        let mut column = columns(side, row + 1).0;
        while column < columns(side, row).1 {
            let mut i = 0;
            while i < 16 {
                let (y, x) = (i / 4, i % 4);
                let cell = cell_at(side, row + y as i32 - 1, column + x as i32 - 1);
                tiles[count].inputs[y][x] = cell;
                if matches!((y, x), (1 | 2, 1 | 2)) {
                    tiles[count].outputs[y - 1][x - 1] = if cell == PADDING { DISCARDED } else { cell };
                }
                i += 1;
            }
            (count, column) = (count + 1, column + 2);
        }
        row += 2;
    }
    (tiles, count)
}

/// The first column of a row, and the column after its last.
const fn columns(side: i32, row: i32) -> (i32, i32) {
    if row < side { (side - 1 - row, 2 * side - 1) } else { (0, 3 * side - 2 - row) }
}

const fn cell_at(side: i32, row: i32, column: i32) -> u8 {
    let (first, end) = columns(side, row);
    if row < 0 || row >= 2 * side - 1 || column < first || column >= end {
        return PADDING;
    }
    let (mut cell, mut above) = (column - first, 0);
    while above < row {
        let (first, end) = columns(side, above);
        (cell, above) = (cell + end - first, above + 1);
    }
    cell as u8
}
