//! A spreadsheet's table, with a header and then a position or a game in each row.

use super::json::{self, SETUP_FIELDS};
use super::lines::{LINE_TOO_LONG, LONGEST_LINE, title_note};
use super::problem::{Place, Problem};
use super::{Found, Hints, Positions, move_list};
use crate::Registry;
use crate::engine::registry::GameEntry;
use crate::input::{Nesting, excerpt, json_cause, nearest};
use csv::{ReaderBuilder, StringRecord};
use serde_json::{Map, Number, Value, json};

/// Spreadsheets write semicolons where a comma is the decimal mark, and tabs to the clipboard.
const DELIMITERS: [u8; 3] = *b",;\t";
/// The parts of a Setup that have fields, in the order of [`GameEntry::setup_fields`].
const PARTS: [&str; 2] = ["rules", "position"];
/// How many lines of titles may stand above the header.
const MAX_TITLES: usize = 3;
const MAX_COLUMNS: usize = 256;

/// The line that names a table's columns.
pub(super) struct Header {
    names: Vec<String>,
    delimiter: u8,
    /// Where it starts in the text.
    offset: usize,
    line: u64,
    titles: Vec<String>,
}

fn reader<R: std::io::Read>(source: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(source)
}

/// The part of a Setup and the field in it that a column such as `seed` or `position.seed` stands for in a game.
fn field_of<'a>(column: &str, game: &'a GameEntry) -> Option<(&'static str, &'a str)> {
    PARTS.into_iter().zip(game.setup_fields()).find_map(|(part, fields)| {
        let name = column.strip_prefix(part).and_then(|rest| rest.strip_prefix('.')).unwrap_or(column);
        fields.iter().find(|field| field.eq_ignore_ascii_case(name)).map(|field| (part, field.as_str()))
    })
}

/// The field of a Setup that a column stands for.
fn setup_field(column: &str) -> Option<&'static str> {
    match &*column.to_lowercase().replace([' ', '_', '-'], "") {
        "board" => Some("position"),
        "movelist" => Some("moves"),
        name => SETUP_FIELDS.into_iter().find(|&field| field == name),
    }
}

impl Header {
    /// None if the text is no such table. `games` are those that it may be of.
    pub fn find(text: &str, games: &[&GameEntry]) -> Option<Self> {
        let (mut offset, mut titles) = (0, vec![]);
        for (line, text) in (1..).zip(text.split_inclusive('\n')) {
            let bare = text.trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c));
            if text.len() > LONGEST_LINE || titles.len() > MAX_TITLES {
                break;
            }
            if !bare.is_empty() && !bare.starts_with(['#', '`']) && !bare.starts_with("sep=") {
                let split = |delimiter| Some((delimiter, reader(text.as_bytes(), delimiter).records().next()?.ok()?));
                let is_header = |(_, cells): &(u8, StringRecord)| names_columns(cells, games);
                if let Some((delimiter, cells)) = DELIMITERS.into_iter().filter_map(split).find(is_header) {
                    let names = cells.iter().map(|name| name.trim().into()).collect();
                    return Some(Self { names, delimiter, offset, line, titles });
                }
                titles.push(title_note(bare));
            }
            offset += text.len();
        }
        None
    }

    /// A column that is passed over by mistake would give another position without a word.
    fn check(&self, games: &[&GameEntry]) -> Result<(), String> {
        if self.names.len() > MAX_COLUMNS {
            return Err(format!("the table has more than {MAX_COLUMNS} columns"));
        }
        let has = |field: &str| self.names.iter().any(|name| setup_field(name) == Some(field));
        let is_field = |name: &str| games.iter().any(|game| field_of(name, game).is_some());
        for (index, name) in self.names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let is_same = |other: &String| {
                other.eq_ignore_ascii_case(name) || setup_field(other).is_some_and(|own| Some(own) == setup_field(name))
            };
            let shown = excerpt(name, 60);
            if self.names[..index].iter().any(is_same) {
                return Err(format!("two columns stand for `{shown}`; rename one"));
            }
            let near = nearest(name, &["rules", "position", "moves"]).filter(|field| !has(field) && !is_field(name));
            if let Some(field) = near {
                return Err(format!(
                    "`{shown}` is no field of a Setup; write `{field}`, or rename it if it is a label"
                ));
            }
        }
        match has("moves") || has("position") || self.names.iter().any(|name| is_field(name)) {
            true => Ok(()),
            false => Err("no column is named `moves` or `position`".into()),
        }
    }
}

/// Whether the cells are a header, and not a title that happens to have a comma, or the heading of one game's moves.
fn names_columns(cells: &StringRecord, games: &[&GameEntry]) -> bool {
    let names = || cells.iter().map(str::trim).filter(|name| !name.is_empty());
    let is_field = |name: &str| games.iter().any(|game| field_of(name, game).is_some());
    let is_known = |name: &&str| name.eq_ignore_ascii_case("id") || setup_field(name).is_some() || is_field(name);
    let is_content = |name: &str| {
        let is_board =
            |game: &&GameEntry| game.game_type.reader().board_field(&[]) == field_of(name, game).map(|at| at.1);
        matches!(setup_field(name), Some("moves" | "position")) || (is_field(name) && games.iter().any(is_board))
    };
    match names().filter(is_known).count() {
        0 => false,
        1 => names().any(is_content) && names().count() > 1 && !cells.iter().any(|cell| cell.starts_with(' ')),
        _ => true,
    }
}

pub(super) fn positions<'a>(
    mut text: String,
    mut header: Header,
    registry: &'a Registry,
    hints: &'a Hints,
    notes: &mut Vec<String>,
) -> Result<Positions<'a>, Problem> {
    header.check(&hints.games(registry)?).map_err(|cause| Problem::unreadable(cause).at(Place::line(header.line)))?;
    if let Some((line, _)) = (1..).zip(text.lines()).find(|(_, line)| line.len() > LONGEST_LINE) {
        return Err(Problem::unreadable(LINE_TOO_LONG).at(Place::line(line)));
    }
    notes.append(&mut header.titles);
    text.drain(..header.offset);
    let (mut rows, mut cells) = (reader(std::io::Cursor::new(text), header.delimiter), StringRecord::new());
    Ok(Box::new(std::iter::from_fn(move || {
        loop {
            let start = rows.position().clone();
            if !rows.read_record(&mut cells).expect("a string is UTF-8, and its rows may have any length") {
                return None;
            }
            let written = &rows.get_ref().get_ref()[start.byte() as usize..rows.position().byte() as usize];
            let blank_lines = written.len() - written.trim_start_matches('\n').len();
            let place = Place::line(header.line + start.line() - 1 + blank_lines as u64);
            let is_comment = cells[0].starts_with("# ") || cells[0].starts_with("```");
            let is_empty = cells.iter().skip(usize::from(is_comment)).all(|cell| cell.trim().is_empty());
            // Joined files repeat their header.
            if !is_empty && !cells.iter().map(str::trim).eq(&header.names) {
                let row = Row { header: &header, cells: &cells, registry, hints };
                return Some(row.read(written.trim(), place));
            }
        }
    })))
}

struct Row<'a> {
    header: &'a Header,
    cells: &'a StringRecord,
    registry: &'a Registry,
    hints: &'a Hints,
}

impl Row<'_> {
    fn read(&self, written: &str, place: Place) -> Result<Found, Problem> {
        let object = self.check(written).and_then(|()| self.fields()).map_err(|problem| problem.at(place))?;
        json::read(object, place, self.registry, self.hints)
    }

    fn check(&self, written: &str) -> Result<(), Problem> {
        let (count, columns) = (self.cells.len(), self.header.names.len());
        let last = self.cells.iter().next_back().unwrap_or_default();
        let ends_in_quotes = written.ends_with(&format!("\"{}", last.trim_end().replace('"', "\"\"")));
        let cause = if ends_in_quotes && written.matches('"').count() % 2 == 1 {
            "a quote is not closed, so the row may be cut off".into()
        } else if written.len() > LONGEST_LINE {
            LINE_TOO_LONG.into()
        } else if count < columns {
            format!("the row has {count} of the header's {columns} cells, so it may be cut off")
        } else if self.cells.iter().skip(columns).any(|cell| !cell.trim().is_empty()) {
            let delimiter = char::from(self.header.delimiter);
            format!(
                "the row has {count} cells and the header {columns}; put quotes around a cell that holds {delimiter:?}"
            )
        } else {
            return Ok(());
        };
        Err(Problem::unreadable(cause))
    }

    /// Each column's name and its cell.
    fn columns(&self) -> impl Iterator<Item = (&str, &str)> {
        self.header.names.iter().map(String::as_str).zip(self.cells)
    }

    fn cell(&self, field: &str) -> Option<&str> {
        let cell = self.columns().find(|(name, _)| setup_field(name) == Some(field))?.1.trim();
        Some(cell).filter(|cell| !cell.is_empty())
    }

    /// The row's Setup and its labels.
    fn fields(&self) -> Result<Map<String, Value>, Problem> {
        let unnamed = || Problem::unreadable("the row names no game; fill in a column `game`, or give the game's name");
        let name = self.cell("game").or(self.hints.game.as_deref()).ok_or_else(unnamed)?;
        let name = if self.registry.game(name).is_ok() { name.into() } else { name.to_lowercase() };
        let game = self.registry.game(&name)?;
        let mut setup = self.cell("moves").map_or(Ok(json!({})), |cell| moves(cell, game))?;
        setup["game"] = name.into();
        for field in ["rules", "position", "record"] {
            let Some(cell) = self.cell(field) else { continue };
            setup[field] = match (value(cell, field)?, game.game_type.reader().board_field(&[cell.into()])) {
                (typed, Some(board)) if field == "position" && !typed.is_object() => json!({board: typed}),
                (value, _) => value,
            };
        }
        let mut labels = Map::new();
        for (number, (name, cell)) in (1..).zip(self.columns()).filter(|(_, (name, _))| setup_field(name).is_none()) {
            let is_any_games = || self.registry.games().iter().any(|game| field_of(name, game).is_some());
            match field_of(name, game) {
                _ if cell.trim().is_empty() && (name.is_empty() || is_any_games()) => {}
                Some((part, field)) if setup[part].is_null() || setup[part].is_object() => {
                    setup[part][field] = value(cell.trim(), name)?;
                }
                _ if name.is_empty() => _ = labels.insert(format!("column {number}"), label(cell)),
                _ => _ = labels.insert(name.into(), label(cell)),
            }
        }
        labels.append(setup.as_object_mut().expect("a Setup is an object"));
        Ok(labels)
    }
}

/// A number stays one only if nothing is lost by that, as the zeros of `007` would be.
fn label(cell: &str) -> Value {
    cell.parse::<Number>().ok().filter(|number| number.to_string() == cell).map_or_else(|| cell.into(), Value::Number)
}

/// JSON, or else text. A run of cells is text, though it may look like a huge number.
fn value(cell: &str, column: &str) -> Result<Value, Problem> {
    if !cell.starts_with(['{', '[']) {
        let whole = cell.strip_suffix(".0").unwrap_or(cell).parse::<u64>().map(Value::from);
        return Ok(whole
            .or_else(|_| cell.to_lowercase().parse::<bool>().map(Value::from))
            .unwrap_or_else(|_| cell.into()));
    }
    json::check_size(&Nesting::of(cell))?;
    // Python writes its lists and dictionaries with single quotes.
    let json = if cell.contains('"') { cell.into() } else { cell.replace('\'', "\"") };
    serde_json::from_str(&json)
        .map_err(|error| Problem::unreadable(format!("invalid JSON in `{column}`: {}", json_cause(&error))))
}

/// A Setup with the moves in a cell: a JSON array, or as they are typed. Moves that hold spaces need a mark between them.
fn moves(cell: &str, game: &GameEntry) -> Result<Value, Problem> {
    const MARKS: [char; 3] = ['|', ';', '\n'];
    if cell.starts_with('[') {
        return Ok(json!({"moves": value(cell, "moves")?}));
    }
    let listed = move_list::moves(cell);
    if listed.first().is_some_and(|first| game.game_type.reader().is_move(first)) {
        return Ok(move_list::setup(listed));
    }
    let words: Vec<String> = match cell.contains(MARKS) {
        true => cell.split(MARKS).map(str::trim).filter(|word| !word.is_empty()).map(String::from).collect(),
        false => cell.split_whitespace().map(String::from).collect(),
    };
    Ok(json!({"moves": game.game_type.split_moves(&words)}))
}
