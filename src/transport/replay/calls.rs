//! Which answer in a transcript belongs to which request.

use super::{Exchange, Message};
use crate::protocol::envelope::{Id, Request};
use crate::protocol::error::INVALID_REQUEST;
use crate::protocol::is_async;
use crate::transport::raw_json::{field, members, span, value};
use serde_json::Value;
use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;

/// A request that has an id, and its answer if it got one.
pub(crate) struct Call<'a> {
    pub exchange: usize,
    pub sent: &'a Message,
    /// Its part of `sent`, which may be a batch.
    pub span: Range<usize>,
    pub id: Id,
    pub method: String,
    pub params: Value,
    /// Null if there was none.
    pub answer: Value,
    /// The exchange in which the answer came.
    pub answered_in: Option<usize>,
    /// Where the daemon wrote its id, as a line and a span: in notifications, and last in the answer.
    pub mentions: Vec<(usize, Range<usize>)>,
}

impl Call<'_> {
    pub fn may_answer_late(&self) -> bool {
        is_async(&self.method)
    }

    pub fn is_infinite(&self) -> bool {
        self.params["infinite"] == true
    }

    pub fn was_stopped(&self) -> bool {
        self.result()["reason"] == "stopped" || self.result()["stopped"] == true
    }

    pub fn result(&self) -> &Value {
        &self.answer["result"]
    }

    pub fn error_code(&self) -> Option<i32> {
        self.answer["error"]["code"].as_i64()?.try_into().ok()
    }

    pub fn answer_line(&self) -> Option<usize> {
        self.answered_in.and(self.mentions.last()).map(|(line, _)| *line)
    }
}

/// The calls in the order sent, and for each exchange the answers that belong to no call.
pub(crate) fn pair_up<'a>(exchanges: &[Exchange<'a>]) -> (Vec<Call<'a>>, Vec<Vec<Value>>) {
    let (mut calls, mut unmatched) = (Vec::<Call>::new(), vec![vec![]; exchanges.len()]);
    let mut unanswered = HashMap::<_, VecDeque<usize>>::new();
    for (index, exchange) in exchanges.iter().enumerate() {
        let sent = exchange.sent;
        for member in members(&sent.json) {
            let (id, method, params) = match Request::read(member) {
                Ok(Request { id: None, .. }) => continue,
                Ok(Request { id: Some(id), method, params }) => (id, method, params.and_then(value)),
                Err((id, _)) => (id, String::new(), None),
            };
            unanswered.entry((sent.session.number, id.name())).or_default().push_back(calls.len());
            calls.push(Call {
                exchange: index,
                sent,
                span: span(&sent.json, member),
                id,
                method,
                params: params.unwrap_or_default(),
                answer: Value::Null,
                answered_in: None,
                mentions: vec![],
            });
        }
        for (reply, member) in
            exchange.replies().flat_map(|reply| members(&reply.json).into_iter().map(move |member| (reply, member)))
        {
            let Some(written) = field(member, "id").or_else(|| field(field(member, "params")?, "id")) else { continue };
            let (Ok(id), Some(message)) = (Id::try_from(written.to_owned()), value(member)) else { continue };
            let waiting = unanswered.entry((sent.session.number, id.name())).or_default();
            let mention = (reply.line, span(&reply.json, written));
            if message.get("method").is_some() {
                waiting.front().into_iter().for_each(|&call| calls[call].mentions.push(mention.clone()));
                continue;
            }
            // Of two requests with one id, it is the later that is refused.
            let is_refusal = message["error"]["code"] == INVALID_REQUEST;
            match if is_refusal { waiting.pop_back() } else { waiting.pop_front() } {
                Some(call) => {
                    (calls[call].answer, calls[call].answered_in) = (message, Some(index));
                    calls[call].mentions.push(mention);
                }
                None => unmatched[index].push(message),
            }
        }
    }
    (calls, unmatched)
}

/// Each call of a recording, with the same call in a replay of it.
pub(super) fn side_by_side<'a>(recorded: &[Exchange<'a>], replayed: &[Exchange<'a>]) -> Vec<(Call<'a>, Call<'a>)> {
    pair_up(recorded).0.into_iter().zip(pair_up(replayed).0).collect()
}

/// The exchanges with a bounded search that its client stopped or left. Replayed in full, it might never end.
pub(super) fn cut_short(exchanges: &[Exchange]) -> HashSet<usize> {
    let (mut cut, mut disconnected) = (HashSet::new(), HashSet::new());
    for call in pair_up(exchanges).0.iter().filter(|call| call.may_answer_late()) {
        let (session, is_unanswered) = (call.sent.session.number, call.answered_in.is_none());
        if is_unanswered && !call.mentions.is_empty() {
            disconnected.insert(session);
        }
        if !call.is_infinite() && (call.was_stopped() || (is_unanswered && disconnected.contains(&session))) {
            cut.insert(call.exchange);
        }
    }
    cut
}
