//! Limits, lines, proofs, and keeping to a plan.

use super::*;
use std::collections::HashSet;

/// Player 0's robot is one step north from closing 0,0 to 3,3.
pub const NEARLY_CLOSED: &str = "E/.; E/.; E/.; S/.; S/.; S/.; W/.; W/.; W/.; N/.";

#[test]
fn every_algorithm_gives_playable_lines_under_every_limit() {
    let mut client = Client::stdio(&[]);
    let smallest = json!({"game": "rectangle", "rules": {"size": 4, "robots": 9, "rounds": 3, "collision": "any"}});
    let limits = [json!({"depth": 2}), json!({"nodes": 1}), json!({"timeMs": 0}), json!({"nodes": 2000, "skill": 7})];
    for setup in [game(30, 4, ""), game(9, 2, "1,1 7,1/1,7 7,7; ES/NW"), smallest] {
        for (algorithm, limit) in
            client.algorithms(&setup).iter().flat_map(|name| limits.iter().map(move |limit| (name, limit)))
        {
            let params = with(limit, json!({"setup": setup, "algorithm": algorithm, "multiPv": 3, "player": 1}));
            let analysis = client.call("analyse", params.clone());
            let moves: HashSet<&Value> = items(&analysis["lines"]).iter().map(|line| &line["move"]).collect();
            let searches = ["auto", "minimax", "mcts"].iter().any(|name| algorithm == name);
            assert_eq!(moves.len(), if searches { 3 } else { 1 }, "{params}");
            assert_eq!((&analysis["player"], &analysis["bestMove"]), (&json!(1), &analysis["lines"][0]["move"]));
            assert!(limit["nodes"].as_u64().is_none_or(|most| analysis["nodes"].as_u64().unwrap() <= most), "{params}");
            if limit["depth"] == 2 {
                assert_eq!((&analysis["reason"], &analysis["depth"]), (&json!("depth"), &json!(2)), "{params}");
            }
            for line in items(&analysis["lines"]) {
                assert_eq!(line["move"], line["pv"][0]);
                let rounds: Vec<Value> =
                    items(&line["pv"]).iter().map(|own| json!(format!("{0}/{0}", own.as_str().unwrap()))).collect();
                client.call("getPosition", json!({"setup": after(&setup, &rounds)}));
            }
        }
    }
}

#[test]
fn search_moves_bind_every_algorithm() {
    let (mut client, setup) = (client(), game(9, 2, "0,0 7,1/1,7 7,7"));
    for algorithm in client.algorithms(&setup) {
        let params = json!({"setup": setup, "algorithm": algorithm, "nodes": 2000, "multiPv": 5, "searchMoves": ["n.", "WW", "N."]});
        let analysis = client.call("analyse", params);
        let (lines, is_allowed) =
            (items(&analysis["lines"]), |line: &Value| line["move"] == "N." || line["move"] == "WW");
        assert!(!lines.is_empty() && lines.iter().all(is_allowed), "{analysis}");
    }
}

#[test]
fn a_search_is_reproducible_after_the_table_is_cleared() {
    let mut client = client();
    for algorithm in ["mcts", "minimax", "scatter"] {
        let runs = [(); 2].map(|()| {
            client.call("clearTable", json!({}));
            let params = json!({"algorithm": algorithm, "nodes": 1500, "seed": 7});
            play_out(&mut client, json!({"size": 10, "robots": 2, "rounds": 15}), &[params.clone(), params])
        });
        assert_eq!(runs[0], runs[1], "{algorithm}");
    }
}

#[test]
fn an_outcome_is_given_only_when_no_rival_can_change_it() {
    let mut client = client();
    for algorithm in ["mcts", "minimax"] {
        let mut last_round = |rival: &str| {
            let setup = game(10, 1, &format!("0,0/{rival}; {NEARLY_CLOSED}"));
            let setup = with(&setup, json!({"rules": {"size": 10, "robots": 1, "rounds": 11}}));
            client.call("analyse", json!({"setup": setup, "algorithm": algorithm, "nodes": 20_000}))
        };
        let sure = last_round("9,9");
        assert_eq!((&sure["bestMove"], &sure["reason"]), (&json!("N"), &json!("solved")));
        assert_eq!(
            sure["score"],
            json!({"margin": 4, "winProbability": 1, "outcome": "win", "exact": true, "expected": [1, 0]})
        );
        let contested = last_round("4,1");
        assert_eq!((&contested["score"]["outcome"], &contested["score"]["exact"]), (&Value::Null, &json!(false)));
    }
}

#[test]
fn only_minimax_expects_a_resting_rival_to_spoil_in_time() {
    let setup = game(10, 1, &format!("0,0/4,1; {NEARLY_CLOSED}"));
    let setup = with(&setup, json!({"rules": {"size": 10, "robots": 1, "rounds": 11}}));
    let worth_of_closing = |name| {
        let analysis =
            client().call("analyse", json!({"setup": setup, "algorithm": name, "nodes": 5000, "multiPv": 5}));
        let margin = |line: usize| analysis["lines"][line]["score"]["margin"].as_f64().unwrap();
        margin(0) - margin(4)
    };
    assert!(worth_of_closing("minimax") < 0.25 && worth_of_closing("mcts") > 0.5);
}

#[test]
fn a_level_plays_the_same_whatever_other_levels_ran_before() {
    let [alone, among_others] = [0, 20].map(|other_levels| {
        let (mut client, mut lines) = (client(), vec![]);
        client.call("setPosition", game(12, 2, "2,2 8,3/3,9 9,9"));
        for _ in 0..6 {
            for skill in (0..=other_levels).filter(|&skill| skill != 7 && other_levels > 0) {
                client.call("analyse", json!({"skill": skill, "nodes": 200}));
            }
            let analysis = client.call("analyse", json!({"skill": 7, "nodes": 500}));
            lines.push(analysis["lines"].clone());
            // Another move than the one given leaves the session's own memory as the only way to the plan.
            client.call("play", json!({"move": "E./.."}));
        }
        lines
    });
    assert_eq!(alone, among_others);
}

#[test]
fn a_rival_rectangle_that_would_win_the_game_is_spoilt() {
    for algorithm in ["mcts", "minimax"] {
        let mut client = client();
        let mut state = client.call("setPosition", game(12, 2, "5,5 6,6/0,0 11,11"));
        for answer in ["EW"; 11].into_iter().chain(["SN"; 10]) {
            let analysis = client.call("analyse", json!({"algorithm": algorithm, "nodes": 8000}));
            state = play(&mut client, &analysis, answer);
        }
        assert_eq!(state["scores"][1], 0, "{algorithm}");
    }
}

#[test]
fn undisturbed_robots_close_the_outline_that_they_started_however_the_position_is_sent() {
    let server = Server::start(&[]);
    for way in ["moves", "position", "a new session"] {
        let (mut referee, mut engine) = (client(), server.connect());
        engine.call("clearTable", json!({}));
        let start = game(30, 2, "20,20 26,26/0,0 0,0; ../..; ../..; ../..; ../..");
        let mut state = referee.call("setPosition", start.clone());
        let mut outlines = HashSet::new();
        while state["scores"][0] == 0 {
            if way == "a new session" {
                engine = server.connect();
            }
            engine.call("setOptions", json!({"threads": 1}));
            let setup = if way == "moves" { with(&start, json!({"moves": state["moves"]})) } else { bare(&state) };
            let analysis = engine.call("analyse", json!({"setup": setup, "nodes": 8000}));
            outlines.extend(items(&analysis["insights"]["plans"]).iter().map(|plan| plan["rect"].clone()));
            state = play(&mut referee, &analysis, "..");
        }
        assert!((1..=3).contains(&outlines.len()) && items(&state["moves"]).len() < 40, "{way}: {outlines:?}");
    }
}

#[test]
fn ownership_is_certain_only_of_claimed_cells_and_the_edge() {
    let (mut client, setup) = (client(), game(8, 1, &format!("0,0/7,7; {NEARLY_CLOSED}; N/.")));
    for (algorithm, player) in [("mcts", 0), ("minimax", 0), ("mcts", 1), ("scatter", 1)] {
        let params =
            json!({"setup": setup, "algorithm": algorithm, "player": player, "nodes": 3000, "ownership": true});
        let rows: Vec<Vec<f64>> = serde_json::from_value(client.call("analyse", params)["ownership"].take()).unwrap();
        assert_eq!((rows.len(), rows[0].len(), rows[0][4], rows[1][2]), (8, 8, 0.0, f64::from(1 - player)));
        assert!(rows.concat().iter().all(|chance| (0.0..=1.0).contains(chance)));
        assert!(rows.concat().iter().any(|&chance| chance > 0.0 && chance < 1.0), "{algorithm}");
    }
}

#[test]
fn the_largest_game_is_searched_and_stopped() {
    let mut client = Client::stdio(&[]);
    let rules = json!({"size": 200, "players": 8, "robots": 32, "rounds": 2});
    let state = play_out(&mut client, rules.clone(), &vec![json!({"nodes": 300}); 8]);
    let setup = json!({"game": "rectangle", "rules": with(&rules, json!({"rounds": 10_000})), "moves": state["moves"]});
    for algorithm in ["mcts", "minimax"] {
        let search = client.start(json!({"setup": setup, "algorithm": algorithm, "player": 7, "infinite": true}));
        client.call("stop", json!({}));
        assert_eq!(client.result(search)["bestMove"].as_str().map(str::len), Some(32));
    }
}
