//! A client that hosted a game, played from its recorded answers.
//!
//! A replay's search may ask for what the recorded one never did. Such a position is taken for a finished, level game,
//! and such a playout ends level. Any search can go on with that, and ends with an answer of the usual form.

use super::Kind;
use super::rules_answers::{Answer, Question, Registration, RulesAnswers, questions, wants_drawing};
use crate::hosted::{Call, CallError, Host, Response};
use crate::transport::raw_json::{field, members, replaced, span, value};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};

/// How far a replay has come.
#[derive(Default)]
pub(super) struct Progress {
    /// The line of the call that is being replayed.
    pub line: AtomicUsize,
    /// The first call for which a host gave an answer that its client might not have given.
    pub first_guess: OnceLock<usize>,
}

/// Answers for the client, and logs each request and answer as they would have passed on the wire.
pub(super) struct StandInHost {
    recorded: RulesAnswers,
    progress: Arc<Progress>,
    requests: AtomicU64,
    log: mpsc::Sender<(Kind, String)>,
}

impl StandInHost {
    pub fn new(recorded: RulesAnswers, progress: Arc<Progress>, log: mpsc::Sender<(Kind, String)>) -> Self {
        Self { recorded, progress, requests: AtomicU64::new(0), log }
    }

    /// The message that answers a request whose id is `id`.
    fn answer(&self, call: &Call, id: &str) -> Option<String> {
        let params: &RawValue = serde_json::from_str(call.params).ok()?;
        let game = self.recorded.game(params, self.line())?;
        let request = Question::Request { method: call.method.into(), params: call.params.into() };
        if let Some(Answer { json, .. }) =
            self.find(game, request, params).filter(|same| same.registration == game.line)
        {
            let ids = members(json).into_iter().filter_map(|answer| field(answer, "id"));
            return Some(replaced(json, ids.map(|old| (span(json, old), id.to_owned()))));
        }
        let node = |question| self.node(game, question, params, call.is_for_search);
        let nodes = questions(call.method, params).into_iter().map(node).collect::<Option<Vec<_>>>()?.join(",");
        let result = match call.method {
            "rules/start" => nodes,
            "rules/apply" => format!("[{nodes}]"),
            "rules/playOut" => {
                self.note_guess();
                let count = value(field(params, "count")?)?.as_u64()? as usize;
                let playouts = vec![json!({"result": level(game)}); count];
                json!(vec![playouts; members(field(params, "states")?.get()).len()]).to_string()
            }
            // The daemon then searches by `rules/apply`.
            "rules/search" => {
                self.note_guess();
                json!({"nodes": 0}).to_string()
            }
            _ => return None,
        };
        Some(format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#))
    }

    /// Only a search is given a made-up Node, since clients see the others.
    fn node(&self, game: &Registration, question: Question, params: &RawValue, is_for_search: bool) -> Option<String> {
        let known = self.find(game, question.clone(), params);
        if known.is_none_or(|known| (known.registration, known.has_drawing) != (game.line, wants_drawing(params))) {
            self.note_guess();
        }
        let equivalent = || match question {
            // A host must take a state back as a position.
            Question::Start { position, .. } => self.find(game, Question::Node { state: position }, params),
            Question::Apply { state, name } if is_for_search => {
                self.find(game, Question::ApplyByKey { key: self.recorded.key_of(&game.name, &state)?, name }, params)
            }
            _ => None,
        };
        let made_up = || json!({"state": "not in the transcript", "result": level(game)}).to_string();
        known.or_else(equivalent).map(|node| node.json.clone()).or_else(|| is_for_search.then(made_up))
    }

    fn find(&self, game: &Registration, question: Question, params: &RawValue) -> Option<&Answer> {
        self.recorded.find(game, question, self.line(), wants_drawing(params))
    }

    fn line(&self) -> usize {
        self.progress.line.load(Relaxed)
    }

    fn note_guess(&self) {
        let _ = self.progress.first_guess.set(self.line());
    }
}

/// An equal result for every player.
fn level(game: &Registration) -> Value {
    json!(vec![1.0 / game.players.max(2) as f64; game.players])
}

impl Host for StandInHost {
    fn call(&self, mut call: Call) -> Result<(), CallError> {
        let number = self.requests.fetch_add(1, Relaxed) + 1;
        let _ = self.log.send((Kind::HostRequest, call.request(number)));
        let json = self.answer(&call, &format!("\"rules-{number}\"")).unwrap_or_default();
        let Some((_, response)) = Response::read(&json) else {
            let cause = format!("the transcript has no answer to this {}; record the client again", call.method);
            return Err(CallError::Broken(cause));
        };
        let _ = self.log.send((Kind::HostAnswer, json.clone()));
        call.take(&response)
    }
}
