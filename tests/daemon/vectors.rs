//! The cases of `tests/vectors`, through the protocol.

use crate::support::*;
use serde_json::{Value, json};

#[test]
fn rules_give_the_expected_states_which_load_back() {
    let mut client = Client::stdio(&[]);
    for Case { name, setup, case } in cases(include_str!("../vectors/rules.jsonl")) {
        let mut state = client.call("setPosition", setup.clone());
        assert_eq!(client.call("getPosition", json!({"setup": setup})), state, "{name}");
        let again = json!({"game": state["game"], "rules": state["rules"], "position": state["position"]});
        assert_eq!(client.call("getPosition", json!({"setup": again})), with(&state, json!({"moves": []})), "{name}");
        state["legalMoves"] = client.call("legalMoves", json!({"limit": 1}))["total"].take();
        for (field, expected) in case["expect"].as_object().unwrap() {
            assert_eq!(&state[field], expected, "{name}: {field}");
        }
    }
}

#[test]
fn playing_and_undoing_pass_through_the_same_states_as_setups() {
    let mut client = Client::stdio(&[]);
    for Case { name, setup, .. } in cases(include_str!("../vectors/rules.jsonl")) {
        let mut states = vec![client.call("setPosition", with(&setup, json!({"moves": []})))];
        states.extend(moves_of(&setup).iter().map(|text| client.call("play", json!({"move": text}))));
        assert_eq!(states.pop().unwrap(), client.call("getPosition", json!({"setup": setup})), "{name}");
        for state in states.into_iter().rev() {
            assert_eq!(client.call("undo", json!({})), state, "{name}");
        }
    }
}

#[test]
fn invalid_setups_are_refused_and_change_nothing() {
    let mut client = Client::stdio(&[]);
    let state = client.call("setPosition", tiny());
    for Case { name, setup, case } in cases(include_str!("../vectors/invalid.jsonl")) {
        let error = client.refused("setPosition", setup.clone());
        assert_eq!(error["code"], case["code"], "{name}");
        match moves_of(&setup).split_last().filter(|_| case["code"] == 1002) {
            Some((last, before)) => assert_eq!(error["data"], json!({"index": before.len(), "move": last}), "{name}"),
            None => assert!(error["data"]["field"].is_string(), "{name}"),
        }
        assert_eq!(client.refused("analyse", json!({"setup": setup}))["code"], case["code"], "{name}");
        assert_eq!(client.call("getPosition", json!({})), state, "{name}");
    }
}

#[test]
fn solved_positions_are_proven_with_a_best_move() {
    let mut client = Client::stdio(&[]);
    for Case { name, setup, case } in cases(include_str!("../vectors/solved.jsonl")) {
        let analysis = client.call("analyse", json!({"setup": setup, "timeMs": HANG.as_millis()}));
        let score = &analysis["score"];
        assert_eq!((&analysis["reason"], &score["outcome"]), (&json!("solved"), &case["outcome"]), "{name}");
        assert!(items(&case["bestMoves"]).contains(&analysis["bestMove"]), "{name}: {analysis}");
        if let Some(margin) = case.get("margin") {
            assert_eq!((&score["margin"], &score["exact"]), (margin, &json!(true)), "{name}");
        }
        client.call("getPosition", json!({"setup": after(&setup, items(&analysis["lines"][0]["pv"]))}));
    }
}

struct Case {
    name: Value,
    setup: Value,
    case: Value,
}

fn cases(file: &str) -> impl Iterator<Item = Case> {
    parse_lines(file).into_iter().map(|mut case| Case { name: case["name"].take(), setup: case["setup"].take(), case })
}
