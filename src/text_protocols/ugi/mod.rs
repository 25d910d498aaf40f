//! The Universal Game Interface: UCI for any game for two, with queries about the position.

mod go;
mod options;
mod output;

use super::shell::{self, BadLine, Game, Input, Shell};
use crate::engine::Error;
use crate::games::Player;
use crate::input::{InputError, unknown_name};
use crate::protocol::fen;
use crate::protocol::words::{self, first_word};
use output::Output;
use parking_lot::Mutex;
use serde_json::Value;
use std::io::{self, Write};
use std::sync::Arc;

const COMMANDS: [&str; 10] =
    ["ugi", "isready", "setoption", "uginewgame", "position", "go", "stop", "query", "debug", "quit"];
const QUERIES: [&str; 4] = ["gameover", "p1turn", "result", "fen"];

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Obeys commands until `quit`, the end of the input or a failed write, whose error it returns. Searches run meanwhile,
/// one after another, and each is answered.
pub(crate) fn serve(shell: Shell, input: Input, stream: Arc<Mutex<dyn Write + Send>>) -> Option<io::Error> {
    let output = Output::new(stream, &shell.engine, input.waker());
    let mut session = Session { game: Game::new(shell.start.clone()), fen: None, refusal: None, shell, output };
    for line in input {
        let (command, rest) = match line.as_ref().inspect_err(|fault| session.output.error(fault)) {
            Ok(text) => first_word(text),
            // The controller may be waiting for an answer, so the command is obeyed without its arguments.
            Err(BadLine::NotUtf8(text)) => (first_word(text).0, ""),
            Err(BadLine::TooLong) => ("", ""),
        };
        if command == "quit" {
            session.shell.engine.stop();
            break;
        }
        Error::catch_panic(|| session.obey(command, rest)).unwrap_or_else(|error| session.output.error(&error));
        if session.output.has_failed() {
            break;
        }
    }
    session.shell.engine.finish();
    session.output.take_failure()
}

struct Session {
    shell: Shell,
    game: Game,
    /// Where `game` started. None for `startpos`.
    fen: Option<Value>,
    /// Set when a `position` is refused, until one is accepted or a new game starts.
    refusal: Option<Refusal>,
    output: Output,
}

/// Why a `position` was refused. The game then counts as over, or a controller that relies on `query` would play for
/// ever.
#[derive(Clone, Copy)]
enum Refusal {
    Unplayable,
    /// This player made an illegal move.
    Forfeit(Player),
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
        (self.game, self.fen, self.refusal) = (Game::new(self.shell.start.clone()), None, None);
        let engine = &self.shell.engine;
        // Clearing now keeps its cost off the first move's clock. Behind a search it is queued, so that `stop` is still
        // read.
        if engine.unanswered.count() == 0 { engine.begin_game() } else { engine.start_clear(true, Box::new(drop)) }
    }

    fn set_position(&mut self, text: &str) -> Outcome {
        self.refusal = Some(Refusal::Unplayable);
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
        let mut game = match &fen {
            _ if fen == self.fen => self.game.clone(),
            Some(fen) => Game::new(self.shell.load(fen.clone())?),
            None => Game::new(self.shell.start.clone()),
        };
        game.keep(game.moves().iter().zip(&moves).take_while(|(played, text)| played == text).count())?;
        for text in &moves[game.moves().len()..] {
            game.play(text).inspect_err(|error| {
                if let (Error::IllegalMove { .. }, &[mover]) = (error, &game.position().to_move()[..]) {
                    self.refusal = Some(Refusal::Forfeit(mover));
                }
            })?;
        }
        (self.game, self.fen, self.refusal) = (game, fen, None);
        Ok(())
    }

    fn go(&self, text: &str) -> Result<(), Error> {
        if self.refusal.is_some() {
            return Err(InputError::position("position", "the last one was refused").into());
        }
        let mover = self.game.position().to_move().first().copied().unwrap_or_default();
        let request = self.shell.request(go::read(text, mover, |complaint| self.output.error(&complaint)))?;
        let (progress, end) = (self.output.clone(), self.output.clone());
        let deliver = Box::new(move |answer| end.answer(answer));
        self.shell.engine.start_analysis(
            String::new(),
            self.game.position(),
            request,
            move |analysis| progress.info(analysis),
            deliver,
        )
    }

    fn result(&self) -> String {
        let winner = match (self.refusal, self.game.end(&*self.shell.entry.game_type)) {
            (Some(Refusal::Forfeit(loser)), _) => Some(loser.opponent()),
            (None, Some(end)) => shell::winner(&end),
            _ => return "none".into(),
        };
        winner.map_or("draw".into(), |winner| format!("p{}win", winner.0 + 1))
    }

    fn query(&self, question: &str) -> String {
        let is_over = self.refusal.is_some() || self.game.is_over();
        match question {
            "gameover" => is_over.to_string(),
            "p1turn" => (!is_over && self.game.position().to_move() == [Player(0)]).to_string(),
            "result" => self.result(),
            "fen" => fen::write(&self.game.position().to_setup()["position"]),
            _ => {
                self.output.error(&unknown_name("query", question, &QUERIES));
                "unknown".into()
            }
        }
    }
}
