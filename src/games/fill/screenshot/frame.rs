//! Tries each block of 8 by 7 cells of a lattice as the board. The background may have a cell's colour, so a block is
//! the board only if it visibly ends on all four sides; any other could be the board shifted by a row or a column.

use std::array::from_fn;
use std::cmp::Reverse;

use super::palette::{BLACK, Rgb};
use super::survey::{Cell, Place, Survey, bleed};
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
    /// The top left cell.
    origin: Place,
    /// In pixels: left and right, then top and bottom.
    sides: [[f32; 2]; 2],
}

impl Frame {
    pub fn sure(&self) -> usize {
        self.colors.iter().flatten().count()
    }

    /// How many columns and rows of cells there seem to be, in the block and beyond it.
    pub fn size(&self, survey: &Survey) -> [usize; 2] {
        [0, 1].map(|axis| Block { survey, origin: self.origin }.count_lines(axis))
    }

    pub fn cells(&self, survey: &Survey) -> [Option<Cell>; CELLS] {
        Block { survey, origin: self.origin }.cells()
    }

    pub fn contains(&self, point: [f32; 2]) -> bool {
        self.sides.iter().zip(point).all(|(&[low, high], pixel)| (low..high).contains(&pixel))
    }

    pub fn overlaps(&self, other: &Frame) -> bool {
        self.sides.iter().zip(other.sides).all(|(this, other)| {
            this[1].min(other[1]) - this[0].max(other[0]) > (this[1] - this[0]).min(other[1] - other[0]) / 8.0
        })
    }
}

/// The blocks that may be a board, and the one that is most like a part of one.
pub(super) fn all(survey: &Survey) -> Vec<Frame> {
    let origins = survey.starts(1).flat_map(|row| survey.starts(0).map(move |column| [column, row]));
    // A rough look spares most blocks the rest. A light grey may be a pulsing black.
    let rough = |cell: Cell| cell.color.nearest().unwrap_or(BLACK);
    let mut blocks: Vec<(usize, Block)> = (origins.map(|origin| Block { survey, origin }))
        .filter_map(|block| Some((borders(&block.cells().map(|cell| cell.map(rough)))?, block)))
        .collect();
    blocks.sort_by_key(|&(borders, _)| Reverse(borders));
    let likely =
        |(rank, (_, block)): &(usize, &(usize, Block))| *rank == 0 || !SIDES.iter().any(|&side| block.goes_on(side));
    blocks.iter().enumerate().filter(likely).filter_map(|(_, (_, block))| block.frame()).collect()
}

struct Block<'a> {
    survey: &'a Survey<'a>,
    /// The top left cell.
    origin: Place,
}

impl Block<'_> {
    fn cells(&self) -> [Option<Cell>; CELLS] {
        let place = |cell: usize| [self.origin[0] + (cell % COLUMNS) as i32, self.origin[1] + (cell / COLUMNS) as i32];
        from_fn(|cell| self.survey.cell(place(cell)).filter(|cell| cell.visible >= 0.45))
    }

    fn frame(&self) -> Option<Frame> {
        let mut colors = colors::name(&self.cells(), bleed(self.survey.axes[0].pitch));
        let borders = borders(&colors)?;
        let ends = |colors: &[Option<u8>; CELLS]| SIDES.iter().all(|&side| self.ends_at(side, colors));
        let bounded = ends(&colors) && {
            self.doubt_overhangs(&mut colors);
            let sure = colors.iter().flatten().count();
            sure == CELLS || (sure > CELLS / 2 && borders >= 8 && ends(&colors))
        };
        Some(Frame {
            colors,
            bounded,
            borders,
            origin: self.origin,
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
        let colors = self.line(axis, index).filter_map(|place| self.survey.cell(place)?.color.nearest());
        let first = colors.clone().next();
        colors.clone().count() as i32 >= count && colors.clone().any(|color| Some(color) != first)
    }

    /// Whether there is another line of cells past a side.
    fn goes_on(&self, (axis, direction): (usize, i32)) -> bool {
        self.has_cells(axis, if direction < 0 { -1 } else { SIZE[axis] }, SIZE[1 - axis] - 1)
    }

    /// For each depth past a side of a cell that is in the picture, whether the cell's colour goes on there.
    fn runs_on(&self, place: Place, (axis, direction): (usize, i32)) -> [Option<bool>; 2] {
        DEPTHS.map(|depth| {
            let (cell, beyond) = (self.survey.cell(place)?, self.survey.beyond(place, axis, direction, depth)?);
            // The board's shadow differs from the background, but fades into it.
            let rim = cell.sides[axis][usize::from(direction > 0)];
            Some(beyond.distance(cell.color).min(beyond.distance(rim)) < EDGE)
        })
    }

    /// Whether the outermost line on a side is part of a board, and the next one is not.
    fn ends_at(&self, side: (usize, i32), colors: &[Option<u8>; CELLS]) -> bool {
        let (axis, rim) = (side.0, self.rim(side));
        let sure: Vec<u8> = rim.clone().filter_map(|place| colors[self.index(place)]).collect();
        if sure.len() < 3 || self.goes_on(side) {
            return false;
        }
        if sure.iter().any(|&color| color != sure[0]) {
            return true;
        }
        // A line of one colour is a territory only if it is whole and stands out; else it is background or a banner.
        let rim: Vec<Place> = rim.collect();
        let whole = rim.iter().filter_map(|&place| self.survey.cell(place)).any(|cell| cell.visible > 0.9);
        let open = |place: Place, side| self.runs_on(place, side).contains(&Some(true));
        whole
            && rim.iter().filter(|&&place| open(place, side)).count() < 3
            && !open(rim[0], (1 - axis, -1))
            && !open(rim[rim.len() - 1], (1 - axis, 1))
    }

    /// Doubts each area whose colour goes on outside the board and is not the background's: it lies over the board.
    fn doubt_overhangs(&self, colors: &mut [Option<u8>; CELLS]) {
        let rim = SIDES.iter().flat_map(|&side| self.rim(side).map(move |place| (place, side)));
        let outside: Vec<(Place, (usize, i32), Rgb)> = rim
            .filter_map(|(place, side)| Some((place, side, self.survey.beyond(place, side.0, side.1, DEPTHS[1])?)))
            .collect();
        for &(place, side, color) in &outside {
            let alike = outside.iter().filter(|(_, _, other)| other.distance(color) < 32.0).count();
            let same = self.survey.cell(place).is_some_and(|cell| cell.color.distance(color) < EDGE);
            if alike * 2 < outside.len() && same && self.runs_on(place, side) == [Some(true); 2] {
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
        // One button on a dark background makes no line.
        let colorful = |place: &Place| {
            self.survey.cell(*place).and_then(|cell| cell.color.nearest()).is_some_and(|color| color != BLACK)
        };
        let counts = |index| self.has_cells(axis, index, 3) && self.line(axis, index).filter(colorful).count() >= 2;
        let lines: Vec<bool> = (-4 * SIZE[axis]..5 * SIZE[axis]).map(counts).collect();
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
