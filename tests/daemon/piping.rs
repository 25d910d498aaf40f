//! Requests that arrive faster than they are searched.

use crate::support::*;
use serde_json::{Value, json};
use std::collections::HashMap;

const QUEUED_SEARCHES: usize = 10_000;

/// Starts a search that does not end, and fills the queue behind it. Returns its id.
fn fill_queue(client: &mut Client) -> u64 {
    client.call("setPosition", tiny());
    let running = client.start(lengthy());
    (0..QUEUED_SEARCHES).for_each(|_| _ = client.send("perft", json!({"depth": 1})));
    assert!(!client.is_answered(running));
    running
}

/// The results by id, up to that of `last`. No answer may be an error.
fn results_until(client: &mut Client, last: u64) -> HashMap<u64, Value> {
    let mut results = HashMap::new();
    while !results.contains_key(&last) {
        let message = client.next().expect("the session ended early");
        for answer in message.as_array().cloned().unwrap_or_else(|| vec![message]) {
            assert!(answer.get("error").is_none(), "{answer}");
            results.extend(answer["id"].as_u64().map(|id| (id, answer["result"].clone())));
        }
    }
    results
}

#[test]
fn a_file_of_more_searches_than_the_queue_holds_is_answered_in_full() {
    let slow = request(0, "analyse", json!({"setup": vast(1), "timeMs": 1000}));
    let quick = (1..=12_000).map(|id| request(id, "analyse", json!({"setup": tiny(), "depth": 99})));
    let output = run(&[], std::iter::once(slow).chain(quick).map(|line| format!("{line}\n")).collect::<String>());
    assert!(output.status.success());
    let mut answers = parse_lines(str::from_utf8(&output.stdout).unwrap());
    answers.retain(|message| message.get("method").is_none());
    assert_eq!(answers.len(), 12_001);
    for (id, answer) in answers.iter().enumerate().skip(1) {
        assert!(answer["id"] == id && answer["result"]["reason"] == "solved", "{answer}");
    }
}

#[test]
fn held_messages_keep_their_order_and_a_stop_by_id_reaches_any_search() {
    on_each_transport(|client| {
        let running = fill_queue(client);
        let before = client.send("analyse", json!({"depth": 99}));
        let (cancelled, stopped) = (client.send("analyse", lengthy()), client.send("analyse", lengthy()));
        client.send("play", json!({"move": "1"}));
        client.send_json(&(0..1000).map(|index| request(100_000 + index, "perft", json!({"depth": 1}))).collect());
        client.notify("$/cancelRequest", json!({"id": cancelled}));
        let stop = client.send("stop", json!({"id": stopped}));
        let after = client.send("analyse", json!({"depth": 99}));
        // Both are answered while the messages before them are still held.
        let last_queued = running + QUEUED_SEARCHES as u64;
        assert_eq!(client.call("stop", json!({"id": last_queued})), json!({"stopped": 1}));
        client.result(last_queued);
        client.send("stop", json!({"id": running}));
        let results = results_until(client, after);
        assert_eq!([&results[&before]["player"], &results[&after]["player"]], [0, 1]);
        assert_eq!([before, after].map(|id| &results[&id]["reason"]), ["solved"; 2]);
        assert_eq!(results[&stop], json!({"stopped": 1}));
        assert!(results[&100_999]["nodes"].is_u64() && results[&100_999].get("stopped").is_none());
        for id in [cancelled, stopped] {
            assert_eq!(results.get(&id).cloned().unwrap_or_else(|| client.result(id))["reason"], "stopped");
        }
    });
}

#[test]
fn stop_and_shutdown_get_through_a_full_queue_and_touch_no_later_search() {
    for (method, result) in [("stop", json!({"stopped": QUEUED_SEARCHES + 4})), ("shutdown", Value::Null)] {
        on_each_transport(|client| {
            let running = fill_queue(client);
            let held = [(); 3].map(|()| client.send("analyse", lengthy()));
            let stop = client.send(method, json!({}));
            let later = client.send("analyse", json!({"setup": vast(1), "depth": 2}));
            let results = results_until(client, later);
            assert!(held.iter().chain([&running]).all(|id| results[id]["reason"] == "stopped"));
            assert_eq!((&results[&stop], &results[&later]["reason"]), (&result, &json!("depth")));
        });
    }
}

#[test]
fn a_stop_that_is_refused_stops_nothing() {
    let mut client = Client::stdio(&[]);
    let running = fill_queue(&mut client);
    let held = client.send("analyse", json!({"depth": 99}));
    client.notify("stop", json!({"all": true}));
    client.send("stop", json!({"id": running}));
    assert_eq!(results_until(&mut client, held)[&held]["reason"], "solved");
}

#[test]
fn exit_gets_through_a_full_queue_and_every_search_is_answered() {
    on_each_transport(|client| {
        fill_queue(client);
        let held = [(); 3].map(|()| client.send("analyse", lengthy()));
        client.notify("exit", json!({}));
        assert_eq!(results_until(client, held[2]).len(), QUEUED_SEARCHES + 4);
        while client.next().is_some() {}
    });
}

/// Sends large searches that never end, and returns once the daemon has stopped taking them.
fn overfill(send: impl FnMut(String) -> bool + Send + 'static) {
    let search = |id: u64| {
        let padding = if id > QUEUED_SEARCHES as u64 { 4000 } else { 0 };
        let search = request(id, "perft", json!({"setup": {"game": "fill"}, "depth": 100}));
        format!("{search}{}", " ".repeat(padding))
    };
    crate::faults::flood_with(search, send);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn an_endless_producer_waits_in_bounded_memory_and_the_daemon_can_still_end() {
    let mut daemon = Process::spawn(&mut command(&[]));
    let mut stdin = daemon.0.stdin.take().unwrap();
    overfill(move |message| std::io::Write::write_all(&mut stdin, (message + "\n").as_bytes()).is_ok());
    assert!(daemon.peak_memory_mb() < 128.0);
    drop(daemon.0.stdout.take());
    assert!(daemon.wait().success());

    let mut server = Server::start(&[]);
    let mut socket = websocket(&server.address, "/");
    overfill(move |message| socket.send(tungstenite::Message::text(message)).is_ok());
    assert!(server.process.peak_memory_mb() < 128.0);
    #[cfg(unix)]
    server.process.terminate();
    assert!(server.process.wait().success());
}
