//! The neighbours of each cell of a hexagonal board, in axial coordinates. Cells are counted in reading order.

pub(super) const MAX_CELLS: usize = 169;
/// The cell itself, and then its neighbours, as (down, right).
const OFFSETS: [(i32, i32); TAPS] = [(0, 0), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)];
pub(super) const TAPS: usize = 7;
/// Stands for a cell off the board.
const OUTSIDE: u8 = MAX_CELLS as u8;

/// For each tap of a kernel, the cell that reads a given cell through it.
pub(super) type Readers = [u8; TAPS];

/// The readers of each cell of a board of side 3 to 8.
pub(super) fn readers(side: usize) -> &'static [Readers] {
    static BOARDS: [[Readers; MAX_CELLS]; 6] = [board(3), board(4), board(5), board(6), board(7), board(8)];
    &BOARDS[side - 3][..3 * side * (side - 1) + 1]
}

const fn board(side: i32) -> [Readers; MAX_CELLS] {
    let (mut readers, mut row) = ([[OUTSIDE; TAPS]; MAX_CELLS], 0);
    while row < 2 * side - 1 {
        let (mut column, end) = columns(side, row);
        while column < end {
            let mut tap = 0;
            while tap < TAPS {
                let (down, right) = OFFSETS[tap];
                readers[cell_at(side, row, column) as usize][tap] = cell_at(side, row - down, column - right);
                tap += 1;
            }
            column += 1;
        }
        row += 1;
    }
    readers
}

/// The first column of a row, and the column after its last.
const fn columns(side: i32, row: i32) -> (i32, i32) {
    if row < side { (side - 1 - row, 2 * side - 1) } else { (0, 3 * side - 2 - row) }
}

const fn cell_at(side: i32, row: i32, column: i32) -> u8 {
    let (first, end) = columns(side, row);
    if row < 0 || row >= 2 * side - 1 || column < first || column >= end {
        return OUTSIDE;
    }
    let (mut cell, mut above) = (column - first, 0);
    while above < row {
        let (first, end) = columns(side, above);
        (cell, above) = (cell + end - first, above + 1);
    }
    cell as u8
}
