//! A client that hosted a game, played from its recorded answers.

use super::Kind;
use crate::hosted::{Call, CallError, Host, Response};
use crate::protocol::envelope::Request;
use crate::transport::raw_json::{field, members, replaced, span};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;

/// The daemon's requests to one session's client, and that client's answers.
#[derive(Clone, Default)]
pub(super) struct RecordedHost {
    /// Each request's method and params, by the name of its id.
    unanswered: HashMap<String, (String, String)>,
    answers: HashMap<(String, String), String>,
}

impl RecordedHost {
    /// Takes a message from the daemon if it is a request, and returns whether it was.
    pub fn add_request(&mut self, json: &str) -> bool {
        let request = serde_json::from_str(json).ok().and_then(|message| Request::read(message).ok());
        let Some(Request { id: Some(id), method, params: Some(params) }) = request else { return false };
        self.unanswered.insert(id.name(), (method, params.get().into()));
        true
    }

    /// Takes a message from the client if it answers a request, and returns whether it did.
    pub fn add_answer(&mut self, json: &str) -> bool {
        let request =
            Response::read(json).and_then(|(number, _)| self.unanswered.remove(&format!("\"rules-{number}\"")));
        request.map(|request| self.answers.insert(request, json.into())).is_some()
    }
}

/// Gives the recorded answers, and logs each request and answer as they would have passed on the wire.
pub(super) struct StandInHost {
    recorded: RecordedHost,
    requests: AtomicU64,
    log: mpsc::Sender<(Kind, String)>,
}

impl StandInHost {
    pub fn new(recorded: RecordedHost, log: mpsc::Sender<(Kind, String)>) -> Self {
        Self { recorded, requests: AtomicU64::new(0), log }
    }
}

impl Host for StandInHost {
    fn call(&self, mut call: Call) -> Result<(), CallError> {
        let number = self.requests.fetch_add(1, Relaxed) + 1;
        let _ = self.log.send((Kind::HostRequest, call.request(number)));
        let json = self.recorded.answers.get(&(call.method.into(), call.params.into())).map_or("", String::as_str);
        let Some((_, response)) = Response::read(json) else {
            let advice = "record the client again, with --deterministic";
            return Err(CallError::Broken(format!("the transcript has no answer to this {}; {advice}", call.method)));
        };
        let ids = members(json).into_iter().filter_map(|answer| field(answer, "id"));
        let renumbered = replaced(json, ids.map(|id| (span(json, id), format!("\"rules-{number}\""))));
        let _ = self.log.send((Kind::HostAnswer, renumbered));
        call.take(&response)
    }
}
