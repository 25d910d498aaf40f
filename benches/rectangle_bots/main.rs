//! Plays kibitzer against Rectangle bots that its search has no model of, under the default rules.
//!
//! `cargo bench --bench rectangle_bots -- [GAMES [LIMIT [TABLE...]]]`, where LIMIT holds params of `analyse`, and each
//! TABLE is one to seven bots joined by commas.

mod bots;
mod grid;

use bots::{BOTS, Bot};
use grid::Grid;
use serde_json::{Value, json};
use std::error::Error;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The daemon, which is both a player and the referee.
struct Daemon {
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Daemon {
    fn start() -> Outcome<Self> {
        let mut process =
            Command::new(env!("CARGO_BIN_EXE_kibitzer")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(process.stdout.take().ok_or("no stdout")?).lines();
        Ok(Self { process, output })
    }

    fn call(&mut self, method: &str, params: Value) -> Outcome<Value> {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.process.stdin.as_mut().ok_or("no stdin")?.write_all(format!("{request}\n").as_bytes())?;
        loop {
            let mut message: Value = serde_json::from_str(&self.output.next().ok_or("the daemon has gone")??)?;
            if message["id"] == 1 {
                return message.get_mut("result").map(Value::take).ok_or_else(|| message.to_string().into());
            }
        }
    }
}

fn grid_of(state: &Value) -> Outcome<Grid> {
    let (rules, position) = (&state["rules"], &state["position"]);
    let cells = |board: &str| serde_json::from_value::<Vec<String>>(position[board].clone()).map(|rows| rows.concat());
    let number = |value: &Value| serde_json::from_value::<i32>(value.clone());
    Ok(Grid {
        size: number(&rules["size"])?,
        paint: cells("paint")?.chars().map(|mark| mark.to_digit(10).map(|player| player as usize)).collect(),
        claimed: cells("claimed")?.chars().map(|mark| mark != '.').collect(),
        robots: serde_json::from_value(position["robots"].clone())?,
        rounds_left: number(&rules["rounds"])? - number(&position["round"])?,
    })
}

/// Whether kibitzer, as player 0, comes first alone. A game is cut short once its analysis proves the outcome.
fn wins(daemon: &mut Daemon, table: &str, limit: &Value, seed: u64) -> Outcome<bool> {
    let mut bots = vec![];
    for (seat, name) in table.split(',').enumerate() {
        let (_, roles) = BOTS.iter().find(|bot| bot.0 == name).ok_or(format!("there is no bot called {name}"))?;
        bots.push(Bot::new(roles, seat + 1, 8 * seed + seat as u64));
    }
    daemon.call("setOptions", json!({"threads": 1, "seed": seed}))?;
    let mut state = daemon.call("setPosition", json!({"game": "rectangle", "rules": {"players": bots.len() + 1}}))?;
    loop {
        let (grid, analysis) = (grid_of(&state)?, daemon.call("analyse", limit.clone())?);
        if let Some(outcome) = analysis["score"]["outcome"].as_str() {
            return Ok(outcome == "win");
        }
        let mut moves = vec![analysis["bestMove"].as_str().ok_or("no move")?.to_owned()];
        moves.extend(bots.iter_mut().map(|bot| bot.choose(&grid)));
        state = daemon.call("play", json!({"move": moves.join("/")}))?;
    }
}

fn main() -> Outcome<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let games: u64 = arguments.next().map_or(Ok(20), |games| games.parse())?;
    let limit = arguments.next().map_or(Ok(json!({"timeMs": 10})), |limit| serde_json::from_str(&limit))?;
    let mut tables: Vec<String> = arguments.collect();
    if tables.is_empty() {
        tables = BOTS.iter().map(|bot| bot.0.into()).collect();
    }
    let mut daemon = Daemon::start()?;
    for table in tables {
        let results = (0..games).map(|seed| wins(&mut daemon, &table, &limit, seed).map(u64::from));
        println!("{table:32} kibitzer won {} of {games}", results.sum::<Outcome<u64>>()?);
    }
    drop(daemon.process.stdin.take());
    daemon.process.wait()?;
    Ok(())
}
