//! Telling cells, moves and titles apart in typed text.

use super::board::{Board, Row};
use super::lines::{Line, words};
use super::move_list;
use super::problem::Problem;
use crate::engine::registry::GameEntry;
use crate::games::entry::ending;
use crate::input::{excerpt, padded_digit};

/// What the games that a text may be of make of its words.
pub(super) struct Vocabulary<'a>(pub Vec<&'a GameEntry>);

impl Vocabulary<'_> {
    pub fn cell_count(&self, word: &str) -> Option<usize> {
        self.0.iter().find_map(|game| game.game_type.reader().cell_count(word))
    }

    fn is_move(&self, word: &str) -> bool {
        self.0.iter().any(|game| game.game_type.reader().is_move(word))
    }

    /// A title has a real word and little else that could be content, so that a mistyped row never passes for one.
    pub fn is_title(&self, line: &Line) -> bool {
        let all: Vec<&str> = words(line.text).collect();
        let is_content = |word: &str| self.cell_count(word).is_some() || self.is_move(word) || ending(word).is_some();
        let is_prose = |word: &&str| {
            let letters: Vec<char> = word.chars().filter(|c| c.is_alphabetic()).collect();
            let like_cells = letters.iter().filter(|letter| self.cell_count(&letter.to_string()).is_some()).count();
            let is_wordy = letters.len() >= 3 && 2 * letters.len() >= word.chars().count();
            is_wordy && 2 * like_cells <= letters.len() && !is_content(word)
        };
        let content = all.iter().filter(|word| is_content(word)).count();
        line.number.is_some() && all.iter().any(is_prose) && 2 * content <= all.len() && !self.has_moves(line)
    }

    pub fn has_moves(&self, line: &Line) -> bool {
        move_list::moves(line.text).first().is_some_and(|word| self.is_move(word))
    }

    pub fn rows(&self, line: &Line) -> Result<Vec<Row>, Problem> {
        line.rows().map(|words| self.row(line, words)).collect()
    }

    fn row(&self, line: &Line, words: Vec<&str>) -> Result<Row, Problem> {
        let digits = words.iter().map(|word| padded_digit(word)).collect::<Option<Vec<_>>>();
        let words = digits.filter(|digits| digits.len() > 1).unwrap_or(words);
        let counts = words.iter().map(|word| self.cell_count(word).ok_or_else(|| line.refuse(self.not_a_cell(word))));
        let counts = counts.collect::<Result<Vec<_>, _>>()?;
        let is_number = |word: &&str| word.len() == 2 && word.bytes().all(|byte| byte.is_ascii_digit());
        if words.len() > 1 && words.iter().all(is_number) {
            let word = words.iter().find(|word| !word.starts_with('0')).unwrap_or(&words[0]);
            return Err(line.refuse(format!("\"{word}\" is a number of two digits, but a cell is one digit")));
        }
        if let Some((word, _)) =
            words.iter().zip(&counts).find(|(_, count)| **count > 1).filter(|_| counts.contains(&1))
        {
            let word = excerpt(word, 20);
            return Err(line.refuse(format!(
                "\"{word}\" is several cells, beside single ones; a cell is one digit, and rows have no numbers"
            )));
        }
        let is_spaced = counts.iter().all(|&count| count == 1);
        Ok(Row { line: line.number, text: words.join(" "), cells: counts.iter().sum(), is_spaced })
    }

    fn not_a_cell(&self, word: &str) -> String {
        if self.cell_count("0").is_none() {
            return "expected JSON: a position or a Setup".into();
        }
        let wrong = word.chars().find(|c| self.cell_count(&c.to_string()).is_none());
        let shown = match wrong.filter(|_| !word.chars().all(char::is_alphabetic) || word.chars().count() == 1) {
            Some(wrong) => format!("{wrong:?} is not a cell"),
            None => format!("\"{}\" is not made of cells", excerpt(word, 20)),
        };
        let colors = if self.cell_count("red").is_some() { " or a colour" } else { "" };
        format!("{shown}; expected a digit{colors} for each, or \"# \" before a comment")
    }

    /// Whether a board has the one size that some preset is played on.
    pub fn is_standard(&self, board: &Board) -> bool {
        let has_likeness = |game: &&GameEntry| game.game_type.reader().likeness(&board.position(game)?);
        self.0.iter().any(|game| has_likeness(game).is_some())
    }

    /// Whether a line holds a whole board.
    pub fn is_board(&self, rows: &[Row]) -> bool {
        let is_flat = |game: &&GameEntry| game.game_type.reader().flat_board_cells() == Some(rows[0].cells);
        rows.len() > 1 || self.0.iter().any(is_flat)
    }
}
