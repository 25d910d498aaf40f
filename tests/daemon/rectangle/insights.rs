//! Plans and chasers.

use super::*;

fn chasers(moves: &str, thresholds: Value) -> Value {
    let params = json!({"setup": game(30, 1, moves), "nodes": 1, "chaser": thresholds});
    client().call("analyse", params)["insights"]["chasers"].take()
}

#[test]
fn a_chaser_is_the_nearest_rival_for_long_enough_in_range_and_making_the_same_move() {
    let chase = |rounds| json!([{"robot": 0, "by": {"player": 1, "robot": 0}, "rounds": rounds}]);
    for (moves, thresholds, expected) in [
        ("5,5/3,5; E/E; E/E; E/E; E/E", json!(null), chase(4)),
        ("5,5/3,5; E/E; E/E; E/E", json!(null), json!([])),
        ("5,5/3,5; E/E; E/E; E/E", json!({"rounds": 2}), chase(3)),
        ("5,5/0,5; E/E; E/E; E/E; E/E", json!(null), json!([])),
        ("5,5/0,5; E/E; E/E; E/E; E/E", json!({"distance": 5}), chase(4)),
        ("5,5/3,5; E/E; E/E; E/E; E/E; S/E", json!(null), json!([])),
        ("5,5/3,5; E/E; E/E; E/E; E/E; ./.", json!(null), chase(5)),
        ("5,5/3,5; ./.; ./.; ./.; ./.; ./.", json!(null), json!([])),
    ] {
        assert_eq!(chasers(moves, thresholds), expected, "{moves}");
    }
}

#[test]
fn thresholds_are_checked() {
    for (chaser, field) in [(json!({"distance": 401}), "chaser.distance"), (json!({"round": 1}), "chaser.round")] {
        let error = client().refused("analyse", json!({"setup": game(30, 1, ""), "chaser": chaser}));
        assert_eq!((&error["code"], &error["data"]["field"]), (&json!(-32602), &json!(field)));
    }
}

#[test]
fn a_plan_gives_its_gain_its_steps_and_what_repair_costs() {
    // One gap is beside the robot. The top row may have a rival's cell, five steps from that gap.
    for (top, steps_left, repair_steps) in [("000000", 1, 0), ("000100", 6, 5)] {
        let outline = [top, "0....0", ".....0", "0....0", "0....0", "000000"];
        let paint: Vec<String> = (0..20).map(|y| format!("{:.<20}", outline.get(y).unwrap_or(&""))).collect();
        let position = json!({"paint": paint, "robots": [[[0, 3]], [[19, 19]]], "round": 193});
        let setup = with(&game(20, 1, ""), json!({"position": position}));
        let plan = json!({"robots": [0], "rect": [0, 0, 5, 5], "gain": 16, "stepsLeft": steps_left, "repairSteps": repair_steps});
        for algorithm in ["mcts", "minimax"] {
            let analysis = client().call("analyse", json!({"setup": setup, "algorithm": algorithm, "nodes": 10_000}));
            assert_eq!((&analysis["bestMove"], &analysis["insights"]["plans"]), (&json!("N"), &json!([plan])));
        }
    }
}
