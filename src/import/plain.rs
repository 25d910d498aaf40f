//! What a text that is not JSON objects holds: a list of moves, one board or several.

use super::board::{Board, Row};
use super::draft::{Draft, Form, as_any_game};
use super::lines::{Line, lines, title_note, words};
use super::problem::{Choice, Place, Problem, holds};
use super::{Boards, Found, Hints, move_list};
use crate::Registry;
use crate::engine::registry::GameEntry;
use crate::games::entry::ending;
use crate::input::excerpt;
use serde_json::json;

pub(super) enum Piece {
    Board(Board),
    /// A list of moves, and the games whose moves are written so.
    Moves(Draft, Vec<String>),
}

impl Piece {
    pub fn read(&self, registry: &Registry, hints: &Hints) -> Result<Found, Problem> {
        match self {
            Piece::Board(board) => board.read(registry, hints),
            Piece::Moves(draft, names) => {
                let games: Vec<_> =
                    hints.games(registry)?.into_iter().filter(|game| names.contains(&game.name)).collect();
                as_any_game(&games, hints, |_, hints| draft.complete(registry, hints))
            }
        }
    }
}

/// What the games that a text may be of make of its words.
struct Vocabulary<'a>(&'a [&'a GameEntry]);

impl Vocabulary<'_> {
    fn cell_count(&self, word: &str) -> Option<usize> {
        self.0.iter().find_map(|game| game.game_type.reader().cell_count(word))
    }

    fn is_move(&self, word: &str) -> bool {
        self.0.iter().any(|game| game.game_type.reader().is_move(word))
    }

    /// A title has a real word and little else that could be content, so that a mistyped row never passes for one.
    fn is_title(&self, line: &Line) -> bool {
        let all: Vec<&str> = words(&line.text).collect();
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

    fn has_moves(&self, line: &Line) -> bool {
        move_list::moves(&line.text).first().is_some_and(|word| self.is_move(word))
    }

    fn rows(&self, line: &Line) -> Result<Vec<Row>, Problem> {
        let refuse = |message: String| Problem::unreadable(message).at(Place { line: line.number, item: None });
        let row = |words: Vec<&str>| {
            let counts = words.iter().map(|word| self.cell_count(word).ok_or_else(|| refuse(self.not_a_cell(word))));
            let counts = counts.collect::<Result<Vec<_>, _>>()?;
            let is_spaced = counts.iter().all(|&count| count == 1);
            if let Some((word, _)) = words.iter().zip(&counts).find(|(_, count)| **count > 1 && counts.contains(&1)) {
                let word = excerpt(word, 20);
                return Err(refuse(format!(
                    "\"{word}\" is several cells, beside single ones; a cell is one digit, and rows have no numbers"
                )));
            }
            Ok(Row { line: line.number, text: words.join(" "), cells: counts.iter().sum(), is_spaced })
        };
        line.rows().map(row).collect()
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
    fn is_standard(&self, board: &Board) -> bool {
        let has_likeness = |game: &&GameEntry| game.game_type.reader().likeness(&board.position(game)?);
        self.0.iter().any(|game| has_likeness(game).is_some())
    }

    /// Whether a line holds a whole board.
    fn is_board(&self, rows: &[Row]) -> bool {
        let is_flat = |game: &&GameEntry| game.game_type.reader().flat_board_cells() == Some(rows[0].cells);
        rows.len() > 1 || self.0.iter().any(is_flat)
    }
}

/// `games` are those that the text may be of.
pub(super) fn pieces(
    text: &str,
    games: &[&GameEntry],
    registry: &Registry,
    hints: &Hints,
    notes: &mut Vec<String>,
) -> Result<Vec<Piece>, Problem> {
    let vocabulary = Vocabulary(games);
    let (mut kept, mut is_titled, mut inner_title) = (Vec::<Line>::new(), false, None);
    for mut line in lines(text, &|word| vocabulary.cell_count(word) == Some(1))? {
        if (kept.is_empty() || line.follows_gap) && !is_titled && vocabulary.is_title(&line) {
            is_titled = true;
            if kept.is_empty() { notes.push(title_note(&line.text)) } else { inner_title = Some(line) }
        } else {
            line.follows_gap |= std::mem::take(&mut is_titled);
            kept.push(line);
        }
    }
    let first = kept.first().ok_or_else(|| Problem::unreadable("there is no board or game in it"))?;
    // Only another board can follow a title. Elsewhere it may be a mistyped row or move.
    let refuse_inner_title = || match &inner_title {
        Some(title) => {
            let message = format!("\"{}\" is no row or move; put \"# \" before a comment", excerpt(&title.text, 40));
            Err(Problem::unreadable(message).at(Place { line: title.number, item: None }))
        }
        None => Ok(()),
    };
    if is_titled || vocabulary.has_moves(first) {
        refuse_inner_title()?;
    }
    if vocabulary.has_moves(first) {
        let (setup, lines) = move_list::read(&kept);
        let mut draft = Draft::new(Form::Moves, setup, Place { line: first.number, item: None });
        draft.lines = lines;
        let fits = |game: &&&GameEntry| Vocabulary(&[**game]).has_moves(first);
        return Ok(vec![Piece::Moves(draft, games.iter().filter(fits).map(|game| game.name.clone()).collect())]);
    }
    let by_line = kept.iter().map(|line| vocabulary.rows(line)).collect::<Result<Vec<_>, _>>()?;
    let whole = Board(by_line.concat());
    let parts = match by_line.iter().all(|rows| vocabulary.is_board(rows)) {
        true => by_line.into_iter().map(Board).collect(),
        false => groups(&kept, by_line),
    };
    // Blank lines between single rows are only spacing.
    let may_be_many =
        parts.len() > 1 && parts.iter().filter(|board| vocabulary.is_board(&board.0)).count() * 2 > parts.len();
    let boards = match hints.boards {
        _ if !may_be_many => Boards::One,
        Some(boards) => boards,
        None if inner_title.is_some() || parts.iter().all(|part| vocabulary.is_standard(part)) => Boards::Many,
        None if vocabulary.is_standard(&whole) => Boards::One,
        None if !holds(&whole.read(registry, hints)) => Boards::Many,
        None => {
            let choice = |label: String, boards: Boards| Choice { label, hints: json!({"boards": boards}) };
            let choices =
                vec![choice(format!("{} boards", parts.len()), Boards::Many), choice("One board".into(), Boards::One)];
            return Err(Problem::ambiguous(format!("Is this {} boards, or one?", parts.len()), choices));
        }
    };
    match boards {
        Boards::One => refuse_inner_title().map(|()| vec![Piece::Board(whole)]),
        Boards::Many => Ok(parts.into_iter().map(Piece::Board).collect()),
    }
}

/// The rows of each run of lines between gaps.
fn groups(lines: &[Line], rows: Vec<Vec<Row>>) -> Vec<Board> {
    let mut groups: Vec<Board> = vec![];
    for (line, rows) in lines.iter().zip(rows) {
        match groups.last_mut().filter(|_| !line.follows_gap) {
            Some(Board(group)) => group.extend(rows),
            None => groups.push(Board(rows)),
        }
    }
    groups
}
