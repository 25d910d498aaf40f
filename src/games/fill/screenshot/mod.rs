//! Reads the board in a screenshot of GamePigeon's Filler. A wrong cell is worse than a refusal, so any doubt refuses.
//!
//! [`patches`] finds the areas of one colour, [`lattice`] fits grids to their sides, and [`survey`] samples each
//! grid's cells. [`frame`] tries every block of 8 by 7 cells as the board, and [`colors`], [`tint`] and [`shape`]
//! say which of its cells are sure. [`orientation`] checks that it is the right way round.

mod colors;
mod frame;
mod lattice;
mod orientation;
mod palette;
mod patches;
mod picture;
mod shape;
mod survey;
#[cfg(test)]
mod tests;
mod tint;

use crate::games::entry::PictureError;
use frame::Frame;
use picture::Picture;
use survey::Survey;

const COLUMNS: usize = 8;
const ROWS: usize = 7;
const CELLS: usize = COLUMNS * ROWS;
/// With more doubtful cells than a sticker or a banner covers, the grid itself may be wrong, and so may the other cells.
const MAX_DOUBTS: usize = 9;

/// The board in a PNG or JPEG, as 7 rows of 8 digits, top first: 0 red, 1 green, 2 yellow, 3 blue, 4 purple, 5 black.
pub(super) fn read(bytes: &[u8]) -> Result<Vec<String>, PictureError> {
    find_board(&Picture::decode(bytes)?)
}

fn find_board(picture: &Picture) -> Result<Vec<String>, PictureError> {
    let lattices = lattice::fit(&patches::find(picture));
    let surveys: Vec<Survey> = lattices.iter().map(|lattice| Survey::new(picture, lattice)).collect();
    let mut frames: Vec<Vec<Frame>> = Vec::new();
    for survey in &surveys {
        // No other lattice can explain a board with many borders and no doubt.
        let seed = survey.axes.map(|axis| axis.pixel(0.5));
        let settles =
            |frame: &Frame| frame.bounded && frame.sure() == CELLS && frame.borders >= 24 && frame.contains(seed);
        frames.push(if frames.iter().flatten().any(settles) { Vec::new() } else { frame::all(survey) });
    }
    let boards: Vec<&Frame> = frames.iter().flatten().filter(|frame| frame.bounded).collect();
    let Some(best) = boards.iter().max_by_key(|board| board.sure()) else { return Err(no_board(&surveys, &frames)) };
    if boards.iter().any(|board| !board.overlaps(best) && (board.sure() == CELLS || board.borders >= 16)) {
        return Err(PictureError::new("the picture shows more than one board; crop it to one"));
    }
    let contradicts =
        |board: &Frame| board.colors.iter().zip(&best.colors).any(|(a, b)| a.zip(*b).is_some_and(|(a, b)| a != b));
    if boards.iter().any(|board| board.sure() == best.sure() && contradicts(board)) {
        return Err(PictureError::new(UNBOUNDED));
    }
    let holds_best = |(_, frames): &(&Survey, &Vec<Frame>)| frames.iter().any(|frame| std::ptr::eq(frame, *best));
    let (survey, _) = surveys.iter().zip(&frames).find(holds_best).expect("each frame is on a survey");
    // A board on its side fills all but one column of a frame, and what lies beside it may pass for covered cells.
    if best.sure() < CELLS && best.size(survey) == [ROWS, COLUMNS] {
        return Err(wrong_size([ROWS, COLUMNS]));
    }
    if CELLS - best.sure() > MAX_DOUBTS {
        return Err(PictureError::new(UNCLEAR));
    }
    let cells = best.cells(survey);
    if orientation::is_upside_down(&cells, &best.colors) {
        return Err(PictureError::new("the board is upside down; the picture must be upright"));
    }
    if orientation::is_mirrored(&cells, &best.colors) {
        return Err(PictureError::new("the territories are in the wrong corners; the picture must not be mirrored"));
    }
    let digit = |color: &Option<u8>| color.map_or('?', |color| char::from(b'0' + color));
    let rows = best.colors.chunks(COLUMNS).map(|row| row.iter().map(digit).collect()).collect();
    if best.sure() == CELLS { Ok(rows) } else { Err(PictureError { message: doubts(best), draft: Some(rows) }) }
}

const UNCLEAR: &str =
    "cannot tell the colours of many cells; the picture must be upright, and not blurred, tinted or covered";
const UNBOUNDED: &str = "cannot tell where the board ends: an edge is covered, cut off or the colour of the background";

/// Explains a picture without a whole board, by the frame that is most like one.
fn no_board(surveys: &[Survey], frames: &[Vec<Frame>]) -> PictureError {
    let grids = surveys.iter().zip(frames).filter_map(|(survey, frames)| {
        let frame = frames.iter().filter(|frame| frame.borders >= 12).max_by_key(|frame| frame.borders)?;
        let [columns, rows] = frame.size(survey);
        let mostly_sure = frame.sure() * 3 >= columns.min(COLUMNS) * rows.min(ROWS) * 2;
        // A photo has plain spots in the game's colours too, but scattered.
        let inner = (0..CELLS).filter(|&cell| around(cell).filter(|&other| frame.colors[other].is_some()).count() == 9);
        (mostly_sure && inner.count() >= 2 && columns.min(rows) >= 3).then_some((frame.borders, [columns, rows]))
    });
    match grids.max().map(|(_, size)| size) {
        None => PictureError::new("found no Filler board in the picture; it must be an upright screenshot, in colour"),
        Some([COLUMNS, ROWS]) => PictureError::new(UNBOUNDED),
        Some(size) => wrong_size(size),
    }
}

fn wrong_size([columns, rows]: [usize; 2]) -> PictureError {
    PictureError::new(format!(
        "found {columns} columns and {rows} rows of cells, but a Filler board has {COLUMNS} columns and {ROWS} rows; \
         the picture must be upright, and show all of it uncovered"
    ))
}

fn doubts(board: &Frame) -> String {
    let doubtful = (0..CELLS).filter(|&cell| board.colors[cell].is_none());
    let names = doubtful.map(|cell| format!("row {} column {}", cell / COLUMNS + 1, cell % COLUMNS + 1));
    let list = names.collect::<Vec<_>>().join(", ");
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
