//! Fill positions in which waiting is best.

use crate::support::*;
use serde_json::{Value, json};

/// Whoever takes a cell first loses by it: player 0, who leads by 2, would only draw.
fn stand_off() -> Value {
    let position = json!({"colors": "30/12/41/23/12/41/02/22", "owners": ".1/../../../../../.0/00"});
    json!({"game": "fill", "rules": {"preset": "filler"}, "position": position})
}

fn unhurried(params: Value) -> Value {
    with(&params, json!({"timeMs": HANG.as_millis()}))
}

/// Plays the engine against itself, and returns its answers and the last State.
fn play_out(setup: Value, method: &str) -> (Vec<Value>, Value) {
    let mut client = Client::stdio(&["--deterministic"]);
    let (mut state, mut answers) = (client.call("setPosition", setup), vec![]);
    while !items(&state["toMove"]).is_empty() {
        assert!(answers.len() < 100, "the game does not end: {state}");
        let answer = client.call(method, json!({}));
        state = client.call("play", json!({"move": answer["bestMove"]}));
        answers.push(answer);
    }
    (answers, state)
}

#[test]
fn a_proven_line_keeps_its_value_when_played() {
    let setup = json!({
        "game": "fill",
        "rules": {"preset": "filler", "corners": "topLeft", "colorCount": 5},
        "position": {"colors": "33/33/22/10/33/03/32/22", "owners": "00/00/../../../../.1/11", "turn": 1},
        "moves": ["4", "1"],
    });
    let mut client = Client::stdio(&[]);
    let analysis = client.call("analyse", unhurried(json!({"setup": setup, "multiPv": 3})));
    let waiting = items(&analysis["lines"]).iter().find(|line| line["pv"][0] == "0").unwrap();
    assert_eq!((waiting["score"]["margin"].as_f64(), &waiting["score"]["exact"]), (Some(2.0), &json!(true)));
    for line in items(&analysis["lines"]) {
        let (pv, mut margin) = (items(&line["pv"]), line["score"]["margin"].as_f64().unwrap());
        for played in 1..pv.len() {
            let score = &client.call("analyse", unhurried(json!({"setup": after(&setup, &pv[..played])})))["score"];
            margin = -margin;
            assert_eq!((score["margin"].as_f64(), &score["exact"]), (Some(margin), &json!(true)), "{line} {played}");
        }
    }
}

#[test]
fn the_loser_ends_a_stand_off_by_either_method() {
    let moves = ["analyse", "getBestMove"].map(|method| {
        let (answers, end) = play_out(stand_off(), method);
        assert!(answers.len() > 12, "{answers:?}");
        for answer in &answers {
            assert_eq!(answer["score"]["outcome"], if answer["player"] == 0 { "win" } else { "loss" }, "{answer}");
        }
        assert_eq!(end["winners"], json!([0]));
        answers.iter().map(|answer| answer["bestMove"].clone()).collect::<Vec<_>>()
    });
    assert_eq!(moves[0], moves[1]);
}

#[test]
fn the_leader_outwaits_an_opponent_who_will_not_end_the_game() {
    let mut client = Client::stdio(&[]);
    let mut state = client.call("setPosition", stand_off());
    for _ in 0..30 {
        let answer = client.call("analyse", unhurried(json!({"multiPv": 4})));
        let chosen = if state["toMove"][0] == 0 {
            assert_eq!(answer["score"]["outcome"], "win", "{answer}");
            &answer["bestMove"]
        } else {
            // The best margin is that of a move that keeps the stand-off.
            let margin = |line: &Value| line["score"]["margin"].as_f64().unwrap() as i64;
            &items(&answer["lines"]).iter().min_by_key(|line| -margin(line)).unwrap()["pv"][0]
        };
        state = client.call("play", json!({"move": chosen}));
    }
    assert!(!items(&state["toMove"]).is_empty(), "{state}");
}
