//! A game's drawing read as a grid of stones, which is all that GoGui and HexGui can show and click on.

use super::Failure;
use crate::engine::Position;
use crate::engine::any_position::AnyPosition;
use crate::text_protocols::shell::Shell;

/// The columns of a vertex in Go. There is no I.
const GO_LETTERS: &[u8] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";
pub(super) const NO_GRID: &str = "this game's board is not drawn as a grid of X, O and .";
const EMPTY: char = '.';
/// How many of the first moves show which way the game numbers its rows.
const SAMPLE_MOVES: usize = 8;

/// Rows of GoGui's marks, top first.
type Cells = Vec<Vec<char>>;

/// A way to name cells.
#[derive(Clone, Copy)]
pub(crate) enum Vertices {
    /// A1 is at the bottom left, and there is no column I.
    Go,
    /// a1 is at the top left.
    Hex,
}

#[derive(Clone, Copy)]
pub(super) struct Grid {
    width: usize,
    height: usize,
    /// Whether each row is drawn further right than the one above, as in Hex.
    is_slanted: bool,
    /// Whether row 1 is at the top, if the game's moves number the rows. Vertices keep those numbers, though a GUI may
    /// then show the board upside down. That would give the cells of a slanted board other neighbours, so it has None.
    counts_from_top: Option<bool>,
}

impl Grid {
    /// None unless the start is drawn as a rectangle with an empty cell, and every column can have a letter.
    pub fn of(shell: &Shell, start: &Position) -> Option<Self> {
        let (moves, start) = (start.legal_moves(SAMPLE_MOVES), &***start.current());
        let (indents, cells) = read(&shell.draw(start));
        let (width, height) = (cells.first()?.len(), cells.len());
        let is_slanted = indents.is_sorted_by(|above, below| above < below);
        let grid = Self { width, height, is_slanted, counts_from_top: None };
        let fits = |side| (2..=GO_LETTERS.len()).contains(&side);
        if !(fits(width) && fits(height) && grid.cells(shell, start)?.concat().contains(&EMPTY)) {
            return None;
        }
        let row_and_number = |text: &String| {
            let number: usize = text.strip_prefix(char::is_alphabetic)?.parse().ok()?;
            let mut next = start.boxed_clone();
            next.play(text).ok()?;
            Some((grid.new_stone(shell, start, &*next)?.0, number))
        };
        let samples: Vec<_> = moves?.iter().filter_map(row_and_number).collect();
        let explains = |&from_top: &bool| samples.iter().all(|&(row, number)| grid.number(row, from_top) == number);
        let counts_from_top = [false, true].into_iter().find(explains).filter(|_| !is_slanted && !samples.is_empty());
        Some(Self { counts_from_top, ..grid })
    }

    pub fn size(self) -> (u32, u32) {
        (self.width as u32, self.height as u32)
    }

    /// The size and shape, as `gogui-rules_board_size` gives them.
    pub fn describe(self) -> String {
        let height = if self.height == self.width { String::new() } else { format!(" {}", self.height) };
        format!("{}{height}{}", self.width, if self.is_slanted { " hex" } else { "" })
    }

    /// The board as `gogui-rules_board` gives it, with row 1 last.
    pub fn draw(self, shell: &Shell, position: &dyn AnyPosition) -> Result<String, Failure> {
        let mut cells =
            self.cells(shell, position).ok_or_else(|| Failure::new("the board is no longer drawn as a grid"))?;
        if self.counts_from_top == Some(true) {
            cells.reverse();
        }
        let row = |cells: &Vec<char>| cells.iter().map(char::to_string).collect::<Vec<_>>().join(" ");
        Ok(cells.iter().map(row).collect::<Vec<_>>().join("\n"))
    }

    /// Where the move from `position` to `next` puts its stone, such as `D3`. None unless it fills one empty cell.
    pub fn vertex(
        self,
        vertices: Vertices,
        shell: &Shell,
        position: &dyn AnyPosition,
        next: &dyn AnyPosition,
    ) -> Option<String> {
        let (row, column) = self.new_stone(shell, position, next)?;
        let (letter, from_top) = match vertices {
            Vertices::Go => (GO_LETTERS[column], false),
            Vertices::Hex => (b'a' + column as u8, true),
        };
        Some(format!("{}{}", char::from(letter), self.number(row, self.counts_from_top.unwrap_or(from_top))))
    }

    fn number(self, row: usize, from_top: bool) -> usize {
        if from_top { row + 1 } else { self.height - row }
    }

    /// The row and column of the one cell that a move fills. A swap of the first stone does not count.
    fn new_stone(self, shell: &Shell, position: &dyn AnyPosition, next: &dyn AnyPosition) -> Option<(usize, usize)> {
        let (before, after) = (self.cells(shell, position)?.concat(), self.cells(shell, next)?.concat());
        let filled: Vec<_> = (0..before.len()).filter(|&cell| before[cell] == EMPTY && after[cell] != EMPTY).collect();
        let [cell] = filled[..] else { return None };
        let is_swap = stones(&before) == 1 && stones(&after) == 1;
        (!is_swap).then_some((cell / self.width, cell % self.width))
    }

    fn cells(self, shell: &Shell, position: &dyn AnyPosition) -> Option<Cells> {
        let (_, cells) = read(&shell.draw(position));
        (cells.len() == self.height && cells.iter().all(|row| row.len() == self.width)).then_some(cells)
    }
}

fn stones(cells: &[char]) -> usize {
    cells.iter().filter(|mark| matches!(mark, 'X' | 'O')).count()
}

/// The lines that hold nothing but cells, numbers and bars: where the first cell of each is, and its cells.
fn read(lines: &[String]) -> (Vec<usize>, Cells) {
    let digits_are_stones = lines.iter().all(|line| line.chars().all(|mark| "01. ".contains(mark)));
    let cell = |mark| match mark {
        '.' | '-' => Some(EMPTY),
        'X' | 'x' | 'B' | 'b' | '0' => Some('X'),
        'O' | 'o' | 'W' | 'w' | '1' => Some('O'),
        '?' => Some('?'),
        _ => None,
    };
    let is_margin = |mark: char| mark == ' ' || mark == '|' || (mark.is_ascii_digit() && !digits_are_stones);
    let row = |line: &String| {
        let cells: Option<Vec<char>> = line.chars().filter(|&mark| !is_margin(mark)).map(cell).collect();
        line.find(|mark| !is_margin(mark)).zip(cells)
    };
    lines.iter().filter_map(row).unzip()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn captions_and_coordinates_are_not_cells() {
        for (drawing, indents) in [
            ("X..\n.O.", [0, 0]),
            (" 0 . .\n . 1 .", [1, 1]),
            ("Black (x) to play:\n  a b c\n1 x - - 1\n2 - o - 2\n  a b c", [2, 2]),
            ("   a b c\n 9 B . .\n 10 . W .\n", [3, 4]),
        ] {
            let lines: Vec<_> = drawing.lines().map(String::from).collect();
            assert_eq!(read(&lines), (indents.into(), vec![vec!['X', '.', '.'], vec!['.', 'O', '.']]), "{drawing}");
        }
    }
}
