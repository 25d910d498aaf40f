//! Reads the board in a screenshot of GamePigeon's Filler. A wrong cell is worse than a refusal, so any doubt refuses.
//!
//! [`patches`] finds the areas of one colour, [`lattice`] fits grids to their sides, and [`survey`] samples each
//! grid's cells. [`frame`] tries every block of 8 by 7 cells as the board, and [`colors`] and [`shape`] say which
//! of its cells are sure.

mod colors;
mod frame;
mod lattice;
mod palette;
mod patches;
mod picture;
mod shape;
mod survey;
#[cfg(test)]
mod tests;

use frame::Frame;
use picture::Picture;
use survey::Survey;

const COLUMNS: usize = 8;
const ROWS: usize = 7;
const CELLS: usize = COLUMNS * ROWS;

/// Why a picture gave no board.
#[derive(Debug)]
pub(super) struct Refusal {
    /// Names the cause, or the doubtful cells.
    pub message: String,
    /// The rows as read, with `?` for each doubtful cell, if a board was found.
    pub draft: Option<Vec<String>>,
}

impl Refusal {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), draft: None }
    }
}

/// The board in a PNG or JPEG, as 7 rows of 8 digits, top first: 0 red, 1 green, 2 yellow, 3 blue, 4 purple, 5 black.
pub(super) fn read(bytes: &[u8]) -> Result<Vec<String>, Refusal> {
    find_board(&Picture::decode(bytes)?)
}

fn find_board(picture: &Picture) -> Result<Vec<String>, Refusal> {
    let lattices = lattice::fit(&patches::find(picture));
    let frames = lattices.iter().flat_map(|lattice| frame::all(&Survey::new(picture, lattice)));
    let (boards, others): (Vec<Frame>, Vec<Frame>) = frames.partition(|frame| frame.bounded);
    let Some(best) = boards.iter().max_by_key(|board| board.sure()) else { return Err(no_board(&others)) };
    if boards.iter().any(|board| !board.overlaps(best)) {
        return Err(Refusal::new("the picture shows more than one board; crop it to one"));
    }
    let contradicts =
        |board: &Frame| board.colors.iter().zip(&best.colors).any(|(a, b)| a.zip(*b).is_some_and(|(a, b)| a != b));
    if boards.iter().any(|board| board.sure() == best.sure() && contradicts(board)) {
        return Err(Refusal::new(UNBOUNDED));
    }
    let digit = |color: &Option<u8>| color.map_or('?', |color| char::from(b'0' + color));
    let rows = best.colors.chunks(COLUMNS).map(|row| row.iter().map(digit).collect()).collect();
    if best.sure() == CELLS { Ok(rows) } else { Err(Refusal { message: doubts(best), draft: Some(rows) }) }
}

const UNBOUNDED: &str = "cannot tell where the board ends: an edge is covered, cut off or the colour of the background";

/// Explains a picture without a whole board, by the frame that is most like one.
fn no_board(frames: &[Frame]) -> Refusal {
    let is_grid = |frame: &&Frame| {
        frame.borders >= 12 && frame.sure() * 3 >= frame.size[0].min(COLUMNS) * frame.size[1].min(ROWS) * 2
    };
    match frames.iter().filter(is_grid).max_by_key(|frame| frame.borders).map(|frame| frame.size) {
        None => Refusal::new("found no Filler board in the picture; it must be an upright screenshot, in colour"),
        Some([COLUMNS, ROWS]) => Refusal::new(UNBOUNDED),
        Some([columns, rows]) => Refusal::new(format!(
            "found {columns} columns and {rows} rows of cells, but a Filler board has {COLUMNS} columns and {ROWS} rows; \
             the picture must show all of it, upright and uncovered"
        )),
    }
}

fn doubts(board: &Frame) -> String {
    const LISTED: usize = 8;
    let doubtful = (0..CELLS).filter(|&cell| board.colors[cell].is_none());
    let names = doubtful.map(|cell| format!("row {} column {}", cell / COLUMNS + 1, cell % COLUMNS + 1));
    let mut list = names.take(LISTED).collect::<Vec<_>>().join(", ");
    if CELLS - board.sure() > LISTED {
        list += &format!(" and {} more", CELLS - board.sure() - LISTED);
    }
    format!("cannot tell the colour of {list} (from 1 at the top left); the board may be covered or blurred there")
}

/// A cell and the up to eight around it.
fn around(cell: usize) -> impl Iterator<Item = usize> {
    let near = |index: usize, count: usize| index.saturating_sub(1)..count.min(index + 2);
    near(cell / COLUMNS, ROWS)
        .flat_map(move |row| near(cell % COLUMNS, COLUMNS).map(move |column| row * COLUMNS + column))
}

/// The cells that share a side with a cell.
fn beside(cell: usize) -> impl Iterator<Item = usize> {
    around(cell).filter(move |other| (other / COLUMNS == cell / COLUMNS) != (other % COLUMNS == cell % COLUMNS))
}
