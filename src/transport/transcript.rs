//! Transcripts: both directions of a daemon's sessions, as text. `docs/transcripts.md` defines the format.

use super::pump::Link;
use super::raw_json::{field, members, replaced, span};
use super::{logging, secret};
use crate::engine::Config;
use crate::protocol::envelope::Request;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::io::{self, Write};
use std::sync::Arc;

/// The first line is this and the version.
pub(crate) const TITLE: &str = "# kibitzer transcript ";
pub(crate) const VERSION: u32 = 1;

/// What a line of a transcript holds. Its first character tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Direction {
    Sent = b'>',
    Received = b'<',
    /// The answer to input that was not JSON. The input is not kept, so this is not replayed.
    Unreadable = b'!',
}

/// The options of `serve` that answers depend on, where they are not the defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Settings {
    #[serde(skip_serializing_if = "Option::is_none")]
    hash_mb: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_hash_mb: Option<usize>,
}

impl Settings {
    fn of(config: &Config) -> Self {
        let default = Config::default();
        Self {
            hash_mb: Some(config.hash_mb).filter(|&size| size != default.hash_mb),
            max_hash_mb: Some(config.max_hash_mb).filter(|&size| size != default.max_hash_mb),
        }
    }

    /// The daemon to replay on.
    pub fn config(&self) -> Config {
        let default = Config::default();
        Config {
            hash_mb: self.hash_mb.unwrap_or(default.hash_mb),
            max_hash_mb: self.max_hash_mb.unwrap_or(default.max_hash_mb),
            deterministic: true,
            ..default
        }
    }
}

/// A session within a transcript.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SessionTag {
    pub number: u64,
    pub link: Link,
}

impl SessionTag {
    /// The session that lines belong to until an `@` line names another.
    pub const FIRST: SessionTag = SessionTag { number: 1, link: Link::Stream };

    /// Reads what follows the `@`.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (number, link) =
            name.strip_suffix("http").map_or((&*name, Link::Stream), |number| (number, Link::Exchange));
        Some(Self { number: number.trim().parse().ok()?, link })
    }

    fn line(self) -> String {
        format!("@ {}{}", self.number, if self.link == Link::Exchange { " http" } else { "" })
    }
}

/// Writes a transcript as the messages pass.
pub(crate) struct Recorder(Mutex<Recording>);

struct Recording {
    /// The error of a failed write: a full disk ends the recording, and service goes on.
    output: io::Result<Box<dyn Write + Send>>,
    /// Whether process ids are written as 0, which names no process, so that two runs give the same bytes.
    hides_process_ids: bool,
    sessions: u64,
    /// The session that a reader would assign the next line to. None after lines were dropped, so that it is named
    /// again.
    session: Option<SessionTag>,
}

impl Recorder {
    pub fn new(mut output: impl Write + Send + 'static, config: &Config) -> io::Result<Arc<Self>> {
        output.write_all(format!("{TITLE}{VERSION}\n").as_bytes())?;
        let settings = Settings::of(config);
        if settings != Settings::default() {
            writeln!(output, "= {}", serde_json::to_string(&settings)?)?;
        }
        let recording = Recording {
            output: Ok(Box::new(output)),
            hides_process_ids: config.deterministic,
            sessions: 0,
            session: Some(SessionTag::FIRST),
        };
        Ok(Arc::new(Self(Mutex::new(recording))))
    }

    /// Waits for what a slow reader has not taken yet. It fails if any write has.
    pub fn flush(&self) -> Result<(), String> {
        let mut recording = self.0.lock();
        recording.output.as_mut().map_err(|error| error.to_string())?.flush().map_err(|error| error.to_string())
    }

    pub(super) fn session(self: &Arc<Self>, link: Link) -> SessionRecorder {
        let mut recording = self.0.lock();
        recording.sessions += 1;
        SessionRecorder { recorder: self.clone(), session: SessionTag { number: recording.sessions, link } }
    }
}

/// One session's part of a recording.
pub(super) struct SessionRecorder {
    recorder: Arc<Recorder>,
    session: SessionTag,
}

impl SessionRecorder {
    pub fn write(&self, direction: Direction, json: &str) {
        let (mut recording, mut text) = (self.recorder.0.lock(), String::new());
        if recording.session.replace(self.session) != Some(self.session) {
            text = self.session.line() + "\n";
        }
        text.extend([char::from(direction as u8), ' ']);
        let hidden =
            if recording.hides_process_ids && direction == Direction::Sent { process_ids(json) } else { vec![] };
        let json = match &hidden[..] {
            [] => json,
            ids => &replaced(json, ids.iter().map(|id| (span(json, id), "0".into()))),
        };
        // JSON has no line end within a string, so this drops only white space.
        text.extend(json.split(['\r', '\n']).map(str::trim_ascii));
        text.push('\n');
        match recording.output.as_mut().map(|output| output.write_all(secret::hidden(&text).as_bytes())) {
            Ok(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => recording.session = None,
            Ok(Err(error)) => {
                logging::print(&format!("warning: recording has stopped: {error}"));
                recording.output = Err(error);
            }
            _ => {}
        }
    }
}

/// The `processId` of each `initialize` in a client's message, unless it is null.
pub(super) fn process_ids(json: &str) -> Vec<&RawValue> {
    // Searching for the word first saves parsing every message.
    let requests = if json.contains("processId") { members(json) } else { vec![] };
    let greetings = requests.into_iter().flat_map(Request::read).filter(|request| request.method == "initialize");
    greetings.filter_map(|request| field(request.params?, "processId")).filter(|id| id.get() != "null").collect()
}
