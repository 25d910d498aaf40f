//! Tries each block of 8 by 7 cells of a lattice as the board. The background may have a cell's colour, so a block is
//! the board only if it visibly ends on all four sides; any other could be the board shifted by a row or a column.

use std::array::from_fn;

use super::palette::Rgb;
use super::survey::{Place, Survey};
use super::{CELLS, COLUMNS, ROWS, beside, colors};

const SIZE: [i32; 2] = [COLUMNS as i32, ROWS as i32];
/// Each side, as the axis that it ends and the direction out of the board.
const SIDES: [(usize, i32); 4] = [(0, -1), (0, 1), (1, -1), (1, 1)];
/// The least difference in colour that counts as an edge.
const EDGE: f32 = 9.0;
/// The depths beyond a side, in cells, at which an edge is looked for.
const DEPTHS: [f32; 2] = [0.12, 0.3];

pub(super) struct Frame {
    /// The colour of each cell that is sure.
    pub colors: [Option<u8>; CELLS],
    /// Whether it is a board of the right size, though some cells may be doubtful.
    pub bounded: bool,
    /// How many pairs of neighbours surely differ.
    pub borders: usize,
    /// How many columns and rows of cells there seem to be, in the block and beyond it.
    pub size: [usize; 2],
    /// In pixels: left and right, then top and bottom.
    sides: [[f32; 2]; 2],
}

impl Frame {
    pub fn sure(&self) -> usize {
        self.colors.iter().flatten().count()
    }

    pub fn overlaps(&self, other: &Frame) -> bool {
        self.sides.iter().zip(other.sides).all(|(this, other)| {
            this[1].min(other[1]) - this[0].max(other[0]) > (this[1] - this[0]).min(other[1] - other[0]) / 8.0
        })
    }
}

/// The blocks that look like a board or a part of one.
pub(super) fn all(survey: &Survey) -> Vec<Frame> {
    let origins = survey.starts(1).flat_map(|row| survey.starts(0).map(move |column| [column, row]));
    origins.filter_map(|origin| Block { survey, origin }.frame()).collect()
}

struct Block<'a> {
    survey: &'a Survey<'a>,
    /// The top left cell.
    origin: Place,
}

impl Block<'_> {
    fn frame(&self) -> Option<Frame> {
        let place = |cell: usize| [self.origin[0] + (cell % COLUMNS) as i32, self.origin[1] + (cell / COLUMNS) as i32];
        let cells = from_fn(|cell| self.survey.cell(place(cell)).filter(|cell| cell.visible >= 0.45));
        // A first look spares most blocks the rest.
        borders(&cells.map(|cell| cell?.color.nearest()))?;
        let mut colors = colors::name(&cells);
        let borders = borders(&colors)?;
        let ends = SIDES.iter().all(|&side| self.ends_at(side, &colors));
        if ends {
            self.doubt_overhangs(&mut colors);
        }
        Some(Frame {
            colors,
            bounded: ends && colors.iter().flatten().count() > CELLS / 2,
            borders,
            size: [0, 1].map(|axis| self.count_lines(axis)),
            sides: [0, 1].map(|axis| {
                [0, SIZE[axis]].map(|line| self.survey.axes[axis].pixel((self.origin[axis] + line) as f32))
            }),
        })
    }

    /// The places of the block's column (axis 0) or row (axis 1) at an index, which may be outside the block.
    fn line(&self, axis: usize, index: i32) -> impl Iterator<Item = Place> + Clone {
        (0..SIZE[1 - axis]).map(move |along| {
            let mut place = self.origin;
            place[axis] += index;
            place[1 - axis] += along;
            place
        })
    }

    fn rim(&self, (axis, direction): (usize, i32)) -> impl Iterator<Item = Place> + Clone {
        self.line(axis, if direction < 0 { 0 } else { SIZE[axis] - 1 })
    }

    fn index(&self, place: Place) -> usize {
        (place[1] - self.origin[1]) as usize * COLUMNS + (place[0] - self.origin[0]) as usize
    }

    /// Whether a line has at least `count` plain cells, and of several colours, as no background does.
    fn has_cells(&self, axis: usize, index: i32, count: i32) -> bool {
        let colors: Vec<u8> =
            self.line(axis, index).filter_map(|place| self.survey.cell(place)?.color.nearest()).collect();
        colors.len() as i32 >= count && colors.iter().any(|&color| color != colors[0])
    }

    /// Whether a cell's colour goes on past one of its sides, as far as the picture shows.
    fn runs_on(&self, place: Place, (axis, direction): (usize, i32)) -> bool {
        let Some(cell) = self.survey.cell(place) else { return false };
        let mut beyond =
            DEPTHS.iter().filter_map(|&depth| self.survey.beyond(place, axis, direction, depth)).peekable();
        beyond.peek().is_some() && beyond.all(|color| color.distance(cell.color) < EDGE)
    }

    /// Whether the outermost line on a side is part of a board, and the next one is not.
    fn ends_at(&self, side: (usize, i32), colors: &[Option<u8>; CELLS]) -> bool {
        let ((axis, direction), rim) = (side, self.rim(side));
        let sure: Vec<u8> = rim.clone().filter_map(|place| colors[self.index(place)]).collect();
        if sure.len() < 3 || self.has_cells(axis, if direction < 0 { -1 } else { SIZE[axis] }, SIZE[1 - axis] - 1) {
            return false;
        }
        if sure.iter().any(|&color| color != sure[0]) {
            return true;
        }
        // A line of one colour is a territory only if it is whole and stands out; else it is background or a banner.
        let rim: Vec<Place> = rim.collect();
        let whole = rim.iter().filter_map(|&place| self.survey.cell(place)).any(|cell| cell.visible > 0.85);
        whole
            && rim.iter().filter(|&&place| self.runs_on(place, side)).count() < 3
            && !self.runs_on(rim[0], (1 - axis, -1))
            && !self.runs_on(rim[rim.len() - 1], (1 - axis, 1))
    }

    /// Doubts each area whose colour goes on outside the board and is not the background's: it lies over the board.
    fn doubt_overhangs(&self, colors: &mut [Option<u8>; CELLS]) {
        let rim = SIDES.iter().flat_map(|&side| self.rim(side).map(move |place| (place, side)));
        let outside: Vec<(Place, (usize, i32), Rgb)> = rim
            .filter_map(|(place, side)| Some((place, side, self.survey.beyond(place, side.0, side.1, DEPTHS[1])?)))
            .collect();
        for &(place, side, color) in &outside {
            let alike = outside.iter().filter(|(_, _, other)| other.distance(color) < 32.0).count();
            if alike * 2 < outside.len() && self.runs_on(place, side) {
                let mut covered = vec![self.index(place)];
                while let Some(cell) = covered.pop() {
                    if let Some(name) = colors[cell].take() {
                        covered.extend(beside(cell).filter(|&other| colors[other] == Some(name)));
                    }
                }
            }
        }
    }

    /// The longest run of lines with cells, in the block or near it.
    fn count_lines(&self, axis: usize) -> usize {
        let lines: Vec<bool> = (-3 * SIZE[axis]..4 * SIZE[axis]).map(|index| self.has_cells(axis, index, 3)).collect();
        lines.split(|has_cells| !has_cells).map(<[bool]>::len).max().unwrap_or(0)
    }
}

/// How many pairs of neighbours differ, if the lines between them prove the lattice. A flag has too few such lines,
/// and a lattice that is twice as fine as the board has them only at every second line.
fn borders(colors: &[Option<u8>; CELLS]) -> Option<usize> {
    // For each axis, a bit for each line that has a border on it.
    let (mut count, mut lines) = (0, [0u32; 2]);
    for cell in 0..CELLS {
        for (axis, line, step) in [(0, cell % COLUMNS, 1), (1, cell / COLUMNS, COLUMNS)] {
            if line > 0 && colors[cell].zip(colors[cell - step]).is_some_and(|(this, other)| this != other) {
                count += 1;
                lines[axis] |= 1 << line;
            }
        }
    }
    let spaced_by = |step: u32| {
        lines
            .iter()
            .all(|&lines| (0..8).all(|line| lines >> line & 1 == 0 || (line - lines.trailing_zeros()) % step == 0))
    };
    (lines.iter().all(|&lines| lines != 0) && !(2..8).any(spaced_by)).then_some(count)
}
