//! Daemons and clients for the tests.

mod client;
mod process;
mod server;

pub use client::{Client, request};
pub use kibitzer::Rng;
pub use process::{Process, command, limited, run};
pub use server::{Reply, Server, UPGRADE, http, send_http, websocket};

use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// A timeout that only a hang reaches.
pub const HANG: Duration = Duration::from_secs(180);
pub const IS_READY: &str = r#"{"jsonrpc":"2.0","id":"ready","method":"isReady"}"#;

/// A position that is solved at once.
pub fn tiny() -> Value {
    json!({"game": "fill", "position": {"colors": ["0123", "1234", "2345"]}})
}

/// A position that no search will solve.
pub fn vast(seed: u64) -> Value {
    json!({"game": "fill", "position": {"width": 50, "height": 50, "seed": seed}})
}

/// The params of a search that is bounded, but will not end unless it is stopped.
pub fn lengthy() -> Value {
    json!({"setup": vast(0), "timeMs": 1_000_000_000})
}

pub fn infinite() -> Value {
    json!({"setup": vast(0), "infinite": true})
}

/// An object with the fields of both.
pub fn with(object: &Value, more: Value) -> Value {
    let mut fields = object.as_object().unwrap().clone();
    fields.extend(more.as_object().unwrap().clone());
    fields.into()
}

/// Panics on anything but an array, so that a loop over a missing field cannot pass.
#[track_caller]
pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap_or_else(|| panic!("expected an array: {array}"))
}

/// A Setup's moves, which it may leave out.
pub fn moves_of(setup: &Value) -> &[Value] {
    setup.get("moves").map_or(&[], items)
}

/// The Setup with more moves played.
pub fn after(setup: &Value, moves: &[Value]) -> Value {
    with(setup, json!({"moves": ([moves_of(setup), moves].concat())}))
}

pub fn parse_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}"))).collect()
}

/// Runs the test on both transports that keep a session.
pub fn on_each_transport(test: impl Fn(&mut Client)) {
    test(&mut Client::stdio(&[]));
    test(&mut Server::start(&[]).connect());
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < HANG, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A number from the environment.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub trait Pick {
    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T;
}

impl Pick for Rng {
    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}
