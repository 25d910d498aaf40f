//! A hosted game, and the requests that set up its positions and make its moves.

use super::host::parse;
use super::node::WireNode;
use super::pace::Pace;
use super::rave_gauge::RaveGauge;
use super::{Call, CallError, Failure, Host, HostDescription, Node, Shown, Turn, hash, mix};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A request is sized so that it and its answer are about this long at most, far below the limit on messages.
pub(super) const MESSAGE_TARGET_BYTES: usize = 256 << 10;
const MAX_JOBS: usize = 64;

/// Who supplies a game's rules. Results are shared only among games of the same name and origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Command,
    /// The client of a daemon that has no other.
    OnlyClient {
        registration: u64,
    },
    Client {
        registration: u64,
    },
}

pub(crate) struct HostedGame {
    pub description: HostDescription,
    host: Arc<dyn Host>,
    /// What tells its results from those of other games of the name.
    pub identity: Value,
    /// Whether that holds across restarts.
    pub is_lasting: bool,
    salt: u64,
    /// What searches have found out about the game, for later ones.
    pub(super) pace: Mutex<Pace>,
    pub(super) rave: Arc<Mutex<RaveGauge>>,
    has_chance: AtomicBool,
    /// Set once its client hosts other games too. Requests then say which game they are for.
    shares_host: AtomicBool,
}

impl HostedGame {
    pub fn new(description: HostDescription, host: Arc<dyn Host>, origin: Origin) -> Self {
        let (identity, is_lasting) = match (origin, &description.version) {
            (Origin::Command, version) => (json!({"command": version}), !version.is_null()),
            (Origin::OnlyClient { .. }, version) if !version.is_null() => (json!({"client": version}), true),
            (Origin::OnlyClient { registration } | Origin::Client { registration }, _) => (json!(registration), false),
        };
        let salt = match origin {
            Origin::Command => hash(0, &description.name),
            Origin::OnlyClient { registration } | Origin::Client { registration } => mix(1, registration),
        };
        let (pace, rave) = Default::default();
        Self {
            description,
            host,
            identity,
            is_lasting,
            salt,
            pace,
            rave,
            has_chance: false.into(),
            shares_host: false.into(),
        }
    }

    /// Asks a host what its game is.
    pub fn describe(host: &dyn Host) -> Result<HostDescription, CallError> {
        call(host, "rules/describe", "{}", None, |json| {
            let description: HostDescription = parse(json)?;
            description.check().map(|()| description).map_err(|error| error.to_string())
        })
    }

    pub fn players(&self) -> usize {
        self.description.players
    }

    /// Whether any position so far has had a chance event.
    pub fn has_chance(&self) -> bool {
        self.has_chance.load(Relaxed)
    }

    pub fn share_host(&self) {
        self.shares_host.store(true, Relaxed);
    }

    pub fn failure(&self, error: CallError) -> Failure {
        Failure { game: self.description.name.clone(), cause: error.to_string() }
    }

    pub fn start(&self, rules: &Value, position: &Value) -> Result<Shown, CallError> {
        let params = json!({"rules": rules, "position": position}).to_string();
        self.call("rules/start", &params, None, |json| self.read_shown(&parse(json)?))
    }

    /// Makes a move that clients will see.
    pub fn play(&self, node: &Node, index: usize) -> Result<Shown, CallError> {
        self.call("rules/apply", &format!(r#"{{"jobs":[{}]}}"#, job((node, index))), None, |json| {
            self.read_shown(&counted(parse::<Vec<WireNode>>(json)?, 1, "jobs")?[0])
        })
    }

    /// Makes moves for a search, in as few requests as suit their size.
    pub fn apply(&self, jobs: &[(&Node, usize)], keep_going: &mut dyn FnMut() -> bool) -> Result<Vec<Node>, CallError> {
        let largest = jobs.iter().map(|(node, _)| node.wire_bytes()).max().unwrap_or(1);
        let drawing = if self.description.optional_drawing == Some(true) { r#","drawing":false"# } else { "" };
        let mut nodes = Vec::with_capacity(jobs.len());
        for jobs in jobs.chunks((MESSAGE_TARGET_BYTES / largest).clamp(1, MAX_JOBS)) {
            let list: Vec<_> = jobs.iter().copied().map(job).collect();
            let params = format!(r#"{{"jobs":[{}]{drawing}}}"#, list.join(","));
            nodes.extend(self.call("rules/apply", &params, Some(keep_going), |json| {
                let read = |wire| Node::read(wire, self.players(), self.salt).inspect(|node| self.note(node));
                counted(parse::<Vec<WireNode>>(json)?, jobs.len(), "jobs")?
                    .iter()
                    .map(read)
                    .collect::<Result<Vec<_>, _>>()
            })?);
        }
        Ok(nodes)
    }

    pub(super) fn call<T>(
        &self,
        method: &'static str,
        params: &str,
        keep_going: Option<&mut dyn FnMut() -> bool>,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T, CallError> {
        let name = || Value::from(&*self.description.name);
        let named = self.shares_host.load(Relaxed).then(|| format!(r#"{{"game":{},{}"#, name(), &params[1..]));
        call(&*self.host, method, named.as_deref().unwrap_or(params), keep_going, read)
    }

    fn read_shown(&self, wire: &WireNode) -> Result<Shown, String> {
        Shown::read(wire, self.players(), self.salt).inspect(|shown| self.note(&shown.node))
    }

    fn note(&self, node: &Node) {
        if node.turn == Turn::Chance {
            self.has_chance.store(true, Relaxed);
        }
    }
}

/// A search passes `keep_going`. Other callers wait as long as the host may take.
fn call<T>(
    host: &dyn Host,
    method: &'static str,
    params: &str,
    mut keep_going: Option<&mut dyn FnMut() -> bool>,
    read: impl Fn(&str) -> Result<T, String>,
) -> Result<T, CallError> {
    let mut answer = None;
    host.call(Call {
        method,
        params,
        is_for_search: keep_going.is_some(),
        read: &mut |json| read(json).map(|read| answer = Some(read)),
        keep_going: &mut || keep_going.as_mut().is_none_or(|keep_going| keep_going()),
    })?;
    Ok(answer.expect("a call that succeeds has read its result"))
}

fn job((node, index): (&Node, usize)) -> String {
    format!(r#"{{"state":{},"move":{}}}"#, node.state, Value::from(node.name(index)))
}

/// Checks that a list has an entry for each of `count` things.
pub(super) fn counted<T>(list: Vec<T>, count: usize, things: &str) -> Result<Vec<T>, String> {
    if list.len() == count { Ok(list) } else { Err(format!("it has {} entries for {count} {things}", list.len())) }
}
