//! A transcript as it is read from its text, and written back.

use super::recorded_host::RecordedHost;
use crate::input::excerpt;
use crate::protocol::envelope::cause;
use crate::transport::transcript::{Direction, SessionTag, Settings, TITLE, VERSION};
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A client's request, notification or batch.
    Call,
    /// The daemon's answer or notification.
    Reply,
    /// The daemon's request to a client that hosts a game.
    HostRequest,
    HostAnswer,
    /// The answer to input that was not JSON.
    Unreadable,
}

impl Kind {
    pub fn direction(self) -> Direction {
        match self {
            Kind::Call | Kind::HostAnswer => Direction::Sent,
            Kind::Reply | Kind::HostRequest => Direction::Received,
            Kind::Unreadable => Direction::Unreadable,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Message {
    /// Where it is in the file, from 1. What a replay adds has the line of the call before it.
    pub line: usize,
    pub session: SessionTag,
    pub kind: Kind,
    pub json: String,
}

/// One call of a client, and what passed in its session from then until its next.
pub(crate) struct Exchange<'a> {
    pub sent: &'a Message,
    following: Vec<&'a Message>,
}

impl<'a> Exchange<'a> {
    pub fn replies(&self) -> impl Iterator<Item = &'a Message> {
        self.following.iter().copied().filter(|message| message.kind == Kind::Reply)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Transcript {
    pub(super) settings: Settings,
    pub messages: Vec<Message>,
    /// The lines that an update keeps, with their numbers.
    pub(super) kept: Vec<(usize, String)>,
    /// By the number of the session.
    pub(super) hosts: HashMap<u64, RecordedHost>,
}

impl Transcript {
    /// Whatever comes before the title, such as a snapshot's header, is passed over.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.replace("\r\n", "\n");
        let mut lines = (1..).zip(text.split_terminator(['\n', '\r']).map(str::trim));
        let mut transcript = Self::default();
        let version = lines.find_map(|(number, line)| {
            transcript.kept.push((number, line.into()));
            title_version(line)
        });
        let version = version.ok_or_else(|| {
            format!("no line says \"{TITLE}{VERSION}\"; make a transcript with `kibitzer serve --record FILE`")
        })?;
        match version.parse::<u32>() {
            Ok(VERSION) => {}
            Ok(other) => return Err(format!("this is format {other}, and this release reads {VERSION}")),
            Err(_) => {
                let (line, found) = (transcript.kept.len(), excerpt(&version, 20));
                return Err(format!("line {line}: the title must end with the format's number, and not {found:?}"));
            }
        }
        let (mut session, mut callers) = (SessionTag::FIRST, HashSet::new());
        for (number, line) in lines {
            let read = transcript.read_line(number, line, &mut session, &mut callers);
            read.map_err(|cause| format!("line {number}: {cause}"))?;
        }
        Ok(transcript)
    }

    /// `callers` holds the numbers of the sessions that have made a call.
    fn read_line(
        &mut self,
        number: usize,
        line: &str,
        session: &mut SessionTag,
        callers: &mut HashSet<u64>,
    ) -> Result<(), Box<dyn Error>> {
        const SENT: char = Direction::Sent as u8 as char;
        const RECEIVED: char = Direction::Received as u8 as char;
        const UNREADABLE: char = Direction::Unreadable as u8 as char;
        let mut characters = line.chars();
        let (mark, rest) = (characters.next(), characters.as_str().trim_start());
        let host = self.hosts.entry(session.number).or_default();
        let kind = match mark {
            Some(SENT) if host.add_answer(rest) => Some(Kind::HostAnswer),
            Some(SENT) => Some(Kind::Call),
            Some(RECEIVED) if !callers.contains(&session.number) => Err("an answer comes before any request")?,
            Some(RECEIVED) if host.add_request(rest) => Some(Kind::HostRequest),
            Some(RECEIVED) => {
                serde_json::from_str::<Value>(rest).map_err(|error| format!("invalid JSON: {}", cause(&error)))?;
                Some(Kind::Reply)
            }
            Some(UNREADABLE) => Some(Kind::Unreadable),
            Some('#') if !callers.is_empty() && title_version(line) == Some(VERSION.to_string()) => {
                Err("a second transcript starts here; keep each in a file of its own")?
            }
            None | Some('#') => None,
            Some('=') => {
                self.settings = serde_json::from_str(rest).map_err(|error| cause(&error))?;
                None
            }
            Some('@') => {
                *session = SessionTag::parse(rest).ok_or("expected a session, as in \"@ 2\"")?;
                None
            }
            _ => Err("expected one message a line, after \"> \" or \"< \", or a comment after \"# \"")?,
        };
        callers.extend((kind == Some(Kind::Call)).then_some(session.number));
        self.messages.extend(kind.map(|kind| Message { line: number, session: *session, kind, json: rest.into() }));
        if matches!(kind, None | Some(Kind::Call | Kind::Unreadable)) {
            self.kept.push((number, line.into()));
        }
        Ok(())
    }

    pub fn exchanges(&self) -> Vec<Exchange<'_>> {
        let (mut exchanges, mut latest) = (Vec::new(), HashMap::new());
        for message in &self.messages {
            match message.kind {
                Kind::Call => {
                    latest.insert(message.session.number, exchanges.len());
                    exchanges.push(Exchange { sent: message, following: vec![] });
                }
                Kind::Unreadable => {}
                _ => exchanges[latest[&message.session.number]].following.push(message),
            }
        }
        exchanges
    }

    /// Puts a comment above a call, unless it is there already.
    pub fn comment(&mut self, line: usize, text: &str) {
        let (place, comment) = (self.kept.partition_point(|(number, _)| *number <= line) - 1, format!("# {text}"));
        let mut above = self.kept[..place].iter().rev().take_while(|(_, kept)| kept.starts_with('#'));
        if !above.any(|(_, kept)| *kept == comment) {
            self.kept.insert(place, (line - 1, comment));
        }
    }

    pub fn to_text(&self) -> String {
        let (mut text, mut exchanges) = (String::new(), self.exchanges().into_iter().peekable());
        for (number, line) in &self.kept {
            text += &format!("{line}\n");
            let exchange = exchanges.next_if(|exchange| exchange.sent.line == *number);
            for message in exchange.iter().flat_map(|exchange| &exchange.following) {
                text += &format!("{} {}\n", char::from(message.kind.direction() as u8), message.json);
            }
        }
        text
    }
}

/// What follows the title's words, if the line is a title. Case and spacing do not matter.
fn title_version(line: &str) -> Option<String> {
    let words: Vec<_> = line.strip_prefix('#')?.split_whitespace().collect();
    format!("# {}", words.join(" ")).to_ascii_lowercase().strip_prefix(TITLE).map(String::from)
}
