//! What `analyse` and `review` promise, whatever the search finds, and the results that are kept.

use crate::support::*;
use serde_json::{Value, json};

#[test]
fn every_algorithm_gives_playable_lines_under_every_limit() {
    let mut client = Client::stdio(&[]);
    let limits = [
        (json!({"depth": 1}), "depth"),
        (json!({"nodes": 1}), "nodes"),
        (json!({"timeMs": 0}), "time"),
        (json!({"timeMs": 5, "ownership": true}), "time"),
        (json!({"clock": {"remainingMs": 0}}), "time"),
    ];
    for setup in [vast(0), json!({"game": "strands", "moves": ["e6"]})] {
        for algorithm in ["auto", "minimax", "mcts"] {
            for (limit, reason) in &limits {
                client.call("clearTable", json!({}));
                let params = with(limit, json!({"setup": setup, "algorithm": algorithm, "multiPv": 3}));
                let analysis = client.call("analyse", params.clone());
                assert_eq!(analysis["reason"], *reason, "{params}");
                assert_eq!(analysis["bestMove"], analysis["lines"][0]["move"]);
                assert_eq!(analysis.get("ownership").is_some(), limit.get("ownership").is_some());
                assert!(analysis["score"]["outcome"].is_null() && analysis["score"]["margin"].is_number());
                for line in items(&analysis["lines"]) {
                    assert_eq!(line["move"], line["pv"][0]);
                    client.call("getPosition", json!({"setup": after(&setup, items(&line["pv"]))}));
                }
            }
        }
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn an_infinite_search_of_a_solved_position_idles_until_it_is_stopped() {
    let mut client = Client::stdio(&[]);
    let search = client.send("analyse", json!({"setup": tiny(), "infinite": true}));
    while client.info(search)["score"]["exact"] != true {}
    client.process().wait_until_idle();
    assert!(!client.is_answered(search));
    assert_eq!(client.call("stop", json!({})), json!({"stopped": 1}));
    assert_eq!(client.result(search)["score"]["exact"], true);
}

#[test]
fn a_kept_result_is_the_first_info_and_the_answer_if_it_is_deep_enough() {
    let server = Server::start(&[]);
    let to_depth = |depth| json!({"setup": vast(0), "depth": depth});
    let first = server.connect().call("analyse", to_depth(4));
    let mut client = server.connect();
    let again = client.call("analyse", to_depth(3));
    assert_eq!((&again["cached"], &again["nodes"], &again["lines"]), (&json!(true), &json!(0), &first["lines"]));

    let deeper = client.send("analyse", to_depth(5));
    let info = client.info(deeper);
    assert_eq!((&info["lines"], &info["reason"]), (&first["lines"], &Value::Null));
    assert_eq!(client.result(deeper).get("cached"), None);

    for change in [json!({"skill": 3}), json!({"multiPv": 2}), json!({"searchMoves": [first["bestMove"]]})] {
        assert_eq!(client.call("analyse", with(&to_depth(3), change)).get("cached"), None);
    }
    client.call("clearTable", json!({}));
    assert_eq!(client.call("analyse", to_depth(3)).get("cached"), None);
}

#[test]
fn a_stored_result_survives_a_kill_and_is_found_however_the_position_is_reached() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.sqlite");
    let start = || Client::stdio(&["--store", path.to_str().unwrap()]);
    let mut writer = start();
    let state = writer.call("setPosition", after(&tiny(), &[json!("1")]));
    let solved = writer.call("analyse", json!({}));

    let rows = || rusqlite::Connection::open(&path)?.query_row("SELECT max(proof) FROM results", [], |row| row.get(0));
    wait_until("the result is on disk", || rows().is_ok_and(|proof: u8| proof >= 4));
    drop(writer);
    let setup = json!({"game": "fill", "rules": state["rules"], "position": state["position"]});
    let kept = start().call("analyse", json!({"setup": setup}));
    assert_eq!((&kept["cached"], &kept["lines"]), (&json!(true), &solved["lines"]));
}

#[test]
fn a_review_reports_each_move_backwards_and_agrees_with_the_proofs() {
    let mut client = Client::stdio(&[]);
    let start = json!({"game": "fill", "rules": {"preset": "filler"}, "position": {"width": 5, "height": 4}});
    client.call("setPosition", start.clone());
    let mut moves = vec![];
    for _ in 0..5 {
        moves.push(client.call("legalMoves", json!({}))["moves"][0].take());
        client.call("play", json!({"move": moves.last()}));
    }
    let ample = json!({"timeMs": HANG.as_millis()});
    let id = client.send("review", ample.clone());
    let review = client.result(id);
    assert_eq!(items(&review["moves"]).len(), 5);
    for (ply, entry) in items(&review["moves"]).iter().enumerate().rev() {
        let reviewed = client.find(|message| message["method"] == "reviewed");
        assert_eq!(reviewed["params"], with(entry, json!({"id": id, "total": 5})));
        assert_eq!((&entry["ply"], &entry["player"], &entry["move"]), (&json!(ply), &json!(ply % 2), &moves[ply]));
        let best = client.call("analyse", with(&ample, json!({"setup": after(&start, &moves[..ply])})));
        assert_eq!(entry["bestScore"], best["score"]);
        let loss = best["score"]["margin"].as_f64().unwrap() - entry["score"]["margin"].as_f64().unwrap();
        assert_eq!((entry["loss"].as_f64(), entry["verdict"] == "best"), (Some(loss), loss == 0.0));
    }
}
