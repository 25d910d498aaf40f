//! A client that hosted a game, played from its recorded answers.

use crate::hosted::{Call, CallError, Host, Response};
use crate::protocol::envelope::Request;
use std::collections::HashMap;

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

impl Host for RecordedHost {
    fn call(&self, mut call: Call) -> Result<(), CallError> {
        let answer = self.answers.get(&(call.method.into(), call.params.into())).and_then(|json| Response::read(json));
        let Some((_, response)) = answer else {
            let advice = "record the client again, with --deterministic";
            return Err(CallError::Broken(format!("the transcript has no answer to this {}; {advice}", call.method)));
        };
        call.take(&response)
    }
}
