//! What a recorded client has said of its games' rules, found by content and not by the request that asked for it.

use super::calls::pair_up;
use super::{Exchange, Kind};
use crate::transport::raw_json::{field, members, value};
use serde_json::Value;
use serde_json::value::RawValue;
use std::cmp::Reverse;
use std::collections::HashMap;

/// Its texts are JSON without white space. The order of a state's fields counts, as it may for the host.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Question {
    /// A whole request, as it was written. Its answer is the whole message, and that of any other is a Node.
    Request {
        method: String,
        params: String,
    },
    Start {
        rules: String,
        position: String,
    },
    Apply {
        state: String,
        name: String,
    },
    /// A move from any state that has this `key`.
    ApplyByKey {
        key: String,
        name: String,
    },
    /// The Node that has this state.
    Node {
        state: String,
    },
}

#[derive(Clone)]
pub(super) struct Answer {
    pub json: String,
    /// False if it was asked for with `drawing: false`.
    pub has_drawing: bool,
    /// The line of the `registerGame` that was in force.
    pub registration: usize,
    /// The line of the client's last call before it.
    line: usize,
    is_error: bool,
}

#[derive(Clone)]
pub(super) struct Registration {
    pub line: usize,
    pub name: String,
    pub players: usize,
}

/// Of one session.
#[derive(Clone, Default)]
pub(super) struct RulesAnswers {
    registrations: Vec<Registration>,
    /// By the name of the game.
    answers: HashMap<(String, Question), Vec<Answer>>,
}

impl RulesAnswers {
    /// By the number of the session.
    pub fn of(exchanges: &[Exchange]) -> HashMap<u64, Self> {
        let mut sessions = HashMap::<_, Self>::new();
        for call in pair_up(exchanges).0 {
            if let ("registerGame", None, Some(name)) = (&*call.method, call.error_code(), call.params["name"].as_str())
            {
                let players = call.params["players"].as_f64().unwrap_or(0.0) as usize;
                let registration = Registration { line: call.sent.line, name: name.into(), players };
                sessions.entry(call.sent.session.number).or_default().registrations.push(registration);
            }
        }
        let mut unanswered = HashMap::new();
        for Exchange { sent, following } in exchanges {
            let Some(session) = sessions.get_mut(&sent.session.number) else { continue };
            for message in following.iter().filter(|message| message.kind != Kind::Reply) {
                let Some(json) = members(&message.json).pop() else { continue };
                let id = (sent.session.number, compact(field(json, "id")));
                if message.kind == Kind::HostRequest {
                    unanswered.insert(id, (sent.line, json));
                } else if let Some((line, request)) = unanswered.remove(&id) {
                    session.add(line, request, json);
                }
            }
        }
        sessions
    }

    /// The game that a request with these params is for, as it was registered at this line. Requests name no game
    /// while the client has only one.
    pub fn game(&self, params: &RawValue, line: usize) -> Option<&Registration> {
        let named = field(params, "game").and_then(value);
        let name = named.as_ref().and_then(Value::as_str).unwrap_or(&self.registrations.first()?.name);
        self.registrations.iter().rfind(|game| game.name == name && game.line <= line)
    }

    /// The answer that best suits the call at `line`: one given during it, or else under the same registration, or
    /// else under the latest before it. An error holds only for the call that got it.
    pub fn find(&self, game: &Registration, question: Question, line: usize, wants_drawing: bool) -> Option<&Answer> {
        let answers = self.answers.get(&(game.name.clone(), question))?;
        answers.iter().filter(|answer| !answer.is_error || answer.line == line).max_by_key(|answer| {
            let closeness = (answer.registration <= game.line, Reverse(answer.registration.abs_diff(game.line)));
            (answer.has_drawing || !wants_drawing, closeness, answer.has_drawing == wants_drawing, answer.line == line)
        })
    }

    fn add(&mut self, line: usize, request: &RawValue, message: &RawValue) -> Option<()> {
        let (method, params) = (value(field(request, "method")?)?.as_str()?.to_owned(), field(request, "params")?);
        let Registration { line: registration, name, .. } = self.game(params, line)?.clone();
        let is_error = field(message, "error").is_some_and(|error| error.get() != "null");
        let answer = Answer { json: String::new(), has_drawing: wants_drawing(params), registration, line, is_error };
        let mut found = vec![];
        let result = field(message, "result").filter(|_| !is_error);
        let nodes = result.map_or(vec![], |result| members(result.get()));
        for (question, node) in questions(&method, params).into_iter().zip(nodes) {
            if let Question::Apply { state, name: move_name } = &question {
                let key = self.key_of(&name, state);
                found.extend(key.map(|key| (Question::ApplyByKey { key, name: move_name.clone() }, node)));
            }
            found.extend([(question, node), (Question::Node { state: compact(field(node, "state")) }, node)]);
        }
        found.push((Question::Request { method, params: params.get().into() }, message));
        for (question, json) in found {
            let answers = self.answers.entry((name.clone(), question)).or_default();
            // A search asks about one position many times, so a repeat of the last answer is not kept.
            if answers.last().is_none_or(|last| (last.line, last.has_drawing) != (line, answer.has_drawing) || is_error)
            {
                answers.push(Answer { json: json.get().into(), ..answer.clone() });
            }
        }
        Some(())
    }

    /// The `key` of a state's Node, with its player and moves, which must be alike too where two states share a node.
    pub fn key_of(&self, game: &str, state: &str) -> Option<String> {
        let answer = self.answers.get(&(game.into(), Question::Node { state: state.into() }))?.last()?;
        let node: &RawValue = serde_json::from_str(&answer.json).ok()?;
        field(node, "key").filter(|key| key.get() != "null")?;
        Some(["key", "player", "moves"].map(|name| compact(field(node, name))).concat())
    }
}

/// What a request asks, for each Node of its answer.
pub(super) fn questions(method: &str, params: &RawValue) -> Vec<Question> {
    let part = |object, name| compact(field(object, name));
    match method {
        "rules/start" => vec![Question::Start { rules: part(params, "rules"), position: part(params, "position") }],
        "rules/apply" => {
            let jobs = field(params, "jobs").into_iter().flat_map(|jobs| members(jobs.get()));
            jobs.map(|job| Question::Apply { state: part(job, "state"), name: part(job, "move") }).collect()
        }
        _ => vec![],
    }
}

pub(super) fn wants_drawing(params: &RawValue) -> bool {
    field(params, "drawing").is_none_or(|drawing| drawing.get() != "false")
}

/// JSON too deep to be a `Value` stays as it was written.
fn compact(json: Option<&RawValue>) -> String {
    json.map_or("null".into(), |json| value(json).map_or_else(|| json.get().into(), |value| value.to_string()))
}
