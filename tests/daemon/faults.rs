//! Clients that die, leave or stop reading.

use crate::support::*;
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tungstenite::Message;

/// Causes a fault during a search, waits until the search has ended, and returns the moment of the fault.
type Fault = fn() -> Instant;

const FAULTS: [(&str, Fault); 4] = [
    ("closed stdout", close_stdout),
    ("dead processId", kill_watched_process),
    ("dropped WebSocket", drop_websocket),
    ("dropped HTTP call", drop_http_call),
];

fn close_stdout() -> Instant {
    let mut daemon = Process::spawn(&mut command(&[]));
    // The daemon must notice without having anything to write.
    let interval = 1_000_000_000;
    let batch =
        json!([request(1, "setOptions", json!({"infoIntervalMs": interval})), request(2, "analyse", lengthy())]);
    writeln!(daemon.0.stdin.as_mut().unwrap(), "{batch}").unwrap();
    BufReader::new(daemon.0.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let fault = Instant::now();
    assert!(daemon.wait().success());
    fault
}

fn kill_watched_process() -> Instant {
    let (parent, mut client) = (Process::spawn(&mut command(&[])), Client::stdio(&[]));
    client.call("initialize", json!({"processId": parent.0.id()}));
    client.start(lengthy());
    let fault = Instant::now();
    drop(parent);
    assert!(client.process().wait().success());
    fault
}

fn drop_websocket() -> Instant {
    let server = Server::start(&[]);
    let mut client = server.connect();
    client.start(lengthy());
    client.send("analyse", infinite());
    let fault = Instant::now();
    drop(client);
    server.process.wait_until_idle();
    fault
}

fn drop_http_call() -> Instant {
    let server = Server::start(&[]);
    let threads = server.process.status("Threads");
    let call = send_http(&server.address, "POST /", &[], request(1, "analyse", lengthy()).to_string().as_bytes());
    wait_until("the search runs", || server.process.status("Threads") >= threads + 2);
    let fault = Instant::now();
    drop(call);
    server.process.wait_until_idle();
    fault
}

#[test]
fn the_daemon_ends_when_its_stdout_is_closed() {
    close_stdout();
}

#[test]
fn the_daemon_ends_with_the_process_that_it_watches() {
    kill_watched_process();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn no_search_outlives_its_network_client() {
    drop_websocket();
    drop_http_call();
}

#[test]
fn a_client_that_leaves_frees_its_slot_whatever_it_sent_last() {
    let endless = request("endless", "perft", json!({"setup": vast(0), "depth": 100})).to_string();
    for mode in [&[][..], &["--deterministic"]] {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("log");
        let server = Server::start(&[&["--max-connections", "1", "--record", log.to_str().unwrap()], mode].concat());
        let arrivals = || std::fs::read_to_string(&log).unwrap().matches("perft").count();
        let is_freed = || {
            wait_until("the slot is free", || http(&server.address, "POST /", &[], IS_READY).status == 200);
            #[cfg(target_os = "linux")]
            server.process.wait_until_idle();
        };
        for (index, trailing) in ["\r\n", "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"].into_iter().enumerate() {
            let mut call = send_http(&server.address, "POST /", &[], endless.as_bytes());
            call.write_all(trailing.as_bytes()).unwrap();
            wait_until("the search has arrived", || arrivals() > index);
            drop(call);
            is_freed();
        }
        let mut client = server.connect();
        client.send_bytes(endless.as_bytes());
        client.send("isReady", json!({}));
        wait_until("the search has arrived", || arrivals() > 2);
        drop(client);
        is_freed();
    }
}

#[cfg(unix)]
#[test]
fn a_client_that_half_closes_one_socket_for_both_streams_gets_its_answers() {
    use std::os::{fd::OwnedFd, unix::net::UnixStream};
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    writeln!(ours, "{}", request(1, "analyse", json!({"setup": vast(0), "timeMs": 300}))).unwrap();
    ours.shutdown(std::net::Shutdown::Write).unwrap();
    let theirs = OwnedFd::from(theirs);
    let _daemon = Process(command(&[]).stdin(theirs.try_clone().unwrap()).stdout(theirs).spawn().unwrap());
    let messages = parse_lines(&std::io::read_to_string(ours).unwrap());
    assert_eq!(messages.last().unwrap()["result"]["reason"], "time");
}

#[test]
fn a_process_id_that_cannot_be_seen_gets_a_warning_and_service() {
    let mut client = Client::spawn(command(&[]).stderr(std::process::Stdio::piped()));
    client.call("initialize", json!({"processId": 2_000_000_000}));
    assert_eq!(client.call("analyse", json!({"setup": vast(0), "timeMs": 300}))["reason"], "time");
    client.notify("exit", json!({}));
    let stderr = std::io::read_to_string(client.process().0.stderr.take().unwrap()).unwrap();
    assert!(stderr.starts_with("warning: processId 2000000000 is not a process that this daemon can see"), "{stderr}");
}

#[test]
#[ignore = "a measurement"]
fn time_until_idle() {
    for (name, fault) in FAULTS {
        let longest = (0..5).map(|_| fault().elapsed()).max().unwrap();
        println!("{name}: seen to be idle after at most {longest:.0?}");
    }
}

/// Sends large requests without end, and returns once the daemon has stopped taking them.
fn flood(send: impl FnMut(String) -> bool + Send + 'static) {
    flood_with(|_| request("x".repeat(4000), "getPosition", json!({"setup": tiny()})).to_string(), send);
}

/// As [`flood`], with a message for each number from 0.
pub fn flood_with(message: fn(u64) -> String, mut send: impl FnMut(String) -> bool + Send + 'static) {
    let sent = Arc::new(AtomicU64::new(0));
    let counter = sent.clone();
    std::thread::spawn(move || while send(message(counter.load(Relaxed))) && counter.fetch_add(1, Relaxed) < 50_000 {});
    wait_until("the daemon stops reading", || {
        let before = sent.load(Relaxed);
        std::thread::sleep(Duration::from_millis(300));
        before > 0 && sent.load(Relaxed) == before
    });
    assert!(sent.load(Relaxed) < 50_000);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn a_client_that_stops_reading_costs_bounded_memory_and_delays_no_one() {
    let mut daemon = Process::spawn(&mut command(&[]));
    let mut stdin = daemon.0.stdin.take().unwrap();
    flood(move |message| writeln!(stdin, "{message}").is_ok());
    assert!(daemon.peak_memory_mb() < 64.0);

    let server = Server::start(&[]);
    let mut socket = websocket(&server.address, "/");
    flood(move |message| socket.send(Message::text(message)).is_ok());
    assert!(server.process.peak_memory_mb() < 64.0);
    assert_eq!(server.connect().call("analyse", json!({"setup": tiny(), "depth": 99}))["reason"], "solved");
}

#[test]
fn a_search_goes_on_while_its_infos_lie_unread() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    let mut daemon = Process::spawn(command(&["serve", "--record"]).arg(&log));
    let search = request("search", "analyse", json!({"setup": vast(0), "timeMs": 500, "ownership": true}));
    let options = request(1, "setOptions", json!({"infoIntervalMs": 1}));
    writeln!(daemon.0.stdin.as_mut().unwrap(), "{options}\n{search}").unwrap();
    let recorded = || std::fs::read_to_string(&log).unwrap_or_default();
    wait_until("the search is answered", || recorded().contains(r#""id":"search","result""#));
    assert!(recorded().len() < 2 << 20);
}
