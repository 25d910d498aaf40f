//! Reading a file of games one at a time: one a line, pretty-printed, or in an array. A bad one is skipped.

use crate::cli::record::check_version;
use crate::cli::user_file::LARGEST_ITEM;
use serde_json::Value;
use std::io::{self, BufRead};

/// One game of the file, or why it cannot be read.
#[derive(Debug, PartialEq)]
pub(in crate::cli) struct Entry {
    /// Where it starts, or for invalid JSON, where the fault is.
    pub line: u64,
    pub setup: Result<Value, String>,
}

pub(in crate::cli) struct GamesFile<R> {
    source: R,
    /// The line of the next byte, and the byte before it.
    line: u64,
    previous: u8,
}

impl<R: BufRead> GamesFile<R> {
    pub fn new(source: R) -> Self {
        Self { source, line: 1, previous: b'\n' }
    }

    pub fn next_entry(&mut self) -> io::Result<Option<Entry>> {
        loop {
            let line = self.line;
            match self.peek()? {
                None => return Ok(None),
                Some(b'{') => return self.object().map(Some),
                // Between games: white space, an array's punctuation, and the byte-order marks of joined files.
                Some(byte) if b" \t\r\n,[]\0\x1a\xef\xbb\xbf".contains(&byte) => self.advance(byte),
                Some(first) => {
                    while let Some(byte) = self.peek()?.filter(|&byte| !is_line_end(byte)) {
                        self.advance(byte);
                    }
                    // Comments and Markdown fences are passed over.
                    if !b"#/`".contains(&first) {
                        let cause =
                            "expected a game as a JSON object, such as {\"game\":\"strands\",\"moves\":[\"e6\"]}";
                        return Ok(Some(Entry { line, setup: Err(cause.into()) }));
                    }
                }
            }
        }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.source.fill_buf()?.first().copied())
    }

    fn advance(&mut self, byte: u8) {
        self.source.consume(1);
        self.line += u64::from(byte == b'\r' || (byte == b'\n' && self.previous != b'\r'));
        self.previous = byte;
    }

    /// Reads to the closing brace, or, if the object was cut off, to the next line that starts with `{`.
    fn object(&mut self) -> io::Result<Entry> {
        let (line, mut text, mut nesting) = (self.line, Vec::new(), Nesting::default());
        while let Some(byte) = self.peek()? {
            let is_value = nesting.after_colon && self.line > line + 1;
            if byte == b'{' && is_line_end(self.previous) && !text.is_empty() && !is_value {
                break;
            }
            self.advance(byte);
            if text.len() <= LARGEST_ITEM {
                text.push(byte);
            }
            nesting.follow(byte);
            if nesting.depth == 0 {
                break;
            }
        }
        if text.len() > LARGEST_ITEM {
            return Ok(Entry { line, setup: Err("the game is larger than 8 MiB".into()) });
        }
        // A name saved in a legacy encoding is no reason to lose the game.
        Ok(match serde_json::from_str::<Value>(String::from_utf8_lossy(&text).trim_end()) {
            Ok(setup) => Entry { line, setup: check_version(setup.get("record")).map(|()| setup) },
            Err(error) => {
                let message = error.to_string();
                let cause = message.split(" at line ").next().unwrap_or_default();
                let setup = Err(format!("invalid JSON at column {}: {cause}", error.column()));
                Entry { line: line + error.line().saturating_sub(1) as u64, setup }
            }
        })
    }
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// Follows JSON just far enough to know where an object ends.
#[derive(Default)]
struct Nesting {
    depth: u64,
    in_string: bool,
    escaped: bool,
    after_colon: bool,
}

impl Nesting {
    fn follow(&mut self, byte: u8) {
        let escaped = std::mem::take(&mut self.escaped);
        match byte {
            b'\n' | b'\r' => self.in_string = false,
            _ if escaped => {}
            b'"' => self.in_string = !self.in_string,
            b'\\' => self.escaped = self.in_string,
            b'{' if !self.in_string => self.depth += 1,
            b'}' if !self.in_string => self.depth -= 1,
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            self.after_colon = byte == b':';
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_and_games(text: &str) -> Vec<(u64, Option<String>)> {
        let mut file = GamesFile::new(text.as_bytes());
        let entries = std::iter::from_fn(|| file.next_entry().unwrap());
        entries
            .map(|entry| (entry.line, entry.setup.ok().map(|setup| setup["game"].as_str().unwrap().into())))
            .collect()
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
