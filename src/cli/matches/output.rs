//! Where a match's games and reports go. They never share a stream.

use crate::arena::PlayedGame;
use crate::cli::files::Appender;
use crate::input::printable_lines;
use crate::terminal::{print, print_message, unwritable};
use crate::transport::transcript::TITLE;
use serde_json::{Deserializer, Value};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// How each line that a match writes begins.
const RECORD_START: &str = r#"{"game":"#;

pub(in crate::cli) enum Output {
    Reports,
    GamesOnStdout,
    GamesInFile(PathBuf, Appender),
}

impl Output {
    pub fn open(games: Option<&Path>) -> io::Result<Self> {
        match games {
            None => Ok(Self::Reports),
            Some(path) if path == Path::new("-") => Ok(Self::GamesOnStdout),
            Some(path) => {
                let file = Appender::open(path, check_games).map_err(|error| unwritable(path.display(), error))?;
                Ok(Self::GamesInFile(path.into(), file))
            }
        }
    }

    /// Games that cannot be written go to stderr, so that they are not lost.
    pub fn add_games(&mut self, games: &[PlayedGame]) -> io::Result<()> {
        let lines = || games.iter().map(PlayedGame::line).collect::<String>();
        let added = match self {
            _ if games.is_empty() => Ok(()),
            Self::Reports => Ok(()),
            Self::GamesOnStdout => print(&lines()),
            Self::GamesInFile(path, file) => file.add(&lines()).map_err(|error| unwritable(path.display(), error)),
        };
        if added.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            print_message(&format!("These games could not be saved:\n{}", lines().trim_end()));
        }
        added
    }

    /// Waits until the games are on the disk.
    pub fn sync(&self) -> io::Result<()> {
        let Self::GamesInFile(path, file) = self else { return Ok(()) };
        file.sync().map_err(|error| unwritable(path.display(), error))
    }

    pub fn report(&self, text: &str) -> io::Result<()> {
        let Self::GamesOnStdout = self else { return print(text) };
        io::stderr().write_all(printable_lines(&console::strip_ansi_codes(text)).as_bytes())
    }
}

/// After any comments, the file must start with a Setup or with a record that is cut short.
fn check_games(head: &str) -> Result<(), &'static str> {
    let mut rest = head.trim_start();
    while rest.starts_with('#') && !rest.starts_with(TITLE) {
        rest = rest.trim_start_matches(|letter| letter != '\n' && letter != '\r').trim_start();
    }
    let first_line = rest.lines().next().unwrap_or_default();
    let is_setup = |first: Value| first.get("game").is_some();
    let holds_games = first_line.starts_with(RECORD_START)
        || RECORD_START.starts_with(first_line)
        || Deserializer::from_str(rest).into_iter().next().is_some_and(|first| first.is_ok_and(is_setup));
    if holds_games {
        Ok(())
    } else {
        Err("it holds something other than games, and was left untouched; name a new file")
    }
}
