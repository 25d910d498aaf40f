//! Reading a transcript, and running its requests again.

pub(super) mod calls;
mod diff;
mod doubts;
mod file;
mod refusals;
mod rules_answers;
mod stable;
mod stand_in_host;

pub(crate) use diff::diff;
pub(crate) use doubts::Doubt;
pub(crate) use file::{Exchange, Kind, Message, Transcript};

use super::Daemon;
use super::framing::Frame;
use super::pump::{Link, Pump};
use super::replies::Sink;
use crate::Registry;
use crate::engine::Shared;
use crate::hosted::Host;
use serde_json::Value;
use stand_in_host::{Progress, StandInHost};
use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};

/// Stands for a session's client.
struct Listener {
    log: mpsc::Sender<(Kind, String)>,
    host: Arc<StandInHost>,
    is_only_client: bool,
}

impl Sink for Listener {
    fn send(&self, message: String) {
        let _ = self.log.send((Kind::Reply, message));
    }

    fn is_only_client(&self) -> bool {
        self.is_only_client
    }

    fn stand_in_host(&self) -> Option<Arc<dyn Host>> {
        Some(self.host.clone())
    }
}

/// A call whose answers have changed.
pub(crate) struct Difference<'a> {
    pub sent: &'a Message,
    pub expected: Vec<Value>,
    pub actual: Vec<Value>,
}

impl Transcript {
    /// The same requests, with the answers that a deterministic daemon gives now.
    pub fn replay(&self, registry: &Registry) -> Result<Self, crate::Error> {
        let (daemon, exchanges) =
            (Daemon::new(Shared::new(registry.clone(), self.settings.config())?), self.exchanges());
        let last: HashMap<_, _> =
            exchanges.iter().map(|Exchange { sent, .. }| (sent.session.number, sent.line)).collect();
        let (mut messages, mut sessions, (log, logged)) = (vec![], HashMap::new(), mpsc::channel());
        let (cut_short, progress) = (calls::cut_short(&exchanges), Arc::<Progress>::default());
        for (index, Exchange { sent, .. }) in exchanges.iter().enumerate() {
            let Message { line, session, .. } = **sent;
            progress.line.store(line, Relaxed);
            let connect = |link: Link| {
                let answers = self.hosts.get(&session.number).cloned().unwrap_or_default();
                let host = Arc::new(StandInHost::new(answers, progress.clone(), log.clone()));
                Pump::new(&daemon, link, Arc::new(Listener { log: log.clone(), host, is_only_client: last.len() == 1 }))
            };
            let pump = sessions.entry(session.number).or_insert_with(|| connect(session.link));
            let frame = Frame::Message { bytes: sent.json.clone().into_bytes(), line: 1 };
            if cut_short.contains(&index) {
                pump.receive_cut_short(frame)
            } else {
                pump.receive(frame)
            }
            if last[&session.number] == line {
                pump.finish();
                sessions.remove(&session.number);
            }
            messages.push((*sent).clone());
            messages.extend(logged.try_iter().map(|(kind, json)| Message { line, session, kind, json }));
        }
        let (settings, kept, first_guess) =
            (self.settings.clone(), self.kept.clone(), progress.first_guess.get().copied());
        Ok(Self { settings, messages, kept, first_guess, ..Self::default() })
    }

    /// Where `replayed` differs. With `ignore_search`, only in what no search, machine or addition can change.
    /// A call whose answer was lost with a torn line is not compared.
    pub fn differences(&self, replayed: &Self, ignore_search: bool) -> Vec<Difference<'_>> {
        let sides = [self, replayed].map(Self::exchanges);
        let [expected, actual] = match ignore_search {
            true => stable::views(&sides[0], &sides[1]),
            false => sides.each_ref().map(|side| side.iter().map(answers).collect()),
        };
        let calls = self.messages.iter().filter(|message| message.kind == Kind::Call);
        let paired = if self.torn_line.is_some() { calls::pair_up(&sides[0]).0 } else { vec![] };
        let torn: HashSet<_> =
            paired.iter().filter(|call| call.answered_in.is_none()).map(|call| call.sent.line).collect();
        let all =
            calls.zip(expected).zip(actual).map(|((sent, expected), actual)| Difference { sent, expected, actual });
        all.filter(|difference| difference.expected != difference.actual && !torn.contains(&difference.sent.line))
            .collect()
    }
}

fn answers(exchange: &Exchange) -> Vec<Value> {
    let read = |json: &str| serde_json::from_str(json).unwrap_or_else(|_| json.into());
    exchange.replies().map(|reply| read(&reply.json)).collect()
}
