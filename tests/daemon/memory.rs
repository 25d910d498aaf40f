//! Memory over long searches and many requests.

use crate::support::*;
use serde_json::json;

/// Fills the table, and then lets an infinite MCTS search run for so many playouts. Its tree is full by halfway.
fn long_search(hash_mb: u64, playouts: u64) {
    let mut client = Client::stdio(&["--hash-mb", &hash_mb.to_string()]);
    client.call("setOptions", json!({"threads": 2}));
    client.call("analyse", json!({"setup": {"game": "fill"}, "algorithm": "minimax", "nodes": 20_000 * hash_mb}));
    let search = client.send("analyse", json!({"setup": {"game": "strands"}, "algorithm": "mcts", "infinite": true}));
    let [halfway, at_end] = [playouts / 2, playouts].map(|count| {
        while client.info(search)["nodes"].as_u64().unwrap() < count {}
        client.process().peak_memory_mb()
    });
    println!("hashMb {hash_mb}, {playouts} playouts: {halfway:.0} MiB halfway, {at_end:.0} MiB at the end");
    assert!(at_end < (2 * hash_mb + 64) as f64 && at_end - halfway < 4.0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn a_search_keeps_to_its_memory() {
    long_search(1, 1_000_000);
}

#[test]
#[ignore = "a long run"]
fn a_long_search_keeps_to_its_memory() {
    long_search(128, 60_000_000);
}

/// Ten requests for each board. The first half of them fills whatever is bounded, and the second must add nothing.
fn many_boards(boards: u64, is_restricted: bool) {
    let mut client = Client::stdio(&["--hash-mb", "2"]);
    client.call("setOptions", json!({"threads": 2}));
    let [halfway, at_end] = [0..boards / 2, boards / 2..boards].map(|seeds| {
        for seed in seeds {
            client.send("setPosition", json!({"game": "fill", "position": {"seed": seed}}));
            let moves = Some(client.call("legalMoves", json!({}))["moves"].take()).filter(|_| is_restricted);
            let algorithm = ["minimax", "mcts"][seed as usize % 2];
            let search = client.send("analyse", json!({"nodes": 50, "algorithm": algorithm, "searchMoves": moves}));
            for method in ["isReady", "getPosition", "undo", "nothing"] {
                client.send(method, json!({}));
            }
            let best = client.result(search)["bestMove"].take();
            client.send("getBestMove", json!({}));
            client.send("play", json!({"move": best}));
            client.call("perft", json!({"depth": 1}));
            client.forget_passed_over();
        }
        client.process().memory_mb()
    });
    println!("{boards} boards, {} requests: {halfway:.1} MiB halfway, {at_end:.1} MiB at the end", 10 * boards);
    assert!(at_end - halfway < 3.0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn memory_is_flat_over_many_boards() {
    // So few boards would not fill the result cache by halfway, so `searchMoves` keeps results out of it.
    many_boards(2000, true);
}

#[test]
#[ignore = "a long run"]
fn memory_is_flat_over_a_million_requests() {
    many_boards(100_000, false);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn clearing_never_walks_the_whole_table() {
    let mut client = Client::stdio(&["--hash-mb", "512"]);
    client.call("clearTable", json!({}));
    let before = client.process().status("VmPTE");
    (0..130).for_each(|_| _ = client.call("clearTable", json!({})));
    // Reading all of it would take 1,024 KiB of page tables.
    assert!(client.process().status("VmPTE") < before + 256);
}

#[cfg(target_os = "linux")]
#[test]
fn a_table_that_would_take_nearly_all_memory_is_refused() {
    let meminfo = std::fs::read_to_string("/proc/meminfo").unwrap();
    let total_mb = meminfo.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1024;
    let size = (total_mb * 4 / 5).min(1 << 20);
    let error = Client::stdio(&[]).refused("setOptions", json!({"hashMb": size}));
    assert!(error["code"] == -32602 && error["message"].as_str().unwrap().contains("leaves room for"), "{error}");
    let output = run(&["serve", "--hash-mb", &size.to_string()], "");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("leaves room for"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_table_and_the_tree_shrink_to_fit_a_limit_on_the_address_space() {
    for limit in ["-v 204800", "-v 102400", "-d 102400"] {
        let mut client = Client::spawn(&mut limited(limit));
        assert!(client.call("setOptions", json!({}))["hashMb"].as_u64().unwrap() < 64, "{limit}");
        let search = json!({"setup": {"game": "strands"}, "algorithm": "mcts", "nodes": 300_000});
        assert_eq!(client.call("analyse", search)["reason"], "nodes", "{limit}");
        assert_eq!(client.refused("setOptions", json!({"hashMb": 128}))["code"], -32602, "{limit}");
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "a long run"]
fn large_requests_at_ten_times_the_size() {
    type Request = fn(usize) -> (&'static str, serde_json::Value);
    fn waits(moves: usize) -> serde_json::Value {
        let moves = Vec::from_iter(["7", "7", "8", "8", "9", "9"].into_iter().cycle().take(moves));
        json!({"game": "fill", "rules": {"colorCount": 10}, "position": {"colors": "0123/1234/2345"}, "moves": moves})
    }
    const BOARD: &str = r#"{"game":"fill","position":{"width":64,"height":64}}"#;
    let requests: [(&str, usize, Request); 4] = [
        ("rows of text", 200_000, |size| ("import", json!({"text": "12\n".repeat(size)}))),
        ("boards", 100, |size| ("import", json!({"text": BOARD.repeat(size)}))),
        ("moves loaded", 24_000, |size| ("setPosition", waits(size))),
        ("moves reviewed", 2000, |size| ("review", json!({"setup": waits(size), "nodes": 1}))),
    ];
    for (name, size, request) in requests {
        let [usual, large] = [size, 10 * size].map(|size| {
            let (mut client, (method, params)) = (Client::spawn(&mut limited("-v 409600")), request(size));
            let id = client.send(method, params);
            let is_refused = client.find(|message| message["id"] == id).get("error").is_some();
            assert_eq!(client.call("isReady", json!({})), true);
            (client.process().peak_memory_mb().round(), is_refused)
        });
        println!("{size} {name}, MiB and whether refused: {usual:?}, and ten times as many {large:?}");
        assert!(large.0 < 10.0 * usual.0);
    }
}
