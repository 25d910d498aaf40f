//! The log that `KIBITZER_LOG` asks for.

use crate::support::*;
use serde_json::json;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

fn logging(setting: &str, arguments: &[&str]) -> Command {
    let mut command = command(arguments);
    command.env("KIBITZER_LOG", setting).stderr(Stdio::piped());
    command
}

fn stderr_of(process: &mut Process) -> String {
    std::io::read_to_string(process.0.stderr.take().unwrap()).unwrap()
}

/// The stdout and stderr of a session with one good call, one bad call and one unreadable line.
fn session(setting: &str) -> (String, String) {
    let mut process = Process::spawn(&mut logging(setting, &[]));
    let input = format!("{IS_READY}\n{}\nuci\n", request(2, "no\nsuch", json!({})));
    process.0.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let mut stdout = String::new();
    process.0.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
    assert!(process.wait().success());
    (stdout, stderr_of(&mut process))
}

#[test]
fn the_setting_chooses_the_lines_and_leaves_stdout_alone() {
    let (answers, silence) = session("");
    assert_eq!((answers.lines().count(), &*silence), (3, ""));
    let events = ["method=\"isReady\"", "code=-32601", "code=-32700"];
    for (setting, expected) in [
        ("off", [false; 3]),
        ("info", [false, true, true]),
        ("DEBUG", [true; 3]),
        ("warn, kibitzer::transport::pump=debug", [true, false, false]),
    ] {
        let (stdout, log) = session(setting);
        assert_eq!(stdout, answers);
        assert_eq!(events.map(|event| log.contains(event)), expected, "{setting}: {log}");
        assert!(log.lines().all(|line| line.contains(" kibitzer::")), "a client's text broke a line: {log}");
    }
}

#[test]
fn a_bad_setting_is_an_error_that_says_what_is_accepted() {
    for setting in ["verbose", "kibitzer=loud", "info,debgu"] {
        let output = logging(setting, &[]).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(message.starts_with(&format!("error: KIBITZER_LOG is \"{setting}\"; expected off,")), "{message}");
    }
}

#[test]
fn a_log_that_nobody_reads_holds_up_neither_answers_nor_the_exit() {
    // Two lines each: many times what a pipe holds.
    const CALLS: usize = 10_000;
    let mut client = Client::spawn(&mut logging("trace", &[]));
    let ids: Vec<_> = (0..CALLS).map(|_| client.send("isReady", json!({}))).collect();
    ids.into_iter().for_each(|id| assert_eq!(client.result(id), true));
    assert_eq!(client.call("analyse", json!({"setup": tiny()}))["reason"], "solved");
    client.notify("exit", json!({}));
    while client.next().is_some() {}
    assert!(client.process().wait().success());
    assert!((1..CALLS).contains(&stderr_of(client.process()).lines().count()));
}

#[cfg(unix)]
#[test]
fn connections_and_refusals_are_logged_without_the_token() {
    let mut server = Server::spawn(&mut logging("trace", &["serve", "--listen", "127.0.0.1:0", "--token", "s3cret"]));
    let status = |action, headers: &[&str]| http(&server.address, action, headers, IS_READY).status;
    assert_eq!(status("POST /", &["Authorization: Bearer s3cret"]), 200);
    assert_eq!(status("POST /?token=s3cret-mistyped", &[]), 401);
    assert_eq!(status("POST /token=s3cret", &[]), 404);
    assert_eq!(Client::on_socket(websocket(&server.address, "/?token=s3cret")).call("isReady", json!({})), true);
    server.process.terminate();
    let log = stderr_of(&mut server.process);
    let refusal = log.lines().find(|line| line.contains("the token is missing or wrong"));
    assert!(refusal.is_some_and(|line| line.contains("WARN") && line.contains("peer=127.0.0.1:")), "{log}");
    assert!(log.contains("status=101") && !log.contains("s3cret"), "{log}");
}

/// A request of which a few fill a pipe.
fn bulky() -> serde_json::Value {
    request(1, "initialize", json!({"padding": "x".repeat(1 << 20)}))
}

#[cfg(unix)]
#[test]
fn a_transcript_on_a_stderr_that_nobody_reads_holds_up_neither_answers_nor_the_exit() {
    for target in ["-", "/dev/stderr"] {
        let mut process = Process::spawn(&mut logging("", &["serve", "--listen", "127.0.0.1:0", "--record", target]));
        let mut stderr = std::io::BufReader::new(process.0.stderr.take().unwrap());
        let mut lines = std::io::BufRead::lines(&mut stderr).map(Result::unwrap);
        let address = lines.find_map(|line| line.strip_prefix("listening on http://").map(String::from)).unwrap();
        let mut server = Server { process, address };
        (0..20).for_each(|_| assert_eq!(server.post(&bulky()).status, 200));
        assert_eq!(http(&server.address, "GET /health", &[], "").status, 200);
        server.process.terminate();
        assert!(server.process.wait().success());
    }
}

#[test]
fn a_transcript_says_when_it_has_dropped_lines_and_a_deterministic_one_drops_none() {
    let mut client = Client::spawn(&mut logging("", &["serve", "--record", "-"]));
    for _ in 0..20 {
        client.send_json(&bulky());
        client.result(1);
    }
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(client.process().0.stderr.take().unwrap()));
    let reader = std::thread::spawn(move || lines.any(|line| line.unwrap().starts_with("# warning: ")));
    wait_until("the transcript goes on", || client.call("isReady", json!({})) == true && reader.is_finished());
    assert!(reader.join().unwrap());

    let mut client = Client::spawn(&mut logging("", &["serve", "--deterministic", "--record", "-"]));
    for _ in 0..3 {
        client.send_json(&bulky());
        client.result(1);
    }
    client.notify("exit", json!({}));
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert_eq!(stderr_of(client.process()).lines().count(), 8);
}
