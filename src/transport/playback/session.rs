//! A live client's session, answered from a script.

use super::script::{Departure, Output, Script, surplus};
use super::view::{self, Numbering};
use crate::protocol::envelope::{error_response, response_text};
use crate::protocol::{Preview, RpcError};
use crate::transport::pump::Link;
use crate::transport::raw_json::replaced;
use crate::transport::replies::Replies;
use serde_json::Value;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

/// A call or a batch that awaits its answer.
struct Unanswered {
    /// The numbers of its requests.
    numbers: Range<usize>,
    is_batch: bool,
}

pub(super) struct Session {
    replies: Arc<Replies>,
    /// None until the first message has chosen one, and after a failure.
    script: Option<Script>,
    numbering: Numbering,
    unanswered: Vec<Unanswered>,
    pub has_exited: bool,
}

impl Session {
    pub fn new(replies: Arc<Replies>) -> Self {
        Self { replies, script: None, numbering: Numbering::default(), unanswered: vec![], has_exited: false }
    }

    /// Takes a message, or None for input that is not JSON. `unplayed` holds the scripts that no session has chosen.
    pub fn receive(&mut self, json: Option<&str>, unplayed: &mut VecDeque<Script>) -> Result<(), Departure> {
        match self.script.as_mut().zip(json).and_then(|(script, json)| script.take_host_answer(json)) {
            Some(taken) => taken?,
            None => self.receive_call(json, unplayed)?,
        }
        self.send_what_is_due();
        Ok(())
    }

    fn receive_call(&mut self, json: Option<&str>, unplayed: &mut VecDeque<Script>) -> Result<(), Departure> {
        let first = self.numbering.ids.len() + 1;
        let view = json.map_or_else(view::unreadable, |json| self.numbering.view(json));
        let numbers = first..self.numbering.ids.len() + 1;
        if !numbers.is_empty() {
            self.unanswered.push(Unanswered { numbers, is_batch: view.is_array() });
        }
        self.has_exited = json.is_some_and(|json| Preview::of(json.as_bytes(), |_| false).exits);
        if self.script.is_none() {
            self.script = choose(unplayed, self.replies.link, &view);
        }
        match &mut self.script {
            // A daemon whose client ends right after its `exit` may not have recorded that.
            script if view::is_exit(&view) && !script.as_ref().is_some_and(|script| script.expects(&view)) => Ok(()),
            Some(script) => script.take_call(&view),
            None => Err(surplus(&view)),
        }
    }

    pub fn finish(&mut self) -> Result<(), Departure> {
        self.script.iter_mut().for_each(Script::take_end_of_input);
        self.send_what_is_due();
        self.missing("the client ended its session").map_or(Ok(()), Err)
    }

    pub fn missing(&self, why: &str) -> Option<Departure> {
        self.script.as_ref()?.missing(why)
    }

    /// The departure for a client that waits for an answer which was never recorded. `why` starts its explanation.
    pub fn stuck(&self, why: &str) -> Option<Departure> {
        let id = self.numbering.ids[self.unanswered.first()?.numbers.start - 1].name();
        let explanation = format!("{why}. The recorded client left without waiting for the answer to request {id}");
        Some(Departure { line: None, explanation })
    }

    /// Plays no more, and answers every open request with the error, so that the client waits for none.
    pub fn fail(&mut self, error: &RpcError) {
        self.script = None;
        for Unanswered { numbers, is_batch } in self.unanswered.drain(..) {
            let ids = numbers.map(|number| &self.numbering.ids[number - 1]);
            let answers: Vec<_> = ids.map(|id| response_text(id, error_response(id, error.clone()))).collect();
            self.replies.send(if is_batch { format!("[{}]", answers.join(",")) } else { answers.concat() });
        }
    }

    fn send_what_is_due(&mut self) {
        while let Some(Output { message, ids, answers }) = self.script.as_mut().and_then(Script::next_output) {
            self.unanswered.retain(|call| answers.is_none_or(|number| !call.numbers.contains(&number)));
            let live_id =
                |number: usize| serde_json::to_string(&self.numbering.ids[number - 1]).expect("an id is JSON");
            let json = replaced(&message.json, ids.into_iter().map(|(span, number)| (span, live_id(number))));
            self.replies.send_as(message.kind.direction(), json);
        }
    }
}

/// The first script of this link that starts with the message. Without one, the first, to show how it differs.
fn choose(unplayed: &mut VecDeque<Script>, link: Link, view: &Value) -> Option<Script> {
    let fitting = unplayed.iter().position(|script| script.link == link && script.expects(view));
    unplayed.remove(fitting.or_else(|| unplayed.iter().position(|script| script.link == link))?)
}
