//! The results held in memory. When they outgrow their budget, the oldest positions go.

use super::Key;
use super::entry::Entry;
use dashmap::DashMap;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;

pub(super) struct Cache {
    results: DashMap<Key, Vec<Arc<Entry>>>,
    /// Held for every change, so that it agrees with `results`. Reading does not take it.
    usage: Mutex<Usage>,
    budget: usize,
}

#[derive(Default)]
struct Usage {
    oldest_first: VecDeque<Key>,
    bytes: usize,
}

impl Cache {
    pub fn new(budget: usize) -> Self {
        Self { results: DashMap::new(), usage: Mutex::default(), budget }
    }

    pub fn get(&self, key: &Key) -> Vec<Arc<Entry>> {
        self.results.get(key).map(|results| results.clone()).unwrap_or_default()
    }

    /// Keeps the result and returns true, unless one of its kind is at least as good.
    pub fn offer(&self, key: &Key, kept: &Arc<Entry>) -> bool {
        let mut usage = self.usage.lock();
        let mut results = self.results.entry(key.clone()).or_insert_with(|| {
            usage.oldest_first.push_back(key.clone());
            usage.bytes += key.len();
            Vec::new()
        });
        match results.iter_mut().find(|old| old.kind == kept.kind) {
            Some(old) if old.rank() >= kept.rank() => return false,
            Some(old) => usage.bytes -= std::mem::replace(old, kept.clone()).bytes(),
            None => results.push(kept.clone()),
        }
        drop(results);
        usage.bytes += kept.bytes();
        while usage.bytes > self.budget {
            let Some((key, gone)) = usage.oldest_first.pop_front().and_then(|key| self.results.remove(&key)) else {
                break;
            };
            usage.bytes -= key.len() + gone.iter().map(|kept| kept.bytes()).sum::<usize>();
        }
        true
    }

    pub fn clear(&self) {
        let mut usage = self.usage.lock();
        self.results.clear();
        *usage = Usage::default();
    }
}

#[cfg(test)]
mod tests {
    use super::super::entry::tests::result;
    use super::*;
    use crate::search::Reason;

    #[test]
    fn a_shallower_result_never_replaces_a_deeper_or_proven_one() {
        let (memory, key) = (Cache::new(1 << 20), Key::from("position"));
        let offer = |depth, reason| memory.offer(&key, &Arc::new(result("minimax", depth, reason)));
        assert!(offer(6, Reason::Depth) && !offer(5, Reason::Depth) && offer(7, Reason::Time));
        assert!(offer(3, Reason::Solved) && !offer(30, Reason::Depth));
        assert_eq!(memory.get(&key), [Arc::new(result("minimax", 3, Reason::Solved))]);
    }

    #[test]
    fn the_oldest_positions_make_room() {
        let (memory, kept) = (Cache::new(10_000), Arc::new(result("minimax", 1, Reason::Depth)));
        (0..1000).for_each(|number| assert!(memory.offer(&number.to_string().into(), &kept)));
        assert!(memory.results.len() <= 10_000 / kept.bytes());
        assert_eq!([memory.get(&"0".into()).len(), memory.get(&"999".into()).len()], [0, 1]);
    }
}
