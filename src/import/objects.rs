//! Cutting JSON into its objects: one a line, pretty-printed, or in an array. A bad one costs only itself.

use super::lines::title_note;
use super::problem::{Cause, Place, Problem};
use super::{LARGEST_ITEM, json};
use crate::input::{Nesting, as_text, json_cause};
use serde_json::{Map, Value};
use std::io::{self, BufRead, Chain, Cursor, Read};

/// White space, an array's punctuation, and the byte-order marks of joined files.
const BETWEEN_OBJECTS: &[u8] = b" \t\r\n,[]\0\x1a\xef\xbb\xbf";
/// What comments and Markdown fences start with.
const COMMENT_MARKS: &[u8] = b"#/`";

pub(super) enum Start<R> {
    Json(Objects<Chain<Cursor<Vec<u8>>, R>>),
    /// The whole text, in which no line starts with an object.
    Plain(String),
}

/// Reads up to the first line that starts with an object. One line of words before it is a title.
pub(super) fn start<R: BufRead>(mut source: R, notes: &mut Vec<String>) -> Result<Start<R>, Problem> {
    let (mut head, mut is_line_start) = (vec![], true);
    loop {
        let Some(&byte) = source.fill_buf().map_err(unreadable)?.first() else {
            return Ok(Start::Plain(text_of(&head, 1)?.into()));
        };
        if byte == b'{' && is_line_start {
            break;
        }
        if head.len() == LARGEST_ITEM {
            return Err(Problem::unreadable("it is larger than 8 MiB, and is not JSON objects"));
        }
        is_line_start = is_line_end(byte) || (is_line_start && BETWEEN_OBJECTS.contains(&byte));
        head.push(byte);
        source.consume(1);
    }
    let is_text = |line: &&mut [u8]| {
        line.iter().find(|byte| !BETWEEN_OBJECTS.contains(byte)).is_some_and(|first| !COMMENT_MARKS.contains(first))
    };
    if let [title] = &mut head.split_mut(|&byte| is_line_end(byte)).filter(is_text).take(2).collect::<Vec<_>>()[..]
        && !title.iter().any(|byte| b"\"{}".contains(byte))
        && let Ok(text) = as_text(title)
    {
        notes.push(title_note(text.trim()));
        title.fill(b' ');
    }
    let source = Cursor::new(head).chain(source);
    Ok(Start::Json(Objects { source, line: 1, previous: b'\n', items: None, has_failed: false }))
}

/// For bytes that start on `line`.
fn text_of(bytes: &[u8], line: u64) -> Result<&str, Problem> {
    as_text(without_padding(bytes)).map_err(|error| Problem::not_text(error, line))
}

/// A crash can leave NULs at the end of a file.
fn without_padding(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0 && !byte.is_ascii_whitespace()).map_or(0, |last| last + 1)]
}

fn unreadable(error: io::Error) -> Problem {
    Problem::unreadable(format!("it cannot be read: {error}"))
}

/// An object and where it starts. A problem with invalid JSON has the place of the fault.
type Entry = Result<(Place, Map<String, Value>), Problem>;

pub(super) struct Objects<R> {
    source: R,
    /// The line of the next byte, and the byte before it.
    line: u64,
    previous: u8,
    /// How many items have been read, while in an array.
    items: Option<u64>,
    has_failed: bool,
}

impl<R: BufRead> Iterator for Objects<R> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        if self.has_failed {
            return None;
        }
        self.next_entry().unwrap_or_else(|error| {
            self.has_failed = true;
            Some(Err(unreadable(error).at(Place::line(self.line))))
        })
    }
}

impl<R: BufRead> Objects<R> {
    fn next_entry(&mut self) -> io::Result<Option<Entry>> {
        loop {
            match self.peek()? {
                None => {
                    let cut_off = Problem::unreadable("the array is not closed, so the text may be cut off");
                    return Ok(self.items.take().map(|_| Err(cut_off.at(Place::line(self.line)))));
                }
                Some(b'{') => return self.object().map(Some),
                Some(byte) if BETWEEN_OBJECTS.contains(&byte) => self.pass(byte),
                Some(first) if COMMENT_MARKS.contains(&first) => self.skip_line()?,
                Some(_) => {
                    let (place, in_array) = (self.next_place(), self.items.is_some());
                    // An array may be all on one line, so there the next object ends the damage.
                    while let Some(byte) =
                        self.peek()?.filter(|&byte| !(is_line_end(byte) || (in_array && byte == b'{')))
                    {
                        if byte == b']' { self.pass(byte) } else { self.advance(byte) }
                    }
                    let cause = r#"expected a game as a JSON object, such as {"game":"strands","moves":["e6"]}"#;
                    return Ok(Some(Err(Problem::unreadable(cause).at(place))));
                }
            }
        }
    }

    fn next_place(&mut self) -> Place {
        self.items = self.items.map(|count| count + 1);
        Place { line: Some(self.line), item: self.items }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.source.fill_buf()?.first().copied())
    }

    fn skip_line(&mut self) -> io::Result<()> {
        while let Some(byte) = self.peek()?.filter(|&byte| !is_line_end(byte)) {
            self.advance(byte);
        }
        Ok(())
    }

    /// Moves over a byte that is in no object.
    fn pass(&mut self, byte: u8) {
        match byte {
            b'[' => self.items = Some(0),
            b']' => self.items = None,
            _ => {}
        }
        self.advance(byte);
    }

    fn advance(&mut self, byte: u8) {
        self.source.consume(1);
        self.line += u64::from(byte == b'\r' || (byte == b'\n' && self.previous != b'\r'));
        self.previous = byte;
    }

    /// Reads to the closing brace, or, if the object was cut off, to the next line that starts with `{`.
    fn object(&mut self) -> io::Result<Entry> {
        let (place, line, mut text, mut nesting) = (self.next_place(), self.line, Vec::new(), Nesting::default());
        let (mut is_line_start, mut awaits_value) = (false, false);
        while let Some(byte) = self.peek()?.filter(|_| !nesting.has_ended) {
            if is_line_start && COMMENT_MARKS.contains(&byte) {
                self.skip_line()?;
                continue;
            }
            is_line_start = is_line_end(byte) || (is_line_start && byte.is_ascii_whitespace());
            if byte == b'{' && is_line_end(self.previous) && !text.is_empty() && !awaits_value {
                break;
            }
            // After a colon on the first line, the object is more likely torn than spread over several.
            if !byte.is_ascii_whitespace() {
                awaits_value = byte == b':' && self.line > line;
            }
            self.advance(byte);
            if text.len() <= LARGEST_ITEM {
                text.push(byte);
            }
            nesting.follow(&[byte]);
            if is_line_end(byte) {
                nesting.end_line();
            }
        }
        if text.len() > LARGEST_ITEM {
            return Ok(Err(Problem::unreadable("the game is larger than 8 MiB").at(place)));
        }
        Ok(json::check_size(&nesting).map_err(|problem| problem.at(place)).and_then(|()| parse(&text, place, line)))
    }
}

fn parse(bytes: &[u8], place: Place, line: u64) -> Entry {
    let bytes = without_padding(bytes);
    let error = match serde_json::from_slice(bytes) {
        Ok(object) => return Ok((place, object)),
        Err(error) => error,
    };
    if error.is_eof() && place.item.is_none() && !bytes.iter().copied().any(is_line_end) {
        return Err(Problem::from(Cause::TornLine).at(place));
    }
    text_of(bytes, line)?;
    let cause = format!("invalid JSON at column {}: {}", error.column(), json_cause(&error));
    Err(Problem::unreadable(cause).at(Place { line: Some(line + error.line().saturating_sub(1) as u64), ..place }))
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_and_games(text: &str) -> Vec<(u64, Option<String>)> {
        let Ok(Start::Json(objects)) = start(text.as_bytes(), &mut vec![]) else { panic!("no object in {text}") };
        let summary = |entry: Entry| match entry {
            Ok((place, object)) => (place.line.unwrap(), Some(object["game"].as_str().unwrap().into())),
            Err(problem) => (problem.place.line.unwrap(), None),
        };
        objects.map(summary).collect()
    }

    #[test]
    fn a_game_cut_off_anywhere_costs_only_itself() {
        let game = r#"{"game":"a}\"","rules":{"x":[1,{}]},"moves":["1"]}"#;
        for cut in 1..game.len() {
            let found = lines_and_games(&format!("{game}\r\n{}\r\n{game}", &game[..cut]));
            assert_eq!(found, [(1, Some("a}\"".into())), (2, None), (3, Some("a}\"".into()))], "cut at {cut}");
        }
    }

    #[test]
    fn layout_does_not_matter() {
        let text = "# two\n[\n  {\n \"game\": \"a\", \"rules\":\n{}\n  },\n\n{\"game\":\"b\"} ]\noops\n";
        assert_eq!(lines_and_games(text), [(3, Some("a".into())), (8, Some("b".into())), (9, None)]);
    }
}
