//! A review names the stretches that a player lost, for the reasons that the script is known for.

use super::*;

/// The final State of a game between two scripts, and its review.
fn reviewed(scripts: [Value; 2], seed: u64) -> (Value, Value) {
    let mut client = client();
    let players = scripts.map(|script| with(&script, json!({"seed": seed})));
    let state = play_out(&mut client, json!({"size": 20, "robots": 2, "rounds": 100}), &players);
    (state, client.call("review", json!({"nodes": 200})))
}

fn script(algorithm: &str) -> Value {
    json!({"algorithm": algorithm})
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// How often player 0 is told of a kind of cause, in several games.
fn told(kind: &str, scripts: [Value; 2]) -> usize {
    let count = |seed| {
        let (_, review) = reviewed(scripts.clone(), seed);
        let own = items(&review["stretches"]).filter(|stretch| stretch["player"] == 0);
        own.flat_map(|stretch| items(&stretch["causes"])).filter(|cause| cause["kind"] == kind).count()
    };
    (0..4).map(count).sum()
}

#[test]
fn only_a_player_who_runs_from_a_chaser_is_told_of_it() {
    let never_stops = json!({"algorithm": "scatter", "chaser": {"rounds": 10_000}});
    assert!(told("chaser", [never_stops, script("chaser")]) >= 4);
    assert_eq!(told("chaser", [script("scatter"), script("random")]), 0);
}

#[test]
fn a_big_square_is_told_of_its_broken_outline() {
    assert!(told("brokenOutline", [script("bigSquare"), script("chaser")]) >= 2);
}

#[test]
fn a_long_way_back_that_saves_nothing_is_a_costly_rollback() {
    // Player 1 takes two corners of a long outline, one after the other. Player 0 goes back for the first and closes nothing.
    let own =
        ["E".repeat(9), "S".repeat(3), "W".repeat(5), "EEEEENNN".into(), "SSSWWWWW".into(), ".".repeat(7)].concat();
    let other = [".".repeat(12), "W".into(), "E".into(), "EESSSSSWWNNNNN".into(), ".".repeat(12)].concat();
    let rounds = own.chars().zip(other.chars()).map(|(own, other)| format!(";{own}/{other}"));
    let setup = game(14, 1, &format!("0,0/10,0{}", String::from_iter(rounds)));
    let review = client().call("review", json!({"setup": setup, "nodes": 200}));
    let causes = Vec::from_iter(items(&review["stretches"]).flat_map(|stretch| items(&stretch["causes"])));
    let rollback = causes.iter().find(|cause| cause["kind"] == "rollback").unwrap_or_else(|| panic!("{causes:?}"));
    assert_eq!((&rollback["cell"], &rollback["ply"]), (&json!([9, 0]), &json!(25)));
}

#[test]
fn stretches_lie_apart_and_each_has_a_plan_for_its_start() {
    let (state, review) = reviewed([script("rollback"), script("scatter")], 1);
    let (moves, expected) = (state["moves"].as_array().unwrap(), review["expected"].as_array().unwrap());
    assert_eq!((expected.len(), &review["moves"]), (moves.len() + 1, &json!([])));
    let winner = state["winners"][0].as_u64().unwrap() as usize;
    assert_eq!(expected[moves.len()][winner], 1.0);
    assert!(items(&review["stretches"]).count() >= 2);
    let (mut client, mut free_from) = (client(), [0, 0]);
    for stretch in items(&review["stretches"]) {
        let [player, start, end] = ["player", "start", "end"].map(|name| stretch[name].as_u64().unwrap() as usize);
        assert!(std::mem::replace(&mut free_from[player], end) <= start && start < end, "{stretch}");
        let setup = json!({"game": "rectangle", "rules": state["rules"], "moves": moves[..start]});
        let there = client.call("analyse", json!({"setup": setup, "player": player, "nodes": 200}));
        assert_eq!((&stretch["plan"]["player"], &stretch["plan"]["score"]), (&there["player"], &there["score"]));
    }
}
