//! What a typed text holds: a list of moves, one board or several.

use super::board::{Board, Row};
use super::draft::{Draft, Form, as_any_game};
use super::lines::{Cursor, Line, Text, title_note};
use super::problem::{Choice, Place, Problem, holds};
use super::vocabulary::Vocabulary;
use super::{Boards, Found, Hints, Positions, move_list};
use crate::Registry;
use crate::input::excerpt;
use serde_json::json;
use std::iter::{from_fn, once};

/// More than any game's board has, with a row of numbers.
const MAX_ROWS: usize = 256;
const MAX_CELLS: usize = MAX_ROWS * MAX_ROWS;

/// Where one board ends and the next starts.
#[derive(Clone, Copy, PartialEq)]
enum Division {
    AtEachLine,
    AtGaps,
    Nowhere,
}

/// The text is read several times over, so that no more than one board is ever held.
struct Plain<'a> {
    text: Text,
    vocabulary: Vocabulary<'a>,
    registry: &'a Registry,
    hints: &'a Hints,
}

pub(super) fn positions<'a>(
    text: String,
    registry: &'a Registry,
    hints: &'a Hints,
    notes: &mut Vec<String>,
) -> Result<Positions<'a>, Problem> {
    let vocabulary = Vocabulary(hints.games(registry)?);
    let text = Text::new(text, &|word| vocabulary.cell_count(word) == Some(1))?;
    let plain = Plain { text, vocabulary, registry, hints };
    let (title, first) = plain.next_titled(&mut Cursor::default());
    notes.extend(title.map(|title| title_note(title.text)));
    let first = first.ok_or_else(|| Problem::unreadable("there is no board or game in it"))?;
    if plain.vocabulary.has_moves(&first) {
        return Ok(Box::new(once(Ok(plain.game(&first)?))));
    }
    let (division, mut at) = (plain.division()?, Cursor::default());
    Ok(Box::new(from_fn(move || {
        let board = plain.next_board(&mut at, division).transpose()?;
        Some(board.and_then(|board| board.read(registry, hints)))
    })))
}

/// The error for a title that no board follows, which may be a mistyped row or move.
fn misplaced(title: &Line) -> Problem {
    title.refuse(format!("\"{}\" is no row or move; put \"# \" before a comment", excerpt(title.text, 40)))
}

impl Plain<'_> {
    /// A title, if one comes next, and the line after it.
    fn next_titled(&self, at: &mut Cursor) -> (Option<Line<'_>>, Option<Line<'_>>) {
        let is_first = *at == Cursor::default();
        match self.text.next_line(at) {
            Some(title) if (is_first || title.follows_gap) && self.vocabulary.is_title(&title) => {
                (Some(title), self.text.next_line(at).map(|line| Line { follows_gap: true, ..line }))
            }
            line => (None, line),
        }
    }

    /// Each line of content, with the title above it unless that is the text's own. The last may be only a title.
    fn titled_lines(&self) -> impl Iterator<Item = (Option<Line<'_>>, Option<Line<'_>>)> {
        let mut at = Cursor::default();
        let first = (None, self.next_titled(&mut at).1);
        let rest = std::iter::repeat_with(move || self.next_titled(&mut at));
        once(first).chain(rest.take_while(|(title, line)| title.is_some() || line.is_some()))
    }

    /// The game in a list of moves.
    fn game(&self, first: &Line) -> Result<Found, Problem> {
        let mut title = None;
        let lines = self.titled_lines().map_while(|(above, line)| {
            title = above;
            line.filter(|_| title.is_none())
        });
        let (setup, lines) = move_list::read(lines)?;
        if let Some(title) = title {
            return Err(misplaced(&title));
        }
        let mut draft = Draft::new(Form::Moves, setup, Place { line: first.number, item: None });
        draft.lines = lines;
        let mut games = self.vocabulary.0.clone();
        games.retain(|&game| Vocabulary(vec![game]).has_moves(first));
        as_any_game(&games, self.hints, |_, hints| draft.complete(self.registry, hints))
    }

    fn next_board(&self, at: &mut Cursor, division: Division) -> Result<Option<Board>, Problem> {
        let (mut rows, mut cells, mut ahead) = (Vec::<Row>::new(), 0, *at);
        while let (_, Some(line)) = self.next_titled(&mut ahead) {
            let starts_board = division == Division::AtEachLine || (division == Division::AtGaps && line.follows_gap);
            if starts_board && !rows.is_empty() {
                break;
            }
            *at = ahead;
            let more = self.vocabulary.rows(&line)?;
            cells += more.iter().map(|row| row.cells).sum::<usize>();
            rows.extend(more);
            if rows.len() > MAX_ROWS || cells > MAX_CELLS {
                let size = if cells > MAX_CELLS { format!("{MAX_CELLS} cells") } else { format!("{MAX_ROWS} rows") };
                return Err(line.refuse(format!("the board has more than {size}; put a blank line between boards")));
            }
        }
        Ok((!rows.is_empty()).then_some(Board(rows)))
    }

    /// Whether the text is one board or many, and what divides them.
    fn division(&self) -> Result<Division, Problem> {
        let Self { vocabulary, registry, hints, .. } = self;
        let is_board = |line: Line| vocabulary.rows(&line).is_ok_and(|rows| vocabulary.is_board(&rows));
        let is_by_line = self.titled_lines().filter_map(|(_, line)| line).all(is_board);
        let division = if is_by_line { Division::AtEachLine } else { Division::AtGaps };
        let (mut parts, mut like_boards, mut all_are_standard, mut at) = (0, 0, true, Cursor::default());
        while let Some(part) = self.next_board(&mut at, division)? {
            parts += 1;
            like_boards += usize::from(vocabulary.is_board(&part.0));
            all_are_standard = all_are_standard && vocabulary.is_standard(&part);
        }
        let inner_title = match self.titled_lines().filter(|(title, _)| title.is_some()).last() {
            Some((Some(title), None)) => return Err(misplaced(&title)),
            last => last.and_then(|(title, _)| title),
        };
        // Blank lines between single rows are only spacing.
        let may_be_many = parts > 1 && like_boards * 2 > parts;
        let whole = self.next_board(&mut Cursor::default(), Division::Nowhere);
        let boards = match (hints.boards, whole.as_ref().ok().and_then(Option::as_ref)) {
            _ if !may_be_many => Boards::One,
            (Some(boards), _) => boards,
            _ if inner_title.is_some() || all_are_standard => Boards::Many,
            (None, Some(whole)) if vocabulary.is_standard(whole) => Boards::One,
            (None, Some(whole)) if holds(&whole.read(registry, hints)) => {
                let choice = |label: String, boards: Boards| Choice { label, hints: json!({"boards": boards}) };
                let choices =
                    vec![choice(format!("{parts} boards"), Boards::Many), choice("One board".into(), Boards::One)];
                return Err(Problem::ambiguous(format!("Is this {parts} boards, or one?"), choices));
            }
            (None, _) => Boards::Many,
        };
        match (boards, inner_title) {
            (Boards::Many, _) => Ok(division),
            (Boards::One, Some(title)) => Err(misplaced(&title)),
            (Boards::One, None) => whole.map(|_| Division::Nowhere),
        }
    }
}
