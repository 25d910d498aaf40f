//! The seven rules of order, on both transports that keep a session.

use crate::support::*;
use serde_json::{Value, json};

#[test]
fn a_search_uses_the_position_and_options_of_its_arrival() {
    on_each_transport(|client| {
        let ahead = client.start(lengthy());
        client.send("setPosition", tiny());
        client.send("setOptions", json!({"multiPv": 2}));
        let queued = client.send("analyse", json!({}));
        client.send("play", json!({"move": "1"}));
        client.send("setOptions", json!({"multiPv": 3}));
        client.send("stop", json!({"id": ahead}));
        let analysis = client.result(queued);
        assert_eq!((&analysis["player"], items(&analysis["lines"]).len()), (&json!(0), 2));
        assert_eq!(analysis["reason"], "solved");
    });
}

#[test]
fn reading_goes_on_during_a_search_and_during_a_batch() {
    on_each_transport(|client| {
        let batch = [("setPosition", tiny()), ("analyse", lengthy()), ("play", json!({"move": "1"}))];
        client.send_json(&batch.into_iter().map(|(method, params)| request(method, method, params)).collect());
        assert_eq!(client.call("getPosition", json!({}))["moves"], json!(["1"]));
        assert_eq!(client.call("setOptions", json!({"hashMb": 4}))["hashMb"], 4);
        assert_eq!(client.call("stop", json!({})), json!({"stopped": 1}));
        let answers = client.find(Value::is_array);
        assert_eq!((items(&answers).len(), &answers[1]["result"]["reason"]), (3, &json!("stopped")));
    });
}

#[test]
fn each_late_method_stops_an_infinite_search_and_queues_behind_a_bounded_one() {
    on_each_transport(|client| {
        client.call("setPosition", after(&tiny(), &[json!("1")]));
        for (method, params) in
            [("analyse", json!({})), ("review", json!({})), ("perft", json!({"depth": 2})), ("clearTable", json!({}))]
        {
            let ahead = client.start(infinite());
            client.call(method, params.clone());
            assert!(client.is_answered(ahead), "{method}");
            assert_eq!(client.result(ahead)["reason"], "stopped");

            let ahead = client.start(lengthy());
            let behind = client.send(method, params);
            client.info(ahead);
            assert!(!client.is_answered(behind) && !client.is_answered(ahead), "{method}");
            client.send("stop", json!({"id": ahead}));
            assert_ne!(client.result(behind)["reason"], "stopped");
        }
    });
}

#[test]
fn a_search_that_is_refused_or_has_no_id_leaves_the_running_one_alone() {
    on_each_transport(|client| {
        let running = client.start(infinite());
        client.notify("analyse", lengthy());
        client.refused("analyse", json!({"setup": tiny(), "searchMoves": ["0"]}));
        client.send_json(&request(running, "analyse", lengthy()));
        assert_eq!(client.find(|message| message["id"] == running)["error"]["code"], -32600);
        assert_eq!(client.call("stop", json!({})), json!({"stopped": 1}));
        assert_eq!(client.result(running)["reason"], "stopped");
        client.send_json(&request(running, "isReady", json!({})));
        assert_eq!(client.result(running), true);
    });
}

#[test]
fn get_best_move_waits_for_a_bounded_search_but_not_for_an_infinite_one() {
    on_each_transport(|client| {
        client.call("setPosition", vast(0));
        let search = client.send("analyse", infinite());
        let so_far = client.call("getBestMove", json!({}));
        assert!(so_far["bestMove"].is_string() && so_far["reason"].is_null() && !client.is_answered(search));

        let search = client.start(lengthy());
        let waiting = client.send("getBestMove", json!({}));
        assert!(!client.is_answered(waiting));
        let cancelled = client.send("getBestMove", json!({}));
        client.notify("$/cancelRequest", json!({"id": cancelled}));
        assert!(client.result(cancelled)["bestMove"].is_string() && !client.is_answered(search));
        client.send("stop", json!({"id": search}));
        let analysis = client.result(search);
        assert_eq!(client.result(waiting), analysis);

        assert_eq!(client.call("getBestMove", json!({"setup": tiny()}))["reason"], "solved");
        assert_eq!(client.call("getBestMove", json!({})), analysis);
    });
}

#[test]
fn stop_answers_every_search_with_a_legal_move_and_touches_no_later_one() {
    on_each_transport(|client| {
        client.call("setPosition", vast(0));
        assert_eq!(client.call("stop", json!({})), json!({"stopped": 0}));
        let searches = [(); 4].map(|()| client.send("analyse", lengthy()));
        let count = client.send("perft", json!({"depth": 50}));
        client.notify("$/cancelRequest", json!({"id": searches[3]}));
        assert_eq!(client.result(searches[3])["reason"], "stopped");
        let stop = client.send("stop", json!({}));
        assert_eq!(client.call("analyse", json!({"setup": vast(1), "depth": 3}))["reason"], "depth");
        assert_eq!(client.result(stop), json!({"stopped": 4}));
        assert_eq!(client.result(count)["stopped"], true);
        let legal = client.call("legalMoves", json!({}));
        for &search in &searches[..3] {
            assert!(items(&legal["moves"]).contains(&client.result(search)["bestMove"]));
        }
    });
}

#[test]
fn shutdown_stops_searches_and_exit_ends_the_session() {
    on_each_transport(|client| {
        let search = client.start(lengthy());
        assert_eq!(client.call("shutdown", json!({})), Value::Null);
        assert_eq!(client.result(search)["reason"], "stopped");
        let search = client.start(lengthy());
        client.notify("exit", json!({}));
        assert_eq!(client.result(search)["reason"], "stopped");
        while client.next().is_some() {}
    });
    let mut client = Client::stdio(&[]);
    client.notify("exit", json!({}));
    assert!(client.process().wait().success());
}

#[test]
fn the_end_of_stdin_finishes_bounded_searches_and_stops_infinite_ones() {
    let bounded = request(1, "analyse", json!({"setup": vast(1), "timeMs": 200}));
    let output = run(&[], format!("{bounded}\n{}", request(2, "analyse", infinite())));
    assert!(output.status.success() && output.stderr.is_empty());
    let messages = parse_lines(str::from_utf8(&output.stdout).unwrap());
    let reasons: Vec<_> = messages.iter().filter_map(|message| message["result"]["reason"].as_str()).collect();
    assert_eq!(reasons, ["time", "stopped"]);
}

#[test]
fn one_thread_a_seed_and_a_cleared_table_make_a_search_reproducible() {
    let mut client = Client::stdio(&[]);
    client.call("setOptions", json!({"threads": 1, "seed": 5}));
    let games = [json!({"game": "fill"}), json!({"game": "strands", "moves": ["e6"]}), json!({"game": "rectangle"})];
    for setup in games {
        for algorithm in client.algorithms(&setup) {
            for limit in [json!({"nodes": 5000}), json!({"depth": 1})] {
                let params = with(&limit, json!({"setup": setup, "algorithm": algorithm}));
                let [first, second] = [(); 2].map(|()| {
                    client.call("clearTable", json!({}));
                    with(&client.call("analyse", params.clone()), json!({"timeMs": 0}))
                });
                assert_eq!(first, second, "{params}");
            }
        }
    }
}
