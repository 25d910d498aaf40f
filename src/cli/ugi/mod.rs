//! The Universal Game Interface: UCI for any game for two, with queries about the position.

pub(super) mod fen;
mod go;
pub(super) mod options;
mod output;

use super::shell::{self, Input, Shell, words};
use crate::Registry;
use crate::engine::{Error, Position};
use crate::games::Player;
use crate::input::unknown_name;
use output::Output;
use parking_lot::Mutex;
use serde_json::Value;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

const EXAMPLES: &str = "\
A go with no limit takes those given here, or else a second.

Examples:
  kibitzer ugi strands --layout side5
  printf 'position startpos moves 3\\ngo depth 8\\n' | kibitzer ugi fill --preset filler";

const COMMANDS: [&str; 10] =
    ["ugi", "isready", "setoption", "uginewgame", "position", "go", "stop", "query", "debug", "quit"];
const QUERIES: [&str; 4] = ["gameover", "p1turn", "result", "fen"];

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    shell: shell::Args,
}

pub(super) fn run(args: Args, registry: Registry) -> Outcome<ExitCode> {
    serve(args.shell.start(&registry)?, Input::new(io::stdin())?, Arc::new(Mutex::new(io::stdout())));
    Ok(ExitCode::SUCCESS)
}

/// Obeys commands until `quit` or the end of the input. Searches run meanwhile, one after another, and each is answered.
pub(super) fn serve(shell: Shell, input: Input, stream: Arc<Mutex<dyn Write + Send>>) {
    let output = Output::new(stream, &shell.engine);
    let mut session = Session { position: shell.start.clone(), fen: None, shell, output };
    for line in input {
        let obeyed = match line.as_deref().map(first_word) {
            Ok(("quit", _)) => {
                session.shell.engine.stop();
                break;
            }
            Ok((command, rest)) => Error::catch_panic(|| session.obey(command, rest)),
            Err(error) => Err(error.to_string().into()),
        };
        obeyed.unwrap_or_else(|error| session.output.error(&error));
    }
    session.shell.engine.finish();
}

/// The first word of a text, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

struct Session {
    shell: Shell,
    position: Position,
    /// Where `position` started. None for `startpos`.
    fen: Option<Value>,
    output: Output,
}

impl Session {
    fn obey(&mut self, command: &str, rest: &str) -> Outcome {
        match command {
            "" | "debug" => {}
            "ugi" => self.introduce(),
            "isready" => self.output.send("readyok"),
            "setoption" => options::set(&mut self.shell, rest)?,
            "uginewgame" => self.new_game()?,
            "position" => self.set_position(rest)?,
            "go" => self.go(rest).unwrap_or_else(|error| self.output.answer(Err(error))),
            "stop" => self.shell.engine.stop(),
            "query" => self.output.send(&format!("response {}", self.query(rest))),
            _ => return Err(unknown_name("command", command, &COMMANDS).into()),
        }
        Ok(())
    }

    fn introduce(&self) {
        let (version, options) = (env!("CARGO_PKG_VERSION"), options::declare(&self.shell).join("\n"));
        self.output.send(&format!("id name kibitzer {version}\nid author the kibitzer authors\n{options}\nugiok"));
    }

    fn new_game(&mut self) -> Result<(), Error> {
        (self.position, self.fen) = (self.shell.start.clone(), None);
        let engine = &self.shell.engine;
        // Waiting keeps the clearing off the first move's clock, but behind a search it would leave `stop` unread.
        if engine.unanswered.count() == 0 { engine.clear() } else { engine.start_clear(Box::new(drop)) }
    }

    /// On error nothing changes.
    fn set_position(&mut self, text: &str) -> Outcome {
        let (fen, rest) = match first_word(text) {
            ("startpos", rest) => (None, rest),
            ("fen", rest) => fen::read(rest).map(|(fen, rest)| (Some(fen), rest))?,
            _ => return Err("expected \"position startpos\" or \"position fen FEN\", and then any moves".into()),
        };
        let moves: Vec<_> = match first_word(rest) {
            ("" | "moves", moves) => moves.split_whitespace().map(words::to_move).collect(),
            _ => return Err("expected \"moves\" before the moves".into()),
        };
        // A controller sends the whole game at every turn, and each move of a hosted game costs a call.
        let mut position = match &fen {
            _ if fen == self.fen && moves.starts_with(self.position.moves()) => self.position.clone(),
            Some(fen) => self.shell.load(fen.clone())?,
            None => self.shell.start.clone(),
        };
        moves[position.moves().len()..].iter().try_for_each(|text| shell::play(&mut position, text))?;
        (self.position, self.fen) = (position, fen);
        Ok(())
    }

    fn go(&self, text: &str) -> Result<(), Error> {
        let mover = self.position.to_move().first().copied().unwrap_or_default();
        let request = self.shell.request(go::read(text, mover, |complaint| self.output.error(&complaint)))?;
        let (progress, end) = (self.output.clone(), self.output.clone());
        let deliver = Box::new(move |answer| end.answer(answer));
        self.shell.engine.start_analysis(
            String::new(),
            &self.position,
            request,
            move |analysis| progress.info(analysis),
            deliver,
        )
    }

    fn query(&self, question: &str) -> String {
        let movers = self.position.to_move();
        match question {
            "gameover" => movers.is_empty().to_string(),
            "p1turn" => (movers == [Player(0)]).to_string(),
            "result" if !movers.is_empty() => "none".into(),
            "result" => shell::winner(&self.position).map_or("draw".into(), |winner| format!("p{}win", winner.0 + 1)),
            "fen" => fen::write(&self.position.to_setup()["position"]),
            _ => {
                self.output.error(&unknown_name("query", question, &QUERIES));
                "unknown".into()
            }
        }
    }
}
