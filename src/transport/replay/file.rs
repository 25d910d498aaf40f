//! A transcript as it is read from its text, and written back.

use super::rules_answers::RulesAnswers;
use crate::hosted::Response;
use crate::input::excerpt;
use crate::protocol::envelope::{Request, cause};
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
    pub(super) following: Vec<&'a Message>,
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
    pub(super) hosts: HashMap<u64, RulesAnswers>,
    /// The number of the last line, if it breaks off, as on a full disk. It counts as a comment.
    pub torn_line: Option<usize>,
    /// In a replay, the line of the first call for which a host's answer was guessed.
    pub(super) first_guess: Option<usize>,
}

/// What the lines so far mean for the next.
struct Context {
    session: SessionTag,
    /// The numbers of the sessions that have made a call.
    callers: HashSet<u64>,
    /// The daemon's requests that await their answers: the number of the session, and the name of the id.
    unanswered: HashSet<(u64, String)>,
}

impl Context {
    /// Takes a message from the daemon if it is a request, and returns whether it was.
    fn add_request(&mut self, json: &str) -> bool {
        let request = serde_json::from_str(json).ok().and_then(|message| Request::read(message).ok());
        let Some(Request { id: Some(id), params: Some(_), .. }) = request else { return false };
        self.unanswered.insert((self.session.number, id.name()));
        true
    }

    /// Takes a message from the client if it answers a request, and returns whether it did.
    fn add_answer(&mut self, json: &str) -> bool {
        let id = Response::read(json).map(|(number, _)| (self.session.number, format!("\"rules-{number}\"")));
        id.is_some_and(|id| self.unanswered.remove(&id))
    }
}

impl Transcript {
    /// Whatever comes before the title, such as a snapshot's header, is passed over.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.replace("\r\n", "\n");
        let mut lines = (1..).zip(text.split_terminator(['\n', '\r']).map(str::trim));
        let last = text.trim_end().split(['\n', '\r']).count();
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
        let mut context = Context { session: SessionTag::FIRST, callers: HashSet::new(), unanswered: HashSet::new() };
        for (number, line) in lines {
            if number == last && is_torn(line) {
                transcript.torn_line = Some(number);
                transcript.kept.push((number, format!("# cut short: {line}")));
            } else {
                transcript.read_line(number, line, &mut context).map_err(|cause| format!("line {number}: {cause}"))?;
            }
        }
        transcript.hosts = RulesAnswers::of(&transcript.exchanges());
        Ok(transcript)
    }

    fn read_line(&mut self, number: usize, line: &str, context: &mut Context) -> Result<(), Box<dyn Error>> {
        const SENT: char = Direction::Sent as u8 as char;
        const RECEIVED: char = Direction::Received as u8 as char;
        const UNREADABLE: char = Direction::Unreadable as u8 as char;
        let mut characters = line.chars();
        let (mark, rest) = (characters.next(), characters.as_str().trim_start());
        let session = context.session;
        let kind = match mark {
            Some(SENT) if context.add_answer(rest) => Some(Kind::HostAnswer),
            Some(SENT) => Some(Kind::Call),
            Some(RECEIVED) if !context.callers.contains(&session.number) => Err("an answer comes before any request")?,
            Some(RECEIVED) if context.add_request(rest) => Some(Kind::HostRequest),
            Some(RECEIVED) => {
                serde_json::from_str::<Value>(rest).map_err(|error| format!("invalid JSON: {}", cause(&error)))?;
                Some(Kind::Reply)
            }
            Some(UNREADABLE) => Some(Kind::Unreadable),
            Some('#') if !context.callers.is_empty() && title_version(line) == Some(VERSION.to_string()) => {
                Err("a second transcript starts here; keep each in a file of its own")?
            }
            None | Some('#') => None,
            Some('=') => {
                self.settings = serde_json::from_str(rest).map_err(|error| cause(&error))?;
                None
            }
            Some('@') => {
                context.session = SessionTag::parse(rest).ok_or("expected a session, as in \"@ 2\"")?;
                None
            }
            _ => Err("expected one message a line, after \"> \" or \"< \", or a comment after \"# \"")?,
        };
        context.callers.extend((kind == Some(Kind::Call)).then_some(session.number));
        self.messages.extend(kind.map(|kind| Message { line: number, session, kind, json: rest.into() }));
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

/// Whether a line is only the start of one that a recording holds.
fn is_torn(line: &str) -> bool {
    match line.split_at_checked(1) {
        Some((">" | "<" | "!" | "=", json)) => serde_json::from_str::<Value>(json).is_err_and(|error| error.is_eof()),
        Some(("@", name)) => {
            "http".starts_with(name.trim_start_matches(|letter: char| !letter.is_alphabetic()))
                && SessionTag::parse(name).is_none()
        }
        _ => false,
    }
}

/// What follows the title's words, if the line is a title. Case and spacing do not matter.
fn title_version(line: &str) -> Option<String> {
    let words: Vec<_> = line.strip_prefix('#')?.split_whitespace().collect();
    format!("# {}", words.join(" ")).to_ascii_lowercase().strip_prefix(TITLE).map(String::from)
}
