//! A grid of symbols, such as a board, and how one is recognised in samples of a state.

use super::json;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MAX_SYMBOLS: usize = 32;
const MAX_SYMBOL_BYTES: usize = 200;
/// The most cells times codes.
const MAX_PLACES: usize = 4096;
const CELLS: (usize, usize) = (8, 1024);
/// A list of numbers that is not square is taken for amounts if it has more values than this.
const MAX_NUMBERED_PIECES: usize = 5;

/// The code of a cell off the board, or with a symbol that the survey never saw change.
pub(super) const EDGE: u8 = 0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Plane {
    pub width: usize,
    pub height: usize,
    /// As JSON, the commonest first. Their codes count from 1.
    pub symbols: Vec<String>,
    /// The cells that may change.
    pub live: Vec<u16>,
}

impl Plane {
    /// Each sample has a symbol for each cell. An empty one is off the board.
    pub fn of(samples: &[Vec<String>], width: usize) -> Option<Self> {
        let (first, mut counts) = (samples.first()?, BTreeMap::<&str, usize>::new());
        if !(CELLS.0..=CELLS.1).contains(&first.len()) {
            return None;
        }
        for cell in (0..first.len()).filter(|&cell| samples.iter().any(|sample| sample[cell] != first[cell])) {
            samples.iter().for_each(|sample| *counts.entry(&sample[cell]).or_default() += 1);
        }
        let mut symbols = Vec::from_iter(counts);
        symbols.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let symbols: Vec<String> = symbols.into_iter().map(|(symbol, _)| symbol.into()).collect();
        let live = (0..first.len() as u16).filter(|&cell| symbols.contains(&first[usize::from(cell)])).collect();
        Some(Self { width, height: first.len().div_ceil(width), symbols, live })
            .filter(|plane| plane.symbols.len() >= 2 && plane.is_sound())
    }

    /// The grid in a list of rows, and the length of each row.
    pub fn of_rows(samples: &[&str], players: usize) -> Option<(Self, Vec<usize>)> {
        let rows_of = |json: &&str| -> Option<Vec<Vec<String>>> {
            let is_row = |row: &str| row.starts_with(['[', '"']);
            json::parts(json).iter().map(|(_, row)| is_row(row).then(|| items(row))).collect()
        };
        let lengths_of = |rows: &Vec<Vec<String>>| Vec::from_iter(rows.iter().map(Vec::len));
        let lengths = lengths_of(&rows_of(samples.first()?)?);
        let width = lengths.iter().copied().max().filter(|&width| width >= 3 && lengths.len() >= 3)?;
        let cells_of = |json| {
            let rows = rows_of(json).filter(|rows| lengths_of(rows) == lengths)?;
            let padded = |row: Vec<String>| row.into_iter().chain(std::iter::repeat(String::new())).take(width);
            Some(rows.into_iter().flat_map(padded).collect())
        };
        let plane = Self::of(&samples.iter().map(cells_of).collect::<Option<Vec<_>>>()?, width)?;
        // A row for each player holds what that player has, and rows that are longer than a board's are boards.
        let is_table = lengths.len() == players && (plane.is_numbered() || width > 4 * players);
        (!is_table && width <= 8 * lengths.len()).then_some((plane, lengths))
    }

    /// The grid in one list or string. Its width is that at which cells are most like those below them.
    pub fn of_list(samples: &[&str]) -> Option<Self> {
        let samples: Vec<_> = samples.iter().map(|json| items(json)).collect();
        let count = samples.first()?.len();
        if count > CELLS.1 || samples.iter().any(|sample| sample.len() != count) {
            return None;
        }
        let likeness = |&width: &usize| {
            let alike = |sample: &Vec<String>| sample.iter().zip(&sample[width..]).filter(|(a, b)| a == b).count();
            1000 * samples.iter().map(alike).sum::<usize>() / (count - width)
        };
        // Rows may have separators between them.
        let is_separated = |width: usize| {
            let is_separator = |sample: &Vec<String>, at: usize| sample[at] == samples[0][width - 1];
            (count + 1).is_multiple_of(width)
                && samples
                    .iter()
                    .all(|sample| (0..count).all(|at| is_separator(sample, at) == (at % width == width - 1)))
        };
        let is_square = count.isqrt().pow(2) == count;
        let width = (3..=count / 2)
            .find(|&width| is_separated(width))
            .or(is_square.then_some(count.isqrt()))
            .or_else(|| (3..=count / 3).filter(|&width| count.is_multiple_of(width)).max_by_key(likeness));
        let plane = Self::of(&samples, width.unwrap_or(count).max(1))?;
        let most = if width.is_some() { MAX_NUMBERED_PIECES } else { 3 };
        (is_square || !plane.is_numbered() || plane.symbols.len() <= most).then_some(plane)
    }

    fn is_numbered(&self) -> bool {
        self.symbols.iter().all(|symbol| symbol.parse::<f64>().is_ok())
    }

    pub fn cells(&self) -> usize {
        self.width * self.height
    }

    /// How many codes there are.
    pub fn codes(&self) -> usize {
        self.symbols.len() + 1
    }

    #[inline]
    pub fn code(&self, symbol: &str) -> u8 {
        // Symbols are short, and mostly differ at once.
        let is_it =
            |known: &String| known.len() == symbol.len() && known.bytes().zip(symbol.bytes()).all(|(a, b)| a == b);
        self.symbols.iter().position(is_it).map_or(EDGE, |index| index as u8 + 1)
    }

    /// The same for cells that a reflection or a turn of the grid exchanges. It is below [`Plane::cells`].
    pub fn orbit(&self, cell: usize) -> usize {
        let (row, column) = (cell / self.width, cell % self.width);
        let (row, column) = (row.min(self.height - 1 - row), column.min(self.width - 1 - column));
        if self.width == self.height {
            row.min(column) * self.width + row.max(column)
        } else {
            row * self.width + column
        }
    }

    pub fn is_sound(&self) -> bool {
        [self.width, self.height].iter().all(|side| (1..=CELLS.1).contains(side))
            && self.symbols.len() <= MAX_SYMBOLS
            && self.cells() * self.codes() <= MAX_PLACES
            && self.symbols.iter().all(|symbol| symbol.len() <= MAX_SYMBOL_BYTES)
            && self.live.is_sorted_by(|one, next| one < next)
            && self.live.iter().all(|&cell| usize::from(cell) < self.cells())
    }
}

fn items(json: &str) -> Vec<String> {
    json::parts(json).into_iter().map(|(_, item)| item).collect()
}
