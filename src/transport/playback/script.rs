//! What is left of one recorded session: what the client must still send, and what it then gets.

use super::view::{self, Numbering};
use crate::input::excerpt;
use crate::protocol::Preview;
use crate::transport::pump::Link;
use crate::transport::replay::calls::{Call, pair_up};
use crate::transport::replay::{Kind, Message, Transcript, diff};
use serde_json::Value;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::slice;

/// How a client has left its script.
pub(super) struct Departure {
    pub line: Option<usize>,
    pub explanation: String,
}

/// A message that the client must send.
struct Cue {
    line: usize,
    view: Value,
    /// The start of its line.
    excerpt: String,
}

impl Cue {
    fn new(message: &Message, view: Value) -> Self {
        let mark = char::from(message.kind.direction() as u8);
        Self { line: message.line, view, excerpt: format!("{mark} {}", excerpt(&message.json, 200)) }
    }

    fn departure(&self, what: &str, sent: &[Value]) -> Departure {
        let explanation = format!("{what}\n{}\n{}", self.excerpt, diff(slice::from_ref(&self.view), sent));
        Departure { line: Some(self.line), explanation }
    }

    fn check(&self, sent: &Value) -> Result<(), Departure> {
        let what = "the client's message differs (- recorded, + sent)";
        if self.view == *sent { Ok(()) } else { Err(self.departure(what, slice::from_ref(sent))) }
    }
}

/// A message of the daemon.
pub(super) struct Output {
    pub message: Message,
    /// Where it names a request, and that request's number.
    pub ids: Vec<(Range<usize>, usize)>,
    /// The number of a request that it answers.
    pub answers: Option<usize>,
}

pub(super) struct Script {
    pub link: Link,
    calls: VecDeque<Cue>,
    /// With the numbers of the daemon's requests. They are apart from the calls, since a client that does not wait for
    /// its answers may send the two in another order.
    host_answers: VecDeque<(u64, Cue)>,
    has_host: bool,
    outputs: VecDeque<Output>,
    /// The line of each request's answer, by the request's number.
    answer_lines: HashMap<usize, usize>,
    /// The line from which the daemon was answering the end of the input.
    closing_line: Option<usize>,
}

impl Script {
    /// One for each session, in the order of their first messages.
    pub fn all(transcript: Transcript) -> VecDeque<Self> {
        let (mut sessions, mut places) = (Vec::<Transcript>::new(), HashMap::new());
        for message in transcript.messages {
            let place = *places.entry(message.session.number).or_insert(sessions.len());
            sessions.resize_with(sessions.len().max(place + 1), Transcript::default);
            sessions[place].messages.push(message);
        }
        sessions.into_iter().map(Self::new).collect()
    }

    fn new(session: Transcript) -> Self {
        let (calls, mut mentions) = (pair_up(&session.exchanges()).0, HashMap::<_, Vec<_>>::new());
        for (number, call) in (1..).zip(&calls) {
            call.mentions
                .iter()
                .for_each(|(line, span)| mentions.entry(*line).or_default().push((span.clone(), number)));
        }
        let mut script = Self {
            link: session.messages[0].session.link,
            calls: VecDeque::new(),
            host_answers: VecDeque::new(),
            has_host: false,
            outputs: VecDeque::new(),
            answer_lines: (1..).zip(&calls).filter_map(|(number, call)| Some((number, call.answer_line()?))).collect(),
            closing_line: closing_line(&calls, &session.messages),
        };
        let mut numbering = Numbering::default();
        for message in session.messages {
            let ids = mentions.remove(&message.line).unwrap_or_default();
            script.add(message, ids, &mut numbering);
        }
        script
    }

    fn add(&mut self, message: Message, mut ids: Vec<(Range<usize>, usize)>, numbering: &mut Numbering) {
        match message.kind {
            Kind::Call => {
                let view = numbering.view(&message.json);
                if !self.cancels_too_late(&view, message.line) {
                    self.calls.push_back(Cue::new(&message, view));
                }
                return;
            }
            Kind::HostAnswer => {
                let answer = view::host_answer(&message.json);
                return self.host_answers.extend(answer.map(|(number, view)| (number, Cue::new(&message, view))));
            }
            Kind::HostRequest => self.has_host = true,
            Kind::Unreadable => self.calls.push_back(Cue::new(&message, view::unreadable())),
            Kind::Reply => {}
        }
        ids.sort_by_key(|(span, _)| span.start);
        let answers =
            ids.iter().map(|(_, number)| *number).find(|number| self.answer_lines.get(number) == Some(&message.line));
        self.outputs.push_back(Output { message, ids, answers });
    }

    /// Whether the view cancels a request that is answered before this line. That does nothing, and whether a client
    /// sends it depends on how soon it had the answer.
    fn cancels_too_late(&self, view: &Value, line: usize) -> bool {
        view::cancelled(view).and_then(|number| self.answer_lines.get(&number)).is_some_and(|&answer| answer < line)
    }

    pub fn expects(&self, view: &Value) -> bool {
        self.calls.front().is_some_and(|cue| cue.view == *view)
    }

    pub fn take_call(&mut self, view: &Value) -> Result<(), Departure> {
        let next_line = self.calls.front().map(|cue| cue.line).or(self.closing_line);
        if self.cancels_too_late(view, next_line.unwrap_or(usize::MAX)) {
            return Ok(());
        }
        self.calls.pop_front().ok_or_else(|| surplus(view))?.check(view)
    }

    /// None if the message answers no request of the daemon.
    pub fn take_host_answer(&mut self, json: &str) -> Option<Result<(), Departure>> {
        let (number, view) = view::host_answer(json).filter(|_| self.has_host)?;
        // The recorded session may have ended before this answer.
        let place = self.host_answers.iter().position(|(recorded, _)| *recorded == number);
        Some(place.and_then(|place| self.host_answers.remove(place)).map_or(Ok(()), |(_, cue)| cue.check(&view)))
    }

    pub fn take_end_of_input(&mut self) {
        self.closing_line = None;
    }

    /// The daemon's next message, once the client has sent all that came before it.
    pub fn next_output(&mut self) -> Option<Output> {
        let awaited = self.next_cue().map(|cue| cue.line).into_iter().chain(self.closing_line).min();
        self.outputs.front().filter(|output| awaited.is_none_or(|line| output.message.line < line))?;
        self.outputs.pop_front()
    }

    /// The departure for a client that has not sent all its messages. `why` starts its explanation.
    pub fn missing(&self, why: &str) -> Option<Departure> {
        let what = match self.calls.len() + self.host_answers.len() {
            0 | 1 => format!("{why}, and this message never came"),
            count => format!("{why}, and this message and {} more never came", count - 1),
        };
        self.next_cue().map(|cue| cue.departure(&what, &[]))
    }

    /// A host's answer counts only while something follows it.
    fn next_cue(&self) -> Option<&Cue> {
        let host_answer = self.host_answers.front().map(|(_, cue)| cue).filter(|_| !self.outputs.is_empty());
        self.calls.front().into_iter().chain(host_answer).min_by_key(|cue| cue.line)
    }
}

pub(super) fn surplus(view: &Value) -> Departure {
    let explanation = format!("the client sent more than was recorded\n{}", diff(&[], slice::from_ref(view)));
    Departure { line: None, explanation }
}

/// The answer to an infinite search that no message stopped, so that it was the end of the input that did.
fn closing_line(calls: &[Call], messages: &[Message]) -> Option<usize> {
    let search = calls.iter().rfind(|call| call.is_infinite() && call.was_stopped())?;
    let answer_line = search.answer_line()?;
    let mut later = messages.iter().filter(|message| message.kind == Kind::Call && message.line >= search.sent.line);
    let leaves_it_running = later.all(|message| {
        let Preview { stops, searches, .. } = Preview::of(message.json.as_bytes(), |_| false);
        message.line < answer_line && stops.is_empty() && searches <= usize::from(message.line == search.sent.line)
    });
    leaves_it_running.then_some(answer_line)
}
