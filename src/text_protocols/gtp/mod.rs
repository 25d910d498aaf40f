//! The Go Text Protocol, version 2, with the extensions of GoGui and HexGui.

mod clock;
mod commands;
mod grid;
mod live;
mod session;

pub(crate) use grid::Vertices;

use super::shell::{BadLine, Input, Shell};
use crate::engine::Error;
use crate::input::{printable, printable_lines};
use grid::Grid;
use live::Live;
use session::Session;
use std::fmt::Display;
use std::io::{self, Write};

/// Why a command failed.
struct Failure {
    message: String,
    /// Controllers compare the standard's messages as they are, so the cause of one goes to stderr.
    cause: Option<String>,
}

impl Failure {
    fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), cause: None }
    }

    fn standard(message: &str, cause: impl Display) -> Self {
        Self { message: message.into(), cause: Some(cause.to_string()) }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(error)
    }
}

/// Refuses a game whose moves cannot be named by vertices.
pub(crate) fn check_grid(shell: &Shell) -> Result<(), &'static str> {
    Grid::of(shell, &shell.start).map(drop).ok_or(grid::NO_GRID)
}

/// Answers each command in turn, until `quit` or the end of the input. `explain` gets the causes of failures that
/// the standard has fixed words for.
pub(crate) fn serve(
    shell: Shell,
    input: Input,
    vertices: Option<Vertices>,
    output: &mut dyn Write,
    explain: fn(&str),
) -> io::Result<()> {
    let mut session = Session::new(shell, input);
    session.vertices = vertices;
    while let Some(line) = session.input.next() {
        let (text, fault) = match line {
            Ok(text) => (preprocess(&text), None),
            Err(BadLine::TooLong) => (String::new(), line.err()),
            // A comment may be in any encoding.
            Err(BadLine::NotUtf8(ref text)) => {
                let text = preprocess(text);
                let fault = line.err().filter(|_| text.contains(char::REPLACEMENT_CHARACTER));
                (text, fault)
            }
        };
        let words: Vec<_> = text.split_whitespace().collect();
        if fault.is_none() && words.is_empty() {
            continue;
        }
        let (id, words) = match &words[..] {
            [id, rest @ ..] if id.bytes().all(|byte| byte.is_ascii_digit()) => (*id, rest),
            words => ("", words),
        };
        let answer = match fault {
            Some(fault) => Err(Failure::new(fault)),
            None if words.first().is_some_and(|name| live::COMMANDS.contains(name)) => {
                match Live::read(&session, words[0], &words[1..]) {
                    Ok(live) => {
                        writeln!(output, "={id}")?;
                        // The response has begun, so it is too late for a failure.
                        live.run(&mut session, output)?
                            .unwrap_or_else(|failure| explain(&printable_lines(&failure.message)));
                        writeln!(output)?;
                        continue;
                    }
                    Err(failure) => Err(failure),
                }
            }
            None => Error::catch_panic(|| commands::obey(&mut session, words)),
        };
        let response = match answer {
            Ok(text) => format!("={id} {text}\n\n"),
            Err(Failure { message, cause }) => {
                cause.iter().for_each(|cause| explain(&printable_lines(cause)));
                format!("?{id} {}\n\n", printable(&message))
            }
        };
        output.write_all(response.as_bytes())?;
        if words.first() == Some(&"quit") {
            break;
        }
    }
    Ok(())
}

/// A line without its comment and its control characters, of which a tab counts as a space.
fn preprocess(line: &str) -> String {
    line.chars().take_while(|&letter| letter != '#').filter(|&letter| letter == '\t' || !letter.is_control()).collect()
}
