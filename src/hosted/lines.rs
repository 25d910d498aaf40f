//! The positions that clients' games have passed through. A GUI or a referee sends the whole game with every move, and
//! the host is asked only for what is new.

use super::{CallError, HostedGame, Shown, hash, mix};
use crate::search::{Pool, Pooled};
use serde_json::Value;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

const CAPACITY_BYTES: usize = 8 << 20;

/// By the key of the line that leads to each. Positions are loaded apart from any engine, so the process has one pool.
static REACHED: LazyLock<Arc<Pool<Reached>>> = LazyLock::new(|| Pool::with_capacity(CAPACITY_BYTES));

struct Reached {
    shown: Arc<Shown>,
    was_used: AtomicBool,
}

impl Pooled for Reached {
    fn bytes(&self) -> usize {
        self.shown.bytes()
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
}

impl Line {
    pub fn start(game: &HostedGame, rules: &Value, position: &Value) -> Result<Self, CallError> {
        let start = game.start(rules, position)?;
        Ok(Self { key: mix(start.node.state_key, game.number), end: start.into() })
    }

    fn known(key: u64) -> Option<Self> {
        let reached = REACHED.get(key)?;
        reached.was_used.store(true, Relaxed);
        Some(Self { key, end: reached.shown.clone() })
    }

    /// The line with one more move.
    pub fn after(&self, game: &HostedGame, index: usize) -> Result<Self, CallError> {
        let key = hash(self.key, self.end.node.name(index));
        if let Some(known) = Self::known(key) {
            return Ok(known);
        }
        let end = Arc::new(game.play(&self.end.node, index)?);
        REACHED.insert(key, Arc::new(Reached { shown: end.clone(), was_used: true.into() }));
        REACHED.make_room(end.bytes());
        Ok(Self { key, end })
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
