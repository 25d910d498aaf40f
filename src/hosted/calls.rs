//! A hosted game, and the requests that set up its positions and make its moves.

use super::host::{parse, request};
use super::node::WireNode;
use super::pace::Pace;
use super::terms::Terms;
use super::{CallError, Failure, Host, HostDescription, Node, Shown, Turn, hash, mix};
use crate::input::InputError;
use crate::model::Learned;
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// A request is sized so that it and its answer are about this long at most, far below the limit on messages.
pub(super) const MESSAGE_TARGET_BYTES: usize = 256 << 10;
const MAX_JOBS: usize = 64;

pub(crate) struct HostedGame {
    pub description: HostDescription,
    /// A hash of what identifies the code of its rules.
    pub edition: u64,
    /// Those that it was given, each for its own `rules`.
    pub models: Vec<Arc<Learned>>,
    /// Set once a user has been told that none of those suits a position.
    pub has_warned: AtomicBool,
    host: Arc<dyn Host>,
    /// What keeps its keys apart from those of other games.
    salt: u64,
    /// Only searches that depend on timing anyway use it.
    pub(super) pace: Mutex<Pace>,
    has_chance: AtomicBool,
    /// Set once its client hosts other games too. Requests then say which game they are for.
    shares_host: AtomicBool,
    /// Set once its client has registered other rules under its name.
    is_retired: AtomicBool,
    /// Unique in this process.
    pub(super) number: u64,
}

#[derive(serde::Deserialize)]
struct CheckResult {
    fault: Option<String>,
    moves: Option<Vec<String>>,
}

impl HostedGame {
    /// `registration` tells a client's game from others of its name.
    pub fn new(description: HostDescription, host: Arc<dyn Host>, registration: Option<u64>) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let salt = registration.map_or_else(|| hash(0, &description.name), |registration| mix(1, registration));
        let (pace, has_chance, shares_host, is_retired, models, has_warned) = Default::default();
        let number = COUNT.fetch_add(1, Relaxed);
        let edition = hash(0, &json!([description.fingerprint, description.version]).to_string());
        Self { description, edition, models, has_warned, host, salt, pace, has_chance, shares_host, is_retired, number }
    }

    /// Tells its editions apart by the files of its command too, unless the host does so itself.
    pub fn note_sources(&mut self, digest: &str) {
        if self.description.fingerprint.is_none() {
            self.edition = hash(self.edition, digest);
        }
    }

    /// Gives it a model, and says whether that was learned under these very rules.
    pub fn add_model(&mut self, model: Arc<Learned>) -> Result<bool, String> {
        model.check_game(&self.description.name)?;
        if self.models.iter().any(|other| other.identity.rules == model.identity.rules) {
            return Err("there is a model for the same game and rules already".into());
        }
        let is_current = model.identity.edition == self.edition;
        self.models.push(model);
        Ok(is_current)
    }

    /// Fails every later call, and those in progress.
    pub fn retire(&self) {
        self.is_retired.store(true, Relaxed);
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

    /// A host that refuses a start finds fault with the Setup.
    pub fn start_failure<E: From<Failure> + From<InputError>>(&self, error: CallError) -> E {
        match error {
            CallError::Refused { message, .. } => InputError::position("position", message).into(),
            error => self.failure(error).into(),
        }
    }

    pub fn start(&self, rules: &Value, position: &Value) -> Result<Shown, CallError> {
        let params = json!({"rules": rules, "position": position}).to_string();
        // A host's `key` need not cover the rules, so they go into the salt, which every later position inherits.
        let salt = hash(self.salt, &rules.to_string());
        self.call("rules/start", &params, None, |json| {
            let wire: WireNode = parse(json)?;
            self.read_shown(&wire, Terms::read(&wire, &self.description, salt)?)
        })
    }

    /// Makes a move that clients will see.
    pub fn play(&self, node: &Node, index: usize) -> Result<Shown, CallError> {
        self.call("rules/apply", &format!(r#"{{"jobs":[{}]}}"#, job((node, index))), None, |json| {
            self.read_shown(&counted(parse::<Vec<WireNode>>(json)?, 1, "jobs")?[0], node.terms)
        })
    }

    /// Makes moves for a search, in as few requests as suit their size.
    pub fn apply(
        &self,
        jobs: &[(&Node, usize)],
        wants_boards: bool,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<Node>, CallError> {
        let fields = |jobs: &[_]| format!(r#""jobs":[{}]"#, Vec::from_iter(jobs.iter().copied().map(job)).join(","));
        self.ask_for_nodes("rules/apply", jobs, fields, wants_boards, keep_going)
    }

    /// Gets a node for each job. `fields` writes the params for some of them.
    pub(super) fn ask_for_nodes<'a, T>(
        &self,
        method: &'static str,
        jobs: &[(&'a Node, T)],
        mut fields: impl FnMut(&[(&'a Node, T)]) -> String,
        wants_boards: bool,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<Node>, CallError> {
        let HostDescription { optional_drawing, optional_scores, .. } = self.description;
        let drawing = match (
            optional_drawing.filter(|_| !wants_boards),
            jobs.iter().any(|(node, _)| node.is_scored()),
            optional_scores,
        ) {
            (Some(true), false, _) => r#","drawing":false"#,
            (Some(true), true, Some(true)) => r#","drawing":false,"scores":true"#,
            _ => "",
        };
        let mut nodes = Vec::with_capacity(jobs.len());
        for jobs in jobs.chunks(jobs_per_call(jobs.iter().map(|job| job.0))) {
            let params = format!("{{{}{drawing}}}", fields(jobs));
            nodes.extend(self.call(method, &params, Some(keep_going), |json| {
                let wires = counted(parse::<Vec<WireNode>>(json)?, jobs.len(), "jobs")?;
                let read = |(wire, (parent, _)): (_, &(&Node, _))| {
                    Node::read(wire, &self.description, parent.terms, wants_boards)
                };
                wires.iter().zip(jobs).map(read).collect::<Result<Vec<_>, _>>()
            })?);
        }
        nodes.iter().for_each(|node| self.note(node));
        Ok(nodes)
    }

    /// Has the host compare a random game with one that it saves and loads after each move. Gives what differs, and the moves.
    pub fn self_check(
        &self,
        rules: &Value,
        seed: u64,
        limit: usize,
    ) -> Result<Option<(String, Vec<String>)>, CallError> {
        let params = json!({"rules": rules, "seed": seed >> 11, "limit": limit}).to_string();
        let CheckResult { fault, moves } = self.call("rules/check", &params, None, |json| parse(json))?;
        Ok(fault.map(|fault| (fault, moves.unwrap_or_default())))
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
        let still_in_force = || match self.is_retired.load(Relaxed) {
            true => Err(CallError::Broken("the game was registered again during this request".into())),
            false => Ok(()),
        };
        still_in_force()?;
        let answer = request(|call| self.host.call(call), method, named.as_deref().unwrap_or(params), keep_going, read);
        still_in_force().and(answer)
    }

    fn read_shown(&self, wire: &WireNode, terms: Terms) -> Result<Shown, String> {
        Shown::read(wire, &self.description, terms).inspect(|shown| self.note(&shown.node))
    }

    fn note(&self, node: &Node) {
        if node.turn == Turn::Chance {
            self.has_chance.store(true, Relaxed);
        }
    }
}

/// How many moves from such positions go into one request.
pub(super) fn jobs_per_call<'a>(parents: impl Iterator<Item = &'a Node>) -> usize {
    (MESSAGE_TARGET_BYTES / parents.map(Node::wire_bytes).max().unwrap_or(1)).clamp(1, MAX_JOBS)
}

fn job((node, index): (&Node, usize)) -> String {
    format!(r#"{{"state":{},"move":{}}}"#, node.state, Value::from(node.name(index)))
}

/// Checks that a list has an entry for each of `count` things.
pub(super) fn counted<T>(list: Vec<T>, count: usize, things: &str) -> Result<Vec<T>, String> {
    if list.len() == count { Ok(list) } else { Err(format!("it has {} entries for {count} {things}", list.len())) }
}
