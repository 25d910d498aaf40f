//! An engine that speaks UGI. The referee knows the rules, so the engine is never queried.

use super::{Driver, Reply, Turn};
use crate::Registry;
use crate::arena::Entrant;
use crate::arena::openings::Opening;
use crate::input::unknown_name;
use crate::process::{Fault, Process};
use crate::protocol::fen;
use crate::protocol::words::{self, is_same_name};
use serde_json::Value;
use std::time::{Duration, Instant};

/// The params that are limits, and their words in `go`. Any other setting is an option.
const LIMITS: [(&str, &str); 3] = [("timeMs", "movetime"), ("depth", "depth"), ("nodes", "nodes")];
const MAX_OPTIONS: usize = 1000;

pub(super) struct Ugi<'a> {
    process: Process,
    entrant: &'a Entrant,
    registry: &'a Registry,
    /// The words that name the start of the game in progress, once they are known.
    start: Option<String>,
}

impl<'a> Ugi<'a> {
    pub fn start(
        command: &str,
        entrant: &'a Entrant,
        registry: &'a Registry,
        timeout: Duration,
    ) -> Result<Self, Fault> {
        let mut ugi = Self { process: Process::from_command_line(command)?, entrant, registry, start: None };
        let mut declared = vec![];
        ugi.ask("ugi".into(), "ugiok", timeout, |line| {
            if let ["option", "name", rest @ ..] = line
                && declared.len() < MAX_OPTIONS
            {
                declared.push(rest.split(|&word| word == "type").next().unwrap_or_default().join(" "));
            }
        })?;
        ugi.set_options(&declared.iter().map(String::as_str).collect::<Vec<_>>())?;
        ugi.wait_until_ready(timeout)?;
        Ok(ugi)
    }

    /// An engine ignores an option that it does not know, so a wrong setting is caught here.
    fn set_options(&mut self, declared: &[&str]) -> Result<(), Fault> {
        let params = self.entrant.params.iter().filter(|(name, _)| LIMITS.iter().all(|(limit, _)| limit != name));
        for (setting, value) in self.entrant.options.iter().chain(params) {
            let wanted = match setting.as_str() {
                "hashMb" => "hash",
                "moveOverheadMs" => "moveoverhead",
                other => other,
            };
            match declared.iter().find(|name| is_same_name(name, wanted)) {
                Some(name) => self.process.send(format!("setoption name {name} value {}", plain(value))),
                None if wanted == "threads" && value == 1 => {}
                None => return Err(Fault::Unstartable(format!("it: {}", unknown_name("option", wanted, declared)))),
            }
        }
        Ok(())
    }

    /// `startpos` if the Setup starts where its rules do by default, so that most games need no `fen` of ours.
    fn name_start(&self, setup: &Value) -> String {
        let game = self.registry.game(setup["game"].as_str().unwrap_or_default());
        match game.map_err(crate::Error::from).and_then(|game| (game.load)(&setup["rules"], &Value::Null)) {
            Ok(usual) if usual.describe().position == setup["position"] => "startpos".into(),
            _ => format!("fen {}", fen::write(&setup["position"])),
        }
    }

    fn wait_until_ready(&mut self, timeout: Duration) -> Result<(), Fault> {
        self.ask("isready".into(), "readyok", timeout, |_| ())
    }

    /// Sends a command, and shows the words of each line to `on_line`, up to one that starts with `last`.
    fn ask(
        &mut self,
        command: String,
        last: &str,
        timeout: Duration,
        mut on_line: impl FnMut(&[&str]),
    ) -> Result<(), Fault> {
        let deadline = Instant::now() + timeout;
        self.process.send(command);
        loop {
            let line = self.process.receive(deadline)?;
            let words: Vec<_> = line.split_whitespace().collect();
            on_line(&words);
            if words.first() == Some(&last) {
                return Ok(());
            }
        }
    }
}

impl Driver for Ugi<'_> {
    fn new_game(&mut self, timeout: Duration) -> Result<(), Fault> {
        self.start = None;
        self.process.send("uginewgame".into());
        self.wait_until_ready(timeout)
    }

    fn set_position(&mut self, Opening { setup, .. }: &Opening, timeout: Duration) -> Result<(), Fault> {
        let start = self.start.take().unwrap_or_else(|| self.name_start(setup));
        let moves = setup["moves"].as_array().into_iter().flatten().map(|text| words::from_move(&plain(text)));
        let moves = moves.collect::<Vec<_>>().join(" ");
        self.process.send(format!("position {start}{}{moves}", if moves.is_empty() { "" } else { " moves " }));
        self.start = Some(start);
        self.wait_until_ready(timeout)
    }

    fn search(&mut self, turn: &Turn, timeout: Duration) -> Result<Reply, Fault> {
        let mut go = String::from("go");
        if let Some(own) = turn.clocks[turn.player.index()] {
            // Engines expect both clocks, also where the opponent plays without one.
            let [first, second] = [0, 1].map(|player| turn.clocks[player].unwrap_or(own));
            let times = [first.remaining, second.remaining, first.increment, second.increment];
            let [p1time, p2time, p1inc, p2inc] = times.map(|time| time.as_millis());
            go += &format!(" p1time {p1time} p2time {p2time} p1inc {p1inc} p2inc {p2inc}");
        }
        for (param, word) in LIMITS {
            go.extend(self.entrant.params.get(param).map(|value| format!(" {word} {}", plain(value))));
        }
        let mut reply = Reply::default();
        self.ask(go, "bestmove", timeout, |line| match line {
            ["bestmove", word, ..] => reply.best_move = words::to_move(word).into(),
            ["info", rest @ ..] => {
                let mut fields = rest.iter().take_while(|&&word| word != "string" && word != "pv");
                let count = fields.find(|&&word| word == "nodes").and_then(|_| fields.next()?.parse().ok());
                reply.nodes = count.unwrap_or(reply.nodes);
            }
            _ => {}
        })?;
        Ok(reply)
    }
}

impl Drop for Ugi<'_> {
    fn drop(&mut self) {
        self.process.send("quit".into());
    }
}

/// A value without the quotes of a JSON string.
fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
