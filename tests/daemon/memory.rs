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
fn many_boards(boards: u64, skill: u8) {
    let mut client = Client::stdio(&["--hash-mb", "2"]);
    client.call("setOptions", json!({"threads": 2, "skill": skill}));
    let [halfway, at_end] = [0..boards / 2, boards / 2..boards].map(|seeds| {
        for seed in seeds {
            client.send("setPosition", json!({"game": "fill", "position": {"seed": seed}}));
            let search =
                client.send("analyse", json!({"nodes": 50, "algorithm": (["minimax", "mcts"][seed as usize % 2])}));
            for method in ["legalMoves", "isReady", "getPosition", "undo", "nothing"] {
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
    // So few boards would not fill the result cache by halfway, so a reduced skill keeps results out of it.
    many_boards(2000, 19);
}

#[test]
#[ignore = "a long run"]
fn memory_is_flat_over_a_million_requests() {
    many_boards(100_000, 20);
}
