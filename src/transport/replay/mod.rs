//! Reading a transcript, and running its requests again.

mod calls;
mod recorded_host;
mod stable;

use super::Daemon;
use super::framing::Frame;
use super::pump::{Link, Pump};
use super::replies::Sink;
use super::transcript::{Direction, SessionTag, Settings, TITLE, VERSION};
use crate::Registry;
use crate::engine::Shared;
use crate::hosted::Host;
use crate::input::excerpt;
use crate::protocol::envelope::cause;
use recorded_host::RecordedHost;
use serde_json::Value;
use std::collections::HashMap;
use std::error::Error;
use std::sync::{Arc, mpsc};

/// One message of a client, and what its session received from then until its next.
#[derive(Clone)]
pub(crate) struct Exchange {
    /// Where the message is in the file, from 1.
    pub line: usize,
    session: SessionTag,
    pub sent: String,
    received: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Transcript {
    settings: Settings,
    exchanges: Vec<Exchange>,
    /// The lines that are not the daemon's, with their numbers. An update keeps them.
    kept: Vec<(usize, String)>,
    /// By the number of the session.
    hosts: HashMap<u64, RecordedHost>,
}

/// Stands for a session's client.
struct Listener {
    received: mpsc::Sender<String>,
    host: Arc<RecordedHost>,
    is_only_client: bool,
}

impl Sink for Listener {
    fn send(&self, message: String) {
        let _ = self.received.send(message);
    }

    fn is_only_client(&self) -> bool {
        self.is_only_client
    }

    fn stand_in_host(&self) -> Option<Arc<dyn Host>> {
        Some(self.host.clone())
    }
}

/// An exchange whose answers have changed.
pub(crate) struct Difference<'a> {
    pub exchange: &'a Exchange,
    pub expected: Vec<Value>,
    pub actual: Vec<Value>,
}

impl Transcript {
    /// Whatever comes before the title, such as a snapshot's header, is passed over.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.replace("\r\n", "\n");
        let mut lines = (1..).zip(text.split_terminator(['\n', '\r']).map(str::trim));
        let mut transcript =
            Self { settings: Settings::default(), exchanges: vec![], kept: vec![], hosts: HashMap::new() };
        let version = lines.find_map(|(number, line)| {
            transcript.kept.push((number, line.into()));
            line.strip_prefix(TITLE)
        });
        let version = version.ok_or_else(|| {
            format!("no line says \"{TITLE}{VERSION}\"; make a transcript with `kibitzer serve --record FILE`")
        })?;
        if version.parse() != Ok(VERSION) {
            return Err(format!("this is format {}, and this release reads {VERSION}", excerpt(version, 20)));
        }
        let (mut session, mut latest) = (SessionTag::FIRST, HashMap::new());
        for (number, line) in lines {
            let read = transcript.read_line(number, line, &mut session, &mut latest);
            read.map_err(|cause| format!("line {number}: {cause}"))?;
        }
        Ok(transcript)
    }

    /// `latest` holds the index of each session's last exchange.
    fn read_line(
        &mut self,
        number: usize,
        line: &str,
        session: &mut SessionTag,
        latest: &mut HashMap<u64, usize>,
    ) -> Result<(), Box<dyn Error>> {
        const SENT: char = Direction::Sent as u8 as char;
        const RECEIVED: char = Direction::Received as u8 as char;
        const UNREADABLE: char = Direction::Unreadable as u8 as char;
        let mut characters = line.chars();
        let host = self.hosts.entry(session.number).or_default();
        match (characters.next(), characters.as_str().trim_start()) {
            (Some(SENT), json) if host.add_answer(json) => {}
            (Some(RECEIVED), json) if host.add_request(json) => {}
            (None | Some('#' | UNREADABLE), _) => {}
            (Some('='), json) => self.settings = serde_json::from_str(json)?,
            (Some('@'), name) => *session = SessionTag::parse(name).ok_or("expected a session, as in \"@ 2\"")?,
            (Some(SENT), json) => {
                latest.insert(session.number, self.exchanges.len());
                self.exchanges.push(Exchange { line: number, session: *session, sent: json.into(), received: vec![] });
            }
            (Some(RECEIVED), json) => {
                serde_json::from_str::<Value>(json).map_err(|error| format!("invalid JSON: {}", cause(&error)))?;
                let index = latest.get(&session.number).ok_or("an answer comes before any request")?;
                self.exchanges[*index].received.push(json.into());
                return Ok(());
            }
            _ => return Err("expected one message a line, after \"> \" or \"< \"".into()),
        }
        self.kept.push((number, line.into()));
        Ok(())
    }

    /// The same requests, with the answers that a deterministic daemon gives now.
    pub fn replay(&self, registry: &Registry) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let daemon = Daemon { shared: Shared::new(registry.clone(), self.settings.config())?, recorder: None };
        let last: HashMap<_, _> =
            self.exchanges.iter().map(|exchange| (exchange.session.number, exchange.line)).collect();
        let (mut replayed, mut sessions, (sink, received)) = (self.clone(), HashMap::new(), mpsc::channel::<String>());
        let cut_short = calls::cut_short(&self.exchanges);
        for (index, Exchange { line, session, sent, received: answers }) in replayed.exchanges.iter_mut().enumerate() {
            let connect = |link: Link| {
                let host = self.hosts.get(&session.number).cloned().unwrap_or_default().into();
                Pump::new(
                    &daemon,
                    link,
                    Arc::new(Listener { received: sink.clone(), host, is_only_client: last.len() == 1 }),
                )
            };
            let pump = sessions.entry(session.number).or_insert_with(|| connect(session.link));
            let frame = Frame::Message { bytes: sent.clone().into_bytes(), line: 1 };
            if cut_short.contains(&index) {
                pump.receive_cut_short(frame)
            } else {
                pump.receive(frame)
            }
            if last[&session.number] == *line {
                pump.finish();
                sessions.remove(&session.number);
            }
            *answers = received.try_iter().collect();
        }
        Ok(replayed)
    }

    pub fn requests(&self) -> usize {
        self.exchanges.len()
    }

    /// Where `replayed` differs. With `ignore_search`, only in what no search or machine can change.
    pub fn differences(&self, replayed: &Self, ignore_search: bool) -> Vec<Difference<'_>> {
        let [expected, actual] = match ignore_search {
            true => stable::views(&self.exchanges, &replayed.exchanges),
            false => [self, replayed].map(|side| side.exchanges.iter().map(Exchange::answers).collect()),
        };
        let pairs = self.exchanges.iter().zip(expected.into_iter().zip(actual));
        let all = pairs.map(|(exchange, (expected, actual))| Difference { exchange, expected, actual });
        all.filter(|difference| difference.expected != difference.actual).collect()
    }

    pub fn to_text(&self) -> String {
        let (mut text, mut exchanges) = (String::new(), self.exchanges.iter().peekable());
        for (number, line) in &self.kept {
            text += &format!("{line}\n");
            for answer in
                exchanges.next_if(|exchange| exchange.line == *number).iter().flat_map(|found| &found.received)
            {
                text += &format!("{} {answer}\n", char::from(Direction::Received as u8));
            }
        }
        text
    }
}

impl Exchange {
    fn answers(&self) -> Vec<Value> {
        self.received.iter().map(|json| serde_json::from_str(json).unwrap_or_else(|_| json.as_str().into())).collect()
    }
}
