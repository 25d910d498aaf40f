//! The positions that clients' games have passed through. A GUI or a referee sends the whole game with every move, and
//! the host is asked only for what is new.

use super::{CallError, HostedGame, Node, Shown, hash, mix};
use crate::search::{Pool, Pooled};
use serde_json::Value;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

const CAPACITY_BYTES: usize = 8 << 20;
/// A search looks back over at most this many moves that its player may not have seen.
const PAST_MOVES: usize = 3;

/// By the key of the line that leads to each. Positions are loaded apart from any engine, so the process has one pool.
static REACHED: LazyLock<Arc<Pool<Reached>>> = LazyLock::new(|| Pool::with_capacity(CAPACITY_BYTES));

struct Reached {
    line: Line,
    was_used: AtomicBool,
}

impl Pooled for Reached {
    fn bytes(&self) -> usize {
        self.line.bytes()
    }

    fn spare(&self) -> bool {
        self.was_used.swap(false, Relaxed)
    }
}

/// A start and the moves from it.
#[derive(Clone)]
pub(crate) struct Line {
    key: u64,
    pub end: Arc<Shown>,
    /// As [`Subject::past`](super::Subject::past).
    pub past: Vec<Arc<Node>>,
}

impl Line {
    pub fn start(game: &HostedGame, rules: &Value, position: &Value) -> Result<Self, CallError> {
        let start = game.start(rules, position)?;
        Ok(Self { key: mix(start.node.state_key, game.number), end: start.into(), past: vec![] })
    }

    pub fn bytes(&self) -> usize {
        self.end.bytes() + self.past.iter().map(|node| node.bytes()).sum::<usize>()
    }

    /// The `past` of the position after `node`, from its own.
    pub fn past_after(game: &HostedGame, node: &Arc<Node>, past: &[Arc<Node>]) -> Vec<Arc<Node>> {
        let count = if game.description.has_views() { PAST_MOVES } else { 0 };
        [node].into_iter().chain(past).take(count).cloned().collect()
    }

    fn known(key: u64) -> Option<Self> {
        let reached = REACHED.get(key)?;
        reached.was_used.store(true, Relaxed);
        Some(reached.line.clone())
    }

    /// The line with one more move.
    pub fn after(&self, game: &HostedGame, index: usize) -> Result<Self, CallError> {
        let key = hash(self.key, self.end.node.name(index));
        if let Some(known) = Self::known(key) {
            return Ok(known);
        }
        let end = Arc::new(game.play(&self.end.node, index)?);
        let line = Self { key, end, past: Self::past_after(game, &self.end.node, &self.past) };
        REACHED.insert(key, Arc::new(Reached { line: line.clone(), was_used: true.into() }));
        REACHED.make_room(line.bytes());
        Ok(line)
    }

    /// The line with as many of `moves` as have been played from here before, and how many that is.
    pub fn furthest(&self, moves: &[&str]) -> Option<(usize, Self)> {
        let next = |key: &mut u64, name: &&str| {
            *key = hash(*key, name);
            Some(*key)
        };
        let keys: Vec<_> = moves.iter().scan(self.key, next).collect();
        keys.into_iter().enumerate().rev().find_map(|(index, key)| Some((index + 1, Self::known(key)?)))
    }
}
