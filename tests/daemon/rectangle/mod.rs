//! What `analyse` promises in Rectangle. Searches are limited by nodes, on one thread, so the games are the same on
//! every machine.

mod chances;
mod insights;
mod proofs;
mod review;
mod scripts;
mod search;

use crate::support::*;
use serde_json::{Value, json};

fn client() -> Client {
    let mut client = Client::stdio(&[]);
    client.call("setOptions", json!({"threads": 1}));
    client
}

/// A game for two. `moves` are whole rounds, with semicolons between them.
fn game(size: u32, robots: u32, moves: &str) -> Value {
    let moves: Vec<&str> = moves.split(';').map(str::trim).filter(|round| !round.is_empty()).collect();
    json!({"game": "rectangle", "rules": {"size": size, "robots": robots}, "moves": moves})
}

/// The Setup of a State, without the moves that led to it.
fn bare(state: &Value) -> Value {
    json!({"game": "rectangle", "rules": state["rules"], "position": state["position"]})
}

/// Plays player 0's move and player 1's.
fn play(client: &mut Client, analysis: &Value, answer: &str) -> Value {
    client.call("play", json!({"move": format!("{}/{answer}", analysis["bestMove"].as_str().unwrap())}))
}

/// Plays a game to its end, each player with its own params.
fn play_out(client: &mut Client, rules: Value, players: &[Value]) -> Value {
    let mut state = client.call("setPosition", json!({"game": "rectangle", "rules": rules}));
    while state["over"] == false {
        let best =
            |(player, params)| client.call("analyse", with(params, json!({"player": player})))["bestMove"].take();
        let moves: Vec<Value> = players.iter().enumerate().map(best).collect();
        let moves: Vec<&str> = moves.iter().filter_map(Value::as_str).collect();
        state = client.call("play", json!({"move": moves.join("/")}));
        client.forget_passed_over();
    }
    state
}
