//! What must hold for any bytes that a client sends. `tests/fuzz/README.md` tells how it is checked.

use super::Daemon;
use super::framing::{Frame, Framing, Reader};
use super::pump::{Link, Pump};
use crate::Registry;
use crate::engine::{Config, Shared};
use serde_json::Value;
use std::io::{self, Read};
use std::sync::{Arc, LazyLock, mpsc};

const CLEAN: &str = r#"{"jsonrpc":"2.0","id":"clean","method":"isReady"}"#;

/// A source that gives a few bytes at a time.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(1 + self.0.len() % 5);
        self.0.read(&mut buffer[..most])
    }
}

/// Each message, or the error in its place. They must not depend on how the input arrives.
fn frames(input: &[u8]) -> Vec<Result<Vec<u8>, String>> {
    let read = |source: &mut dyn Read| -> Vec<_> {
        let mut reader = Reader::live(source, || true);
        let frames = std::iter::from_fn(|| reader.next().unwrap()).take(input.len() + 1).map(|frame| match frame {
            Frame::Message { bytes, .. } => Ok(bytes),
            Frame::Refused(error) => Err(error.message),
        });
        frames.collect()
    };
    let whole = read(&mut { input });
    assert!(whole.len() <= input.len(), "the reader makes no progress");
    assert_eq!(whole, read(&mut Trickle(input)));
    whole
}

/// One message a line. Whatever comes between clean lines, the reader resynchronises.
pub fn lines(input: &[u8]) {
    frames(input);
    let clean = Framing::Lines.wrap(CLEAN.into());
    // Input that breaks off within a batch may take the next clean line for a member.
    let found = frames(&[&clean, input, b"\n", &clean, &clean].concat());
    assert_eq!([found.first(), found.last()], [Some(&Ok(CLEAN.into())); 2]);
}

/// `Content-Length` framing. Any JSON behind a right header comes back whole, and so does the next message.
pub fn headers(input: &[u8]) {
    let clean = Framing::Headers.wrap(CLEAN.into());
    assert_eq!(frames(&[&clean, input].concat())[0], Ok(CLEAN.into()));
    let json = serde_json::json!([String::from_utf8_lossy(input)]).to_string();
    let found = frames(&[Framing::Headers.wrap(json.clone()), clean].concat());
    assert_eq!(found, [Ok(json.into_bytes()), Ok(CLEAN.into())]);
}

/// Each line is one message of a session. A request gets one answer, and none is an internal error.
pub fn envelopes(input: &[u8]) {
    for (message, answers) in converse(input.split(|&byte| byte == b'\n')) {
        let request: Value = serde_json::from_slice(message).unwrap_or_default();
        if request.get("id").is_some() || request.as_array().is_some_and(|batch| batch.iter().any(Value::is_number)) {
            assert_eq!(answers.len(), 1, "{request} got {answers:?}");
        }
        assert!(answers.len() <= 1, "{request} got {answers:?}");
    }
}

/// Sends messages to a session whose searches stop at once, and gives each with its answers, up to an `exit`.
pub(crate) fn converse<'a>(messages: impl Iterator<Item = &'a [u8]>) -> Vec<(&'a [u8], Vec<String>)> {
    static DAEMON: LazyLock<Daemon> = LazyLock::new(|| {
        let config = Config { hash_mb: 1, max_hash_mb: 2, deterministic: true, ..Config::default() };
        Daemon::new(Shared::new(Registry::default(), config).unwrap())
    });
    let (sink, received) = mpsc::channel::<String>();
    let pump = Pump::new(&DAEMON, Link::Stream, Arc::new(sink));
    pump.close();
    let exchange = |message: &'a [u8]| {
        pump.receive(Frame::Message { bytes: message.into(), line: 1 });
        pump.finish();
        let answers: Vec<_> = received.try_iter().filter(|text| is_answer(text)).collect();
        (!pump.has_ended()).then_some((message, answers))
    };
    messages.map_while(exchange).collect()
}

/// Checks a message of the daemon, and tells an answer from a notification.
fn is_answer(text: &str) -> bool {
    #[derive(serde::Deserialize)]
    struct Message {
        jsonrpc: String,
        method: Option<String>,
        error: Option<crate::protocol::RpcError>,
    }
    assert!(!text.contains(['\n', '\r']), "{text} would break the framing");
    let is_batch = text.starts_with('[');
    let members: Vec<Message> =
        serde_json::from_str(&if is_batch { text.into() } else { format!("[{text}]") }).unwrap();
    for Message { jsonrpc, error, .. } in &members {
        assert!(jsonrpc == "2.0" && error.as_ref().is_none_or(|error| error.code != -32603), "{text}");
    }
    members[0].method.is_none()
}
