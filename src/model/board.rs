//! Reading a position from its drawing. The characters that change form a grid, and other lines are read as words.

use super::json::{Text, quoted};
use super::layout::Features;
use super::plane::Plane;
use crate::games::{hash_text, mix};
use serde::{Deserialize, Serialize};

const MAX_LINES: usize = 128;
const MAX_WORDS: usize = 32;
/// Where fewer of a grid's places than this are cells, its rows are taken to be indented, as in Hex.
const LEAST_DENSITY: f64 = 0.45;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Drawing {
    /// Where the grid's cells start among those of all planes.
    pub start: usize,
    lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Line {
    Fixed,
    /// Columns, in order, and their cells.
    Cells(Vec<(usize, usize)>),
    Words,
}

fn lines_of(json: &str) -> Vec<Text<'_>> {
    serde_json::from_str(json).unwrap_or_default()
}

impl Drawing {
    pub fn survey(boards: &[&str], start: usize) -> (Self, Option<Plane>) {
        let letters = |json: &&str| Vec::from_iter(lines_of(json).iter().map(|line| Vec::from_iter(line.0.chars())));
        let samples: Vec<_> = boards.iter().map(letters).collect();
        let count = samples.iter().map(Vec::len).min().unwrap_or(0).min(MAX_LINES);
        let changes = |line: usize| samples.iter().any(|sample| sample[line] != samples[0][line]);
        let mut lines: Vec<_> = (0..count).map(|line| if changes(line) { Line::Words } else { Line::Fixed }).collect();
        let rows: Vec<_> = (0..count).filter_map(|line| Some((line, changing_columns(&samples, line)?))).collect();
        let mut columns: Vec<_> = rows.iter().flat_map(|(_, columns)| columns.clone()).collect();
        let cells = columns.len();
        columns.sort_unstable();
        columns.dedup();
        let is_aligned = cells as f64 >= LEAST_DENSITY * (columns.len() * rows.len()) as f64;
        let width = if is_aligned { columns.len() } else { rows.iter().map(|row| row.1.len()).max().unwrap_or(0) };
        let place = |row: usize, (rank, column): (usize, &usize)| {
            (*column, row * width + if is_aligned { columns.partition_point(|each| each < column) } else { rank })
        };
        let places: Vec<Vec<_>> =
            (0..rows.len()).map(|row| rows[row].1.iter().enumerate().map(|each| place(row, each)).collect()).collect();
        let cells_of = |sample: &Vec<Vec<char>>| {
            let mut cells = vec![String::new(); rows.len() * width];
            for ((line, _), places) in rows.iter().zip(&places) {
                places
                    .iter()
                    .for_each(|&(column, cell)| cells[cell] = quoted(sample[*line][column], &mut [0; 6]).into());
            }
            cells
        };
        let is_grid = rows.len() >= 2 && rows.len() * width <= 1 << 12;
        let plane = is_grid.then(|| Plane::of(&Vec::from_iter(samples.iter().map(cells_of)), width)).flatten();
        if plane.is_some() {
            rows.iter().zip(places).for_each(|((line, _), places)| lines[*line] = Line::Cells(places));
        }
        (Self { start, lines }, plane)
    }

    /// `plane` is the one that the survey gave, if it did.
    pub fn read(&self, json: &str, plane: Option<&Plane>, features: &mut Features) {
        for (number, (line, text)) in self.lines.iter().zip(lines_of(json)).enumerate() {
            match (line, plane) {
                (Line::Cells(places), Some(plane)) => {
                    let (mut letters, mut next) = (text.0.chars(), 0);
                    for &(column, cell) in places {
                        let letter = letters.nth(column.saturating_sub(next)).unwrap_or(' ');
                        features.set_cell(self.start.saturating_add(cell), plane, quoted(letter, &mut [0; 6]));
                        next = column.saturating_add(1);
                    }
                }
                (Line::Words, _) => {
                    let words = text.0.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
                    for (word, place) in words.take(MAX_WORDS).zip(0..) {
                        features.add_token(hash_text(mix(!(number as u64), place), word));
                    }
                }
                _ => {}
            }
        }
    }
}

/// The columns that change in a line of fixed length, if it has a few. A cell that is drawn wide counts once.
fn changing_columns(samples: &[Vec<Vec<char>>], line: usize) -> Option<Vec<usize>> {
    let first = &samples[0][line];
    let lines = || samples.iter().map(|sample| &sample[line]);
    lines().all(|each| each.len() == first.len()).then_some(())?;
    let changes = |column: usize| lines().any(|each| each[column] != first[column]);
    let repeats = |column: usize| column > 0 && lines().all(|each| each[column] == each[column - 1]);
    Some(Vec::from_iter((0..first.len()).filter(|&column| changes(column) && !repeats(column))))
        .filter(|all| all.len() >= 2)
}
