//! Games that the client hosts. `tests/hosted/` has those of commands and of the clients' helpers.

use crate::support::*;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::sync::mpsc;

/// A game's node for a state, and the state after a move.
#[derive(Clone, Copy)]
struct Rules {
    node: fn(&Value) -> Value,
    apply: fn(&Value, &str) -> Value,
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

/// The state is the stones left and the player. Take 1 to 3, and whoever takes the last wins.
const NIM: Rules = Rules {
    node: |state| match (number(&state[0]), number(&state[1])) {
        (0, player) => json!({"state": state, "result": [player, 1 - player]}),
        (left, player) => json!({"state": state, "player": player, "moves": (["1", "2", "3"][..left.min(3) as usize])}),
    },
    apply: |state, text| json!([number(&state[0]) - text.parse::<u64>().unwrap(), 1 - number(&state[1])]),
};

/// A game that is far too large to solve, whose state is the moves so far.
const WIDE: Rules = Rules {
    node: |state| match items(state) {
        moves if moves.len() < 6 => {
            json!({"state": state, "player": moves.len() % 2, "moves": Vec::from_iter((0..40).map(|n| n.to_string()))})
        }
        moves => {
            let winner = moves.iter().fold(0, |hash, each| Rng::new(hash ^ number(each)).bits()) % 2;
            json!({"state": state, "result": [1 - winner, winner]})
        }
    },
    apply: |state, text| json!([items(state), &[text.parse::<u64>().unwrap().into()]].concat()),
};

/// Registers the game, and returns each job that the daemon then sends.
fn host(client: &mut Client, players: usize, rules: Rules) -> mpsc::Receiver<String> {
    let (log, jobs) = mpsc::channel();
    client.host = Some(Box::new(move |method, params| {
        let apply = |job: &Value| {
            let _ = log.send(job.to_string());
            (rules.node)(&(rules.apply)(&job["state"], job["move"].as_str().unwrap()))
        };
        Some(if method == "rules/start" {
            (rules.node)(&params["position"])
        } else {
            items(&params["jobs"]).iter().map(apply).collect()
        })
    }));
    client.call("registerGame", json!({"name": "own", "players": players}));
    jobs
}

fn setup(position: Value) -> Value {
    json!({"game": "own", "position": position})
}

#[test]
fn every_line_of_nim_is_proven_as_theory_has_it() {
    on_each_transport(|client| {
        host(client, 2, NIM);
        for (algorithm, stones) in ["minimax", "mcts"].into_iter().flat_map(|name| (1..14).map(move |n| (name, n))) {
            let params = json!({"setup": setup(json!([stones, stones % 2])), "algorithm": algorithm, "multiPv": 3});
            let analysis = client.call("analyse", with(&params, json!({"nodes": 1_000_000})));
            assert_eq!((&analysis["reason"], items(&analysis["lines"]).len()), (&json!("solved"), stones.min(3)));
            for line in items(&analysis["lines"]) {
                let wins = (stones - line["move"].as_str().unwrap().parse::<usize>().unwrap()) % 4 == 0;
                assert_eq!(line["score"]["outcome"], if wins { "win" } else { "loss" }, "{params} {line}");
                client.call("getPosition", json!({"setup": after(&params["setup"], items(&line["pv"]))}));
            }
        }
    });
}

#[test]
fn no_move_is_asked_for_twice() {
    let estimated = Rules { node: |state| with(&(WIDE.node)(state), json!({"estimate": [0.5, 0.5]})), ..WIDE };
    let mut client = Client::stdio(&[]);
    let jobs = host(&mut client, 2, estimated);
    client.call("setOptions", json!({"threads": 1}));
    // Under a depth alone, no random games are played.
    for (algorithm, depth) in [("mcts", 3), ("minimax", 3), ("mcts", 4)] {
        client.call("analyse", json!({"setup": setup(json!([])), "algorithm": algorithm, "depth": depth}));
    }
    let jobs: Vec<_> = jobs.try_iter().collect();
    let distinct = HashSet::<_>::from_iter(&jobs).len();
    assert!(distinct > 3000 && distinct == jobs.len(), "{distinct} of {}", jobs.len());
}

#[test]
fn a_chance_is_the_exact_mean_by_the_odds_and_names_no_outcome() {
    let gamble = Rules {
        node: |state| match state.as_str().unwrap() {
            "" => json!({"state": state, "player": 0, "moves": ["bank", "bet"]}),
            "bet" => json!({"state": state, "player": "chance", "moves": ["up", "down", "never"], "odds": [7, 3, 0]}),
            end => json!({"state": state, "result": [match end { "bank" => 0.6, "up" => 1.0, _ => 0.0 }]}),
        },
        apply: |_, text| json!(text),
    };
    let mut client = Client::stdio(&[]);
    host(&mut client, 1, gamble);
    let analysis = client.call("analyse", json!({"setup": setup(json!("")), "nodes": 2000, "multiPv": 2}));
    let scores: Vec<_> = items(&analysis["lines"]).iter().map(|line| (&line["move"], &line["score"])).collect();
    let exact = |chance: f64, margin: f64, outcome| json!({"margin": margin, "winProbability": chance, "outcome": outcome, "exact": true, "expected": [chance]});
    assert_eq!(scores, [(&json!("bet"), &exact(0.7, 0.4, None)), (&json!("bank"), &exact(0.6, 0.2, Some("win")))]);
    assert_eq!(analysis["reason"], "solved");

    let state = client.call("setPosition", setup(json!("bet")));
    assert_eq!((&state["toMove"], &state["over"]), (&json!([]), &json!(false)));
    assert_eq!(state["chance"][1], json!({"move": "down", "probability": 0.3}));
    assert_eq!(client.call("analyse", json!({}))["score"], exact(0.7, 0.4, None));
}

#[test]
fn with_three_players_only_what_holds_whatever_the_others_do_is_proven() {
    // Player 1 would rather win than let player 0 do so, but nothing makes them.
    let kingmaker = Rules {
        node: |state| match state.as_str().unwrap() {
            "" => json!({"state": state, "player": 0, "moves": ["ask", "yield"]}),
            "ask" => json!({"state": state, "player": 1, "moves": ["0", "1"]}),
            // Neither is a win for player 2, which would end the search of the other.
            "yield" => json!({"state": state, "player": 2, "moves": ["1", "nobody"]}),
            winner => json!({"state": state, "result": (["0", "1", "2"].map(|each| u8::from(each == winner)))}),
        },
        apply: |_, text| json!(text),
    };
    let mut client = Client::stdio(&[]);
    host(&mut client, 3, kingmaker);
    let analysis = client.call("analyse", json!({"setup": setup(json!("")), "nodes": 3000, "multiPv": 2}));
    let [ask, give_up] = items(&analysis["lines"]) else { panic!("{analysis}") };
    assert_eq!((&ask["pv"], &ask["score"]["outcome"]), (&json!(["ask", "1"]), &Value::Null));
    assert!(ask["score"]["winProbability"].as_f64().unwrap() < 0.05, "{ask}");
    assert_eq!((&give_up["score"]["outcome"], &analysis["score"]["outcome"]), (&json!("loss"), &Value::Null));
}

#[test]
fn one_winning_move_is_found_among_more_moves_than_there_are_steps() {
    let needle = Rules {
        node: |state| match state.as_u64() {
            None => json!({"state": state, "player": 0, "moves": Vec::from_iter((0..1500).map(|n| n.to_string()))}),
            Some(guess) => json!({"state": state, "result": [u8::from(guess == 1234), u8::from(guess != 1234)]}),
        },
        apply: |_, text| text.parse::<u64>().unwrap().into(),
    };
    let mut client = Client::stdio(&[]);
    host(&mut client, 2, needle);
    for algorithm in ["minimax", "mcts"] {
        let analysis =
            client.call("analyse", json!({"setup": setup(json!("?")), "algorithm": algorithm, "nodes": 1e6}));
        assert_eq!((&analysis["bestMove"], &analysis["score"]["outcome"]), (&json!("1234"), &json!("win")));
    }
    assert_eq!(client.call("perft", json!({"setup": setup(json!("?")), "depth": 1}))["nodes"], 1500);
}

#[test]
fn only_the_dice_that_a_search_meets_keep_minimax_from_it() {
    let coin = Rules {
        node: |state| match state.as_str().unwrap() {
            "" | "late" => {
                json!({"state": state, "player": 0, "moves": if state == "" { ["x", "y"] } else { ["toss", "y"] }})
            }
            "toss" => json!({"state": state, "player": "chance", "moves": ["x", "y"]}),
            end => json!({"state": state, "result": [u8::from(end == "x"), u8::from(end == "y")]}),
        },
        apply: |_, text| {
            std::thread::sleep(std::time::Duration::from_millis(5));
            json!(text)
        },
    };
    let mut client = Client::stdio(&[]);
    host(&mut client, 2, coin);
    let from = |state: &str, algorithm: &str| json!({"setup": setup(json!(state)), "algorithm": algorithm, "depth": 9});
    assert_eq!(client.refused("analyse", from("late", "minimax"))["data"]["field"], "algorithm");
    assert_eq!(client.call("analyse", from("", "minimax"))["score"]["outcome"], "win");
    client.call("clearTable", json!({}));
    // MCTS takes over, and the time counts from the start: four moves have been made.
    let analysis = client.call("analyse", from("late", "auto"));
    assert_eq!((&analysis["algorithm"], &analysis["score"]["winProbability"]), (&json!("mcts"), &json!(0.5)));
    assert!(number(&analysis["timeMs"]) >= 20, "{analysis}");
}

#[test]
fn a_limit_binds_while_the_roots_moves_are_fetched() {
    let vast = Rules {
        node: |state| {
            let moves = Vec::from_iter((0..if state == "" { 100_000 } else { 2 }).map(|n| n.to_string()));
            json!({"state": state, "player": state.as_str().unwrap().len() % 2, "moves": moves, "estimate": [0.5, 0.5]})
        },
        apply: |state, text| json!(format!("{}{text:>7}", state.as_str().unwrap())),
    };
    let mut client = Client::stdio(&[]);
    let jobs = host(&mut client, 2, vast);
    let analysis = client.call("analyse", json!({"setup": setup(json!("")), "algorithm": "minimax", "nodes": 200}));
    assert!(analysis["reason"] == "nodes" && jobs.try_iter().count() < 1000, "{analysis}");
}

#[test]
fn a_game_that_promises_results_which_add_up_is_held_to_it() {
    let mut client = Client::stdio(&[]);
    host(&mut client, 2, Rules { node: |state| json!({"state": state, "result": [1, 1]}), ..NIM });
    assert_eq!(client.call("setPosition", setup(json!(0)))["winners"], json!([0, 1]));
    client.call("registerGame", json!({"name": "own", "players": 2, "zeroSum": true}));
    let error = client.refused("setPosition", setup(json!(0)));
    assert!(error["code"] == 1005 && error["message"].as_str().unwrap().contains("zeroSum"), "{error}");
}

#[test]
fn a_key_shares_values_but_never_another_states_moves() {
    // The two states are mirror images: the way to win is the state's own name.
    let mirrored = Rules {
        node: |state| match state.as_str() {
            Some(_) => json!({"state": state, "key": "either", "player": 0, "moves": ["left", "right"]}),
            None => json!({"state": state, "result": [state]}),
        },
        apply: |state, text| json!(u8::from(state == text)),
    };
    let mut client = Client::stdio(&[]);
    host(&mut client, 1, mirrored);
    for side in ["left", "right"] {
        assert_eq!(client.call("analyse", json!({"setup": setup(json!(side)), "nodes": 100}))["bestMove"], side);
    }
}

#[test]
fn playouts_keep_their_moves_only_where_rave_can_use_them() {
    for (names, is_wanted) in [(20, true), (4, false)] {
        let (mut client, (log, asked), mut rng) = (Client::stdio(&[]), mpsc::channel(), Rng::new(1));
        client.host = Some(Box::new(move |method, params| {
            let apply = |job: &Value| (WIDE.node)(&(WIDE.apply)(&job["state"], job["move"].as_str().unwrap()));
            let mut play_out = |_| {
                let (winner, moves) = (rng.below(2), Vec::from_iter((0..20).map(|n| (n % 2, (n % names).to_string()))));
                json!([{"result": [1 - winner, winner], "moves": moves}])
            };
            Some(match method {
                "rules/start" => (WIDE.node)(&json!([])),
                "rules/apply" => items(&params["jobs"]).iter().map(apply).collect(),
                _ => log
                    .send(params["moves"] != false)
                    .map(|()| items(&params["states"]).iter().map(&mut play_out).collect())
                    .unwrap(),
            })
        }));
        client.call("registerGame", json!({"name": "own", "players": 2, "playOut": true, "optionalMoves": true}));
        client.call("analyse", json!({"setup": {"game": "own"}, "nodes": 300}));
        assert_eq!((asked.try_recv(), asked.try_iter().last()), (Ok(true), Some(is_wanted)));
    }
}

#[test]
fn a_silent_host_still_gets_a_move_by_a_limit_or_a_stop_and_otherwise_an_error() {
    for algorithm in ["minimax", "mcts"] {
        let mut client = Client::stdio(&["--rules-timeout", "1000000"]);
        host(&mut client, 2, NIM);
        client.call("setPosition", setup(json!([9, 0])));
        client.host = Some(Box::new(|_, _| None));
        let timed = client.call("analyse", json!({"timeMs": 20, "algorithm": algorithm}));
        let endless = client.send("analyse", json!({"infinite": true, "algorithm": algorithm}));
        client.call("stop", json!({}));
        for analysis in [timed, client.result(endless)] {
            assert!(["1", "2", "3"].contains(&analysis["bestMove"].as_str().unwrap()) && analysis["nodes"] == 0);
        }
    }
    let mut client = Client::stdio(&["--rules-timeout", "20"]);
    client.call("registerGame", json!({"name": "own", "players": 2}));
    client.host = Some(Box::new(|_, _| None));
    let error = client.refused("setPosition", setup(json!([9, 0])));
    assert_eq!((&error["code"], &error["data"]), (&json!(1005), &json!({"game": "own"})));
}

#[test]
fn a_host_gets_rules_and_position_untouched() {
    let mut client = Client::stdio(&[]);
    client.host = Some(Box::new(|_, params| Some(json!({"state": params, "result": [1]}))));
    client.call("registerGame", json!({"name": "own", "players": 1}));
    let given = json!({"rules": {"limit": null}, "position": {"winner": null, "cells": [1.0, {"owner": null}]}});
    let setup = with(&given, json!({"game": "own"}));
    assert_eq!(client.call("setPosition", setup.clone())["position"], given);
    assert_eq!(client.call("getPosition", json!({"setup": setup}))["position"], given);
}

#[test]
fn an_undo_that_the_host_fails_changes_nothing() {
    let mut client = Client::stdio(&[]);
    host(&mut client, 2, NIM);
    let before = client.call("setPosition", after(&setup(json!([9, 0])), &[json!("1"), json!("2"), json!("3")]));
    // The positions so far are remembered, but those of other rules are not.
    client.call("registerGame", json!({"name": "own", "players": 2}));
    let broken = json!([{"state": 1, "player": 7, "moves": ["1"]}]);
    let start = (NIM.node)(&json!([9, 0]));
    client.host = Some(Box::new(move |method, _| Some(if method == "rules/start" { &start } else { &broken }.clone())));
    let error = client.refused("undo", json!({}));
    assert!(error["message"].as_str().unwrap().contains("player is 7"), "{error}");
    host(&mut client, 2, NIM);
    assert_eq!(client.call("getPosition", json!({})), before);
}

#[test]
fn sessions_with_games_of_one_name_share_nothing() {
    let misere = Rules {
        node: |state| match (NIM.node)(state) {
            node if state[0] == 0 => with(&node, json!({"result": [node["result"][1], node["result"][0]]})),
            node => node,
        },
        ..NIM
    };
    let server = Server::start(&[]);
    for (rules, best) in [(NIM, "3"), (misere, "2")] {
        let mut client = server.connect();
        assert_eq!(client.refused("setPosition", setup(json!([7, 0])))["code"], -32602);
        host(&mut client, 2, rules);
        client.call("registerGame", json!({"name": "own", "players": 2, "version": "1"}));
        for algorithm in ["minimax", "mcts"] {
            let params = json!({"setup": setup(json!([7, 0])), "algorithm": algorithm, "nodes": 1e6});
            assert_eq!(client.call("analyse", params)["bestMove"], best);
        }
        assert_eq!(client.refused("registerGame", json!({"name": "fill", "players": 2}))["data"]["field"], "name");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn large_states_stay_within_the_budget() {
    let padded = Rules {
        node: |state| with(&(WIDE.node)(&state[0]), json!({"state": state, "estimate": [0.5, 0.5]})),
        apply: |state, text| json!([(WIDE.apply)(&state[0], text), "x".repeat(20_000)]),
    };
    let mut client = Client::stdio(&["--hash-mb", "4"]);
    drop(host(&mut client, 2, padded));
    client.call("analyse", json!({"setup": setup(json!([[], ""])), "nodes": 4000}));
    // Keeping every state would take 80 MB.
    let peak = client.process().peak_memory_mb();
    assert!(peak < 50.0, "{peak}");
}

#[test]
fn a_deterministic_session_replays_without_its_host() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nim.txt");
    let mut client = Client::stdio(&["--deterministic", "--record", path.to_str().unwrap()]);
    host(&mut client, 2, NIM);
    client.call("setPosition", setup(json!([3, 0])));
    client.call("play", json!({"move": " 1"}));
    client.call("analyse", json!({"depth": 2}));
    client.call("review", json!({"nodes": 40}));
    insta::assert_snapshot!(std::fs::read_to_string(&path).unwrap());
    let replayed = run(&["replay", path.to_str().unwrap()], "");
    assert!(replayed.status.success(), "{}", String::from_utf8_lossy(&replayed.stdout));
}

#[test]
fn learning_reports_its_models_and_replays_without_its_host() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nim.txt");
    let mut client = Client::stdio(&["--deterministic", "--record", path.to_str().unwrap()]);
    host(&mut client, 2, NIM);
    client.refused("learn", json!({"setup": {"game": "strands"}}));
    client.refused("learn", json!({"setup": setup(json!([0, 0]))}));
    client.refused("learn", json!({"setup": setup(json!([9, 0])), "model": "bm8gbW9kZWw="}));
    let model = client.call("learn", json!({"setup": setup(json!([13, 0])), "nodes": 12_000}))["model"].take();
    client.refused("registerGame", json!({"name": "other", "players": 2, "model": model}));
    client.call("registerGame", json!({"name": "own", "players": 2, "model": model}));
    client.call("clearTable", json!({"keepLearned": true}));

    let recording = std::fs::read_to_string(&path).unwrap();
    let shortened = |line: &str| {
        let mut message: Value = serde_json::from_str(line.get(2..)?).ok()?;
        for place in ["/params/model", "/result/model"] {
            if let Some(Value::String(model)) = message.pointer_mut(place) {
                model.truncate(24);
            }
        }
        // The host's requests and answers have text as their ids.
        (!message["id"].is_string()).then(|| format!("{}{message}\n", &line[..2]))
    };
    insta::assert_snapshot!(recording.lines().filter_map(shortened).collect::<String>());
    for options in [&[][..], &["--ignore-search"]] {
        let replayed = run(&[&["replay", path.to_str().unwrap()], options].concat(), "");
        assert!(replayed.status.success(), "{}", String::from_utf8_lossy(&replayed.stdout));
    }
}
