//! Positions in which a figure beside a proof was once untrue.

use crate::support::*;
use serde_json::{Value, json};

const LONG_GAME: &str = "h4 b2,g2,j2 e3,i4 j3,j4,j5 a2,d9,g10,h1,h9 b6,e2,h2 a1,a6,f1,f11,k1,k6 b3,d2,f2 a5,j1,k2,k3,k4 \
    b5,h8,i7 b7,d1,e1,e10,g1 a3,b1,c1,i8,k5 c2,e9,g9 b4,c7,i2 d4,d6 d3,g8 e6,i5 c3,f5 d8,f10,j6 \
    d7,i6 e8,f7 g6,h6 a4,c8,i1,j7 e4,f8 c6,i3 e7,g5 f3,g3 g4,h3 c5,h7 e5,g7 f4,h5 c4,d5";
const SHORT_GAME: &str = "e5 f4,d6 e3,e4 e2,b3 f1,e6,c6 d5,c4 b1,b5,a2 f2,f3 g2,f5,c1 d2,b2 g4,d1,a1,a4 c3,b4 d3,c5 d4 \
    g1,d7 g3,e1,a3 c2";
const NEARLY_WON: &str = "d3 c6,e6,g3 a4,d7,g1,g4 a3,b5,e1 a1,d1 a2,f1,f5 b1,c1,g2 d4 d5,e5 e3,e4 c5,e2 b3,f4 d2,d6";

fn strands(layout: &str, moves: &str, count: usize) -> Value {
    let moves: Vec<_> = moves.split_whitespace().take(count).collect();
    json!({"game": "strands", "position": {"layout": layout}, "moves": moves})
}

fn margins(analysis: &Value) -> Vec<f64> {
    items(&analysis["lines"]).iter().map(|line| line["score"]["margin"].as_f64().unwrap()).collect()
}

#[test]
fn every_line_of_a_solved_analysis_keeps_its_value_when_played() {
    let mut client = Client::stdio(&[]);
    let fill = json!({
        "game": "fill",
        "rules": {"corners": "bottomLeft", "colorCount": 3},
        "position": {"colors": ["200", "202", "100"], "turn": 1},
    });
    for setup in [strands("side4", NEARLY_WON, 99), strands("classic", LONG_GAME, 31), fill] {
        for algorithm in client.algorithms(&setup) {
            client.call("clearTable", json!({}));
            let params = json!({"algorithm": algorithm, "timeMs": HANG.as_millis()});
            let analysis = client.call("analyse", with(&params, json!({"setup": setup, "multiPv": 4})));
            assert_eq!(analysis["reason"], "solved", "{analysis}");
            assert!(
                items(&analysis["lines"]).len() > 1 && margins(&analysis).is_sorted_by(|a, b| a >= b),
                "{analysis}"
            );
            for (line, margin) in items(&analysis["lines"]).iter().zip(margins(&analysis)) {
                let next =
                    client.call("analyse", with(&params, json!({"setup": after(&setup, &[line["move"].clone()])})));
                let sign = if next["player"] == analysis["player"] { 1.0 } else { -1.0 };
                assert_eq!(
                    (&line["score"]["exact"], next["score"]["margin"].as_f64()),
                    (&json!(true), Some(sign * margin))
                );
            }
        }
    }
}

#[test]
fn a_strands_ending_has_exact_margins_and_the_best_is_played() {
    let mut client = Client::stdio(&[]);
    let mut margins_after = |count| {
        let setup = strands("classic", LONG_GAME, count);
        margins(&client.call("analyse", json!({"setup": setup, "multiPv": 2, "timeMs": HANG.as_millis()})))
    };
    assert_eq!(margins_after(31)[0].abs(), 27.0);
    assert_eq!(margins_after(99), [-26.0, -27.0]);
}

#[test]
fn a_review_never_marks_a_move_that_loses_nothing() {
    let params = json!({"setup": strands("side4", SHORT_GAME, 99), "nodes": 400_000});
    let review = Client::stdio(&[]).call("review", params);
    for entry in items(&review["moves"]).iter().rev().take(6) {
        assert_eq!((&entry["score"]["exact"], &entry["bestScore"]["exact"]), (&json!(true), &json!(true)), "{entry}");
        assert_eq!(entry["verdict"] == "best", entry["score"] == entry["bestScore"], "{entry}");
    }
}

#[test]
fn the_chance_of_winning_does_not_swing_with_the_depth() {
    let mut client = Client::stdio(&["--deterministic"]);
    for algorithm in ["auto", "minimax"] {
        let chance_at = |depth| {
            client.call("clearTable", json!({}));
            let params = json!({"setup": {"game": "strands", "moves": ["e6"]}, "depth": depth, "algorithm": algorithm});
            client.call("analyse", params)["score"]["winProbability"].as_f64().unwrap()
        };
        let chances = [1, 2, 3, 4].map(chance_at);
        assert!(chances.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.1), "{algorithm} {chances:?}");
    }
}

#[test]
fn a_fill_margin_does_not_swing_with_who_moves_last() {
    let mut client = Client::stdio(&["--deterministic"]);
    let total_at = |depth| -> f64 {
        let setup = |seed| json!({"game": "fill", "position": {"seed": seed}});
        (0..40).map(|seed| margins(&client.call("analyse", json!({"setup": setup(seed), "depth": depth})))[0]).sum()
    };
    let means = [1, 2, 3, 4, 5].map(total_at).map(|total| total / 40.0);
    assert!(means.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 2.0), "{means:?}");
}

#[test]
fn there_are_as_many_lines_as_asked_for_or_as_there_are_moves() {
    let mut client = Client::stdio(&[]);
    for (cover, played) in [("exact", 1), ("upTo", 1), ("exact", 13), ("upTo", 13), ("upTo", 15)] {
        let setup = with(&strands("side4", SHORT_GAME, played), json!({"rules": {"cover": cover}}));
        let moves = client.call("legalMoves", json!({"setup": setup, "limit": 0}))["total"].as_u64().unwrap();
        for algorithm in client.algorithms(&setup) {
            let analysis =
                client.call("analyse", json!({"setup": setup, "algorithm": algorithm, "multiPv": 200, "nodes": 5000}));
            let mut names: Vec<_> = items(&analysis["lines"]).iter().map(|line| line["move"].to_string()).collect();
            names.sort();
            names.dedup();
            assert_eq!(names.len() as u64, moves.min(200), "{cover} {played} {algorithm}");
        }
    }
}

#[test]
fn a_search_with_no_time_still_shows_an_estimate() {
    let mut client = Client::stdio(&[]);
    // Black's stones are joined, and White's lie apart on the rim.
    let stones = "1..1/.000./.0000./1.....1/....../...../1..1";
    let setup = json!({"game": "strands", "position": {"layout": "side4", "stones": stones}});
    for algorithm in client.algorithms(&setup) {
        let analysis =
            client.call("analyse", json!({"setup": setup, "algorithm": algorithm, "timeMs": 0, "multiPv": 3}));
        assert!(margins(&analysis).iter().all(|&margin| margin > 1.0), "{analysis}");
    }
}

#[test]
fn short_searches_get_nodes_beside_many_endless_ones() {
    let server = Server::start(&[]);
    let mut others: Vec<_> = (0..40).map(|_| server.connect()).collect();
    others.iter_mut().for_each(|other| _ = other.start(infinite()));
    let mut client = server.connect();
    let got_nodes = |&seed: &u64| client.call("analyse", json!({"setup": vast(seed), "timeMs": 10}))["nodes"] != 0;
    // The system may keep a thread from running for a whole search, but not for most of them.
    assert!((1..=20).filter(got_nodes).count() > 10);
}

#[test]
fn auto_uses_the_network_unless_the_limits_are_too_small_for_it() {
    let mut client = Client::stdio(&["--deterministic"]);
    for (limit, algorithm) in [
        (json!({"depth": 2}), "network"),
        (json!({"timeMs": 10}), "network"),
        (json!({"nodes": 10_000}), "network"),
        (json!({"nodes": 500}), "mcts"),
        (json!({"nodes": 10_000, "algorithm": "mcts"}), "mcts"),
        (json!({"nodes": 1, "algorithm": "network"}), "network"),
    ] {
        client.call("clearTable", json!({}));
        let analysis = client.call("analyse", with(&limit, json!({"setup": {"game": "strands"}, "ownership": true})));
        assert_eq!((&analysis["algorithm"], items(&analysis["ownership"]).len()), (&json!(algorithm), 11), "{limit}");
    }
}

#[test]
fn a_line_that_the_positions_own_bound_solves_is_ranked_by_its_solved_value() {
    let (mut client, mut last) = (Client::stdio(&[]), Value::Null);
    client.call("setOptions", json!({"threads": 1}));
    let rules = json!({"preset": "battle", "captureTrapped": true, "corners": "topLeft", "colorCount": 6});
    for (colors, owners, turn, params) in [
        ("55503/25051/45151/32051", "000../.0..1/.0..1/....1", 0, json!({"multiPv": 1, "nodes": 5000, "seed": 65})),
        ("11103/21051/41151/32051", "000../.0..1/.00.1/....1", 1, json!({"multiPv": 8, "nodes": 5000, "seed": 67})),
        (
            "11103/21053/41153/32053",
            "000.1/.0..1/.00.1/....1",
            0,
            json!({"multiPv": 3, "nodes": 500, "seed": 64, "searchMoves": ["2", "4", "3"]}),
        ),
        ("11103/21053/41153/32053", "000.1/.0..1/.00.1/....1", 0, json!({"multiPv": 3, "nodes": 500, "seed": 35})),
    ] {
        let setup =
            json!({"game": "fill", "rules": rules, "position": {"colors": colors, "owners": owners, "turn": turn}});
        last = client.call("analyse", with(&params, json!({"setup": setup, "algorithm": "mcts"})));
    }
    assert_eq!(
        (&last["reason"], &last["bestMove"], margins(&last)),
        (&json!("solved"), &json!("5"), vec![10.0, 6.0, 6.0])
    );
}
