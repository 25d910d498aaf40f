//! The Go Text Protocol, version 2, with the extensions of GoGui and HexGui.

mod clock;
mod commands;
mod grid;
mod session;

use super::files::unwritable;
use super::shell::{self, BadLine, Input};
use super::terminal::{printable, printable_lines};
use crate::Registry;
use crate::engine::Error;
use crate::transport::logging;
use grid::Vertices;
use session::Session;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Black is player 0. With no limit here and no time_settings, a move takes a second.

Examples:
  kibitzer gtp strands --time 500
  kibitzer gtp hex --rules 'python hex.py'
  printf 'play black e6\\ngenmove white\\nshowboard\\n' | kibitzer gtp strands";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Name a move by where it puts a stone [default: go for GoGui, hex for HexGui, else the game's notation]
    #[arg(long, value_name = "STYLE")]
    vertices: Option<Vertices>,
    #[command(flatten)]
    shell: shell::Args,
}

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

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut session = Session::new(args.shell.start(&registry)?, Input::new(io::stdin())?);
    if args.vertices.is_some() {
        session.grid().map_err(|failure| format!("--vertices: {}", failure.message))?;
        session.vertices = args.vertices;
    }
    converse(session, &mut io::stdout(), logging::print).map_err(|error| unwritable("to standard output", error))?;
    Ok(ExitCode::SUCCESS)
}

/// As the command, with the causes of failures left out.
#[cfg(any(test, fuzzing))]
pub(super) fn serve(shell: shell::Shell, input: Input, output: &mut dyn Write) -> io::Result<()> {
    converse(Session::new(shell, input), output, |_| ())
}

/// Answers each command in turn, until `quit` or the end of the input.
fn converse(mut session: Session, output: &mut dyn Write, explain: fn(&str)) -> io::Result<()> {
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
