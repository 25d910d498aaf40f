//! `serve --playback`.

use crate::replay::{Recording, lines};
use crate::support::*;
use crate::transcripts::scripts;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::process::Stdio;

/// No test but those of the timeout depends on how soon its client sends.
const PATIENT: &str = "--playback-timeout=0";

impl Recording {
    /// Stdout and stderr of a playback to a client that sends all of this and closes.
    #[track_caller]
    fn assert_playback(&self, input: impl AsRef<[u8]>, status: i32) -> (String, String) {
        let output = run(&["serve", "--playback", self.path(), PATIENT], input);
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{err}");
        (out, err)
    }

    fn play_to_client(&self, timeout: &str) -> Client {
        Client::spawn(command(&["serve", "--playback", self.path(), timeout]).stderr(Stdio::piped()))
    }
}

#[track_caller]
fn assert_ends(process: &mut Process, status: i32, words: &str) {
    let (found, report) = (process.wait().code(), io::read_to_string(process.0.stderr.take().unwrap()).unwrap());
    assert!(found == Some(status) && report.contains(words), "{found:?}: {report}");
}

fn notification(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": method, "params": params})
}

fn short_game() -> [Value; 3] {
    [
        request(1, "setPosition", tiny()),
        request(2, "analyse", json!({"depth": 3})),
        request(3, "play", json!({"move": "1"})),
    ]
}

#[test]
fn every_snapshot_gives_its_own_requests_the_recorded_bytes() {
    for (name, script) in scripts() {
        let path = format!("{}/tests/transcripts/{name}.snap", env!("CARGO_MANIFEST_DIR"));
        let recording = Recording::new(std::fs::read(path).unwrap());
        let (text, (out, _)) = (recording.text(), recording.assert_playback(script, 0));
        let received = text.lines().filter_map(|line| line.strip_prefix("< ").or(line.strip_prefix("! ")));
        assert!(received.eq(out.lines()), "{name}: {out}");
    }
}

#[test]
fn ids_process_ids_spelling_and_framing_may_differ() {
    let session = |id: &dyn Fn(u64) -> Value, process: u32, depth: Value| {
        let search = |number| request(id(number), "analyse", json!({"infinite": true}));
        vec![
            request(id(1), "initialize", json!({"processId": process})),
            json!([request(id(2), "setPosition", tiny()), notification("play", json!({"move": "1"})), search(3)]),
            request(id(4), "stop", json!({"id": id(3)})),
            search(5),
            notification("$/cancelRequest", json!({"id": id(5)})),
            request(id(6), "review", json!({"depth": depth, "seed": 1})),
            request(id(7), "stop", json!({"id": id(99)})),
        ]
    };
    let recording = Recording::of(&session(&|number| number.into(), 0, json!(3)));
    // Each id is one that the recording has for another request, or text.
    let shifted = |number: u64| if number.is_multiple_of(3) { json!(format!("é{number}")) } else { json!(number + 1) };
    let mut live = session(&shifted, std::process::id(), json!(3.0));
    live[5]["params"]["nodes"] = Value::Null;
    live.iter_mut().for_each(Value::sort_all_objects);
    let framed = |message: &Value| format!("Content-Length: {}\r\n\r\n{message:#}", format!("{message:#}").len());
    let input: String = live.iter().map(framed).collect();
    let real = run(&["serve", "--deterministic"], &input).stdout;
    assert_eq!(recording.assert_playback(&input, 0).0.as_bytes(), real);

    live[2]["params"]["id"] = shifted(2);
    assert!(recording.assert_playback(lines(&live), 1).1.contains("-    \"id\": 3\n+    \"id\": 2"));
}

#[test]
fn two_deterministic_recordings_are_the_same_bytes() {
    let record =
        |process: u32| Recording::of(&[json!([request(1, "initialize", json!({"processId": process}))])]).text();
    let other = Client::stdio(&[]).process().0.id();
    let text = record(std::process::id());
    assert!(text == record(other) && text.contains(r#""processId":0"#), "{text}");
}

#[test]
fn a_request_that_differs_fails_with_a_diff_and_so_does_every_open_one() {
    let recording = Recording::of(&[
        request(1, "setPosition", tiny()),
        request(2, "analyse", json!({"infinite": true})),
        request(3, "stop", json!({})),
    ]);
    let mut client = recording.play_to_client(PATIENT);
    client.call("setPosition", tiny());
    let search = client.start(json!({"infinite": true}));
    let message = client.refused("undo", json!({}))["message"].take();
    assert!(message.as_str().unwrap().contains("-  \"method\": \"stop\",\n+  \"method\": \"undo\""), "{message}");
    assert_eq!(client.find(|answer| answer["id"] == search)["error"]["message"], message);
    assert_ends(client.process(), 1, message.as_str().unwrap());
}

#[test]
fn missing_surplus_and_unreadable_messages_fail() {
    let (game, exit) = (short_game(), notification("exit", json!({})));
    let recording = Recording::of(&game);
    recording.assert_playback(lines(&game) + &exit.to_string(), 0);
    let faults = [
        (String::new(), ":2: the playback ended, and this message and 2 more never came"),
        (lines(&game[..2]), "this message never came\n> {\"jsonrpc\":\"2.0\",\"id\":3,\"method\":\"play\""),
        (lines(&game[..2]) + &exit.to_string(), "-  \"method\": \"play\""),
        (lines(&game) + IS_READY, "more than was recorded\n+{\n+  \"method\": \"isReady\""),
        (lines(&game[..2]) + &notification("play", json!({"move": "1"})).to_string(), "-  \"id\": 3"),
        (lines(&[json!([game[0]])]), "+["),
        (lines(&game[..1]) + "go\n", "+\"input that is not JSON\""),
    ];
    for (input, words) in faults {
        let report = recording.assert_playback(input, 1).1;
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn a_cancellation_that_comes_too_late_may_be_there_or_not() {
    let mut cancelling = short_game().to_vec();
    cancelling.insert(2, notification("$/cancelRequest", json!({"id": 2})));
    Recording::of(&cancelling).assert_playback(lines(&short_game()), 0);
    Recording::of(&short_game()).assert_playback(lines(&cancelling), 0);

    cancelling[1]["params"] = json!({"infinite": true});
    let recording = Recording::of(&cancelling);
    cancelling.remove(2);
    assert!(recording.assert_playback(lines(&cancelling), 1).1.contains("$/cancelRequest"));
}

#[test]
fn a_search_is_answered_only_after_what_stopped_it() {
    let recording = Recording::new("");
    let session = |client: &mut Client| {
        let search = client.start(lengthy());
        assert!(!client.is_answered(search));
        client.call("stop", json!({"id": search}));
        let stopped = client.result(search);
        let search = client.start(infinite());
        assert!(!client.is_answered(search));
        assert!(!client.is_answered(search));
        drop(client.process().0.stdin.take());
        let answers = [stopped, client.result(search)];
        assert!(client.process().wait().success());
        answers
    };
    let recorded = session(&mut Client::stdio(&["--record", recording.path()]));
    assert_eq!(session(&mut recording.play_to_client(PATIENT)), recorded);
}

#[test]
fn a_client_that_falls_silent_or_stops_reading_fails() {
    let recording = Recording::of(&short_game());
    let mut silent = recording.play_to_client("--playback-timeout=50");
    assert_ends(silent.process(), 1, "silent for 50 ms");

    let mut gone = Process::spawn(command(&["serve", "--playback", recording.path(), PATIENT]).stderr(Stdio::piped()));
    gone.0.stdin.as_mut().unwrap().write_all(lines(&short_game()[..1]).as_bytes()).unwrap();
    drop(gone.0.stdout.take());
    assert_ends(&mut gone, 1, "never came");

    // On a slow machine the request itself is late, which fails too.
    let unanswered = Recording::new(format!("# kibitzer transcript 1\n> {IS_READY}\n"));
    let mut waiting = unanswered.play_to_client("--playback-timeout=500");
    let _ = writeln!(waiting.process().0.stdin.as_mut().unwrap(), "{IS_READY}");
    assert_ends(waiting.process(), 1, "silent for 500 ms");
}

#[test]
fn a_host_must_give_its_recorded_answers_but_may_send_ahead() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/daemon/snapshots/daemon__hosted__a_deterministic_session_replays_without_its_host.snap"
    );
    let recording = Recording::new(std::fs::read(path).unwrap());
    let text = recording.text();
    let (answers, calls): (Vec<_>, Vec<_>) =
        text.lines().filter_map(|line| line.strip_prefix("> ")).partition(|line| line.contains("rules-"));
    let input = [calls, answers].concat().join("\n");
    let (out, _) = recording.assert_playback(&input, 0);
    assert!(out.lines().eq(text.lines().filter_map(|line| line.strip_prefix("< "))));
    let (out, report) = recording.assert_playback(input.replacen(r#"["1","2","3"]"#, r#"["1","2","4"]"#, 1), 1);
    assert!(report.contains("-      \"3\"\n+      \"4\""), "{report}");
    assert_eq!(parse_lines(&out).iter().filter(|message| message.get("error").is_some()).count(), 4);
}

#[cfg(unix)]
#[test]
fn network_sessions_are_matched_by_their_first_messages() {
    let recording = Recording::new("");
    let mut server = Server::start(&["--record", recording.path()]);
    let first = |server: &Server| server.connect().call("setPosition", tiny());
    let second = |server: &Server| server.connect().call("analyse", json!({"setup": vast(0), "depth": 1}));
    let post =
        |server: &Server, id: u64| server.post(&request(id, "perft", json!({"setup": tiny(), "depth": 1}))).json();
    let recorded = (first(&server), second(&server), post(&server, 1));
    server.process.terminate();
    server.process.wait();
    assert!(recording.assert_playback("", 2).1.contains("needs --listen"));

    let start = || Server::start(&["--playback", recording.path(), PATIENT]);
    let mut server = start();
    assert_eq!(post(&server, 8), with(&recorded.2, json!({"id": 8})));
    assert_eq!((second(&server), first(&server)), (recorded.1, recorded.0));
    server.process.terminate();
    assert_ends(&mut server.process, 0, "");

    let mut server = start();
    first(&server);
    server.process.terminate();
    assert_ends(&mut server.process, 1, "-  \"method\": \"analyse\"");

    let mut server = start();
    assert_eq!(server.post(&request(1, "isReady", json!({}))).json()["error"]["code"], -32603);
    assert_ends(&mut server.process, 1, "+  \"method\": \"isReady\"");

    let mut server = start();
    server.connect().refused("setPosition", vast(0));
    assert_ends(&mut server.process, 1, "\"width\": 50");
}

#[test]
fn a_playback_can_be_recorded_but_not_over_its_own_file() {
    let (recording, copy) = (Recording::of(&short_game()), Recording::new(""));
    let text = recording.text();
    for (target, status) in [(&copy, 0), (&recording, 2)] {
        let output =
            run(&["serve", "--playback", recording.path(), PATIENT, "--record", target.path()], lines(&short_game()));
        assert_eq!((output.status.code(), target.text()), (Some(status), text.clone()));
    }
    assert!(Recording::new("notes").assert_playback("", 2).1.contains("serve --record"));
}
