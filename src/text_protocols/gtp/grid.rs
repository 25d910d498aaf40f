//! A game's drawing read as a grid of stones, which is all that GoGui and HexGui can show and click on.

use super::Failure;
use crate::engine::Position;
use crate::engine::any_position::AnyPosition;
use crate::games::Player;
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
    /// Moves keep the game's own names.
    Own,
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
    /// Whether the first player's stones are drawn as white's.
    is_inverted: bool,
}

impl Grid {
    /// None unless the start is drawn as a grid with an empty cell, and every column can have a letter.
    pub fn of(shell: &Shell, start: &Position) -> Option<Self> {
        let (moves, start) = (start.legal_moves(SAMPLE_MOVES)?, &***start.current());
        let (indents, cells) = read(&shell.draw(start));
        let (width, height) = (cells.first()?.len(), cells.len());
        let is_slanted = indents.is_sorted_by(|above, below| above < below);
        let grid = Self { width, height, is_slanted, counts_from_top: None, is_inverted: false };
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
        let samples: Vec<_> = moves.iter().filter_map(row_and_number).collect();
        let explains = |&from_top: &bool| samples.iter().all(|&(row, number)| grid.number(row, from_top) == number);
        let counts_from_top = [false, true].into_iter().find(explains).filter(|_| !is_slanted && !samples.is_empty());
        let mut next = start.boxed_clone();
        let first_stone = moves.first().and_then(|text| next.play(text).ok()).and_then(|_| {
            let (row, column) = grid.new_stone(shell, start, &*next)?;
            Some(grid.cells(shell, &*next)?[row][column])
        });
        let is_inverted = first_stone == Some('O') && start.to_move() == [Player(0)];
        Some(Self { counts_from_top, is_inverted, ..grid })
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
        let mark = |&cell: &char| match (cell, self.is_inverted) {
            ('X', true) => "O".into(),
            ('O', true) => "X".into(),
            _ => cell.to_string(),
        };
        let row = |cells: &Vec<char>| cells.iter().map(mark).collect::<Vec<_>>().join(" ");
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
            Vertices::Own => return None,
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

/// The lines that hold nothing but cells, numbers and brackets: where the first cell of each is, and its cells.
fn read(lines: &[String]) -> (Vec<usize>, Cells) {
    let digits_are_stones = lines.iter().all(|line| line.chars().all(|mark| "01. ".contains(mark)));
    let is_margin = |mark: char| " |[]".contains(mark) || (mark.is_ascii_digit() && !digits_are_stones);
    let row = |line: &str| {
        let cell = |mark| match mark {
            '.' | '-' => Some(EMPTY),
            // With dashes it is part of a frame.
            '+' if !line.contains('-') => Some(EMPTY),
            'X' | 'x' | 'B' | 'b' | '0' | '@' => Some('X'),
            'O' | 'o' | 'W' | 'w' | '1' => Some('O'),
            '?' => Some('?'),
            _ => None,
        };
        let cells: Option<Vec<char>> = line.chars().filter(|&mark| !is_margin(mark)).map(cell).collect();
        line.find(|mark| !is_margin(mark)).zip(cells)
    };
    // A hexagon's upper rows may end in the letters of its last columns.
    let unlettered = |line| str::trim_end(line).trim_end_matches(|mark: char| mark.is_ascii_lowercase());
    let has_letters =
        lines.iter().any(|line| row(line).is_none() && row(unlettered(line)).is_some_and(|row| row.1.len() > 1));
    let mut rows =
        Vec::from_iter(lines.iter().filter_map(|line| row(if has_letters { unlettered(line) } else { line })));
    // A lone mark above a board says whose turn it is.
    if matches!(&rows[..], [first, second, ..] if first.1.len() == 1 && second.1.len() > 2) {
        rows.remove(0);
    }
    if rows.iter().any(|row| row.1.len() != rows[0].1.len()) {
        rows = as_rhombus(&rows).unwrap_or(rows);
    }
    rows.into_iter().unzip()
}

/// A triangle or a hexagon of hexagonal cells, filled up with `?` to slanted rows of one length.
fn as_rhombus(rows: &[(usize, Vec<char>)]) -> Option<Vec<(usize, Vec<char>)>> {
    let starts = Vec::from_iter(rows.iter().enumerate().map(|(number, row)| row.0 + rows.len() - number));
    let left = starts.iter().copied().min()?;
    let padded = |(start, row): (usize, &(usize, Vec<char>))| {
        (start - left).is_multiple_of(2).then(|| [vec!['?'; (start - left) / 2], row.1.clone()].concat())
    };
    let mut cells = starts.into_iter().zip(rows).map(padded).collect::<Option<Cells>>()?;
    let width = cells.iter().map(Vec::len).max()?;
    cells.iter_mut().for_each(|row| row.resize(width, '?'));
    Some(cells.into_iter().enumerate().collect())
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
            ("GoState(komi=7.5)\n 2 X++\n 1 +O+\n   ABC", [3, 3]),
            ("W\n+---+\n|b..|\n|.w.|\n+---+", [1, 1]),
        ] {
            let lines: Vec<_> = drawing.lines().map(String::from).collect();
            assert_eq!(read(&lines), (indents.into(), vec![vec!['X', '.', '.'], vec!['.', 'O', '.']]), "{drawing}");
        }
    }

    #[test]
    fn a_triangle_or_a_hexagon_is_part_of_a_rhombus() {
        for (drawing, rows) in [
            ("  a b c\n 1 . O[@]\n  2 . .\n   3 .", [".OX", "..?", ".??"]),
            ("     a b\n  1 O . c\n 2 .[@].\n  3 . .", ["?O.", ".X.", "..?"]),
        ] {
            let cells = read(&Vec::from_iter(drawing.lines().map(String::from))).1;
            assert_eq!(Vec::from_iter(cells.iter().map(String::from_iter)), rows, "{drawing}");
        }
    }
}
