//! Kept results: a bounded set in memory, and behind it, if asked for, a SQLite file.

mod disk;
mod file;
mod kept;
mod memory;

pub(crate) use file::StoreError;

use super::position::Position;
use crate::search::{Analysis, FULL_SKILL, Job, Pace, Request};
use disk::Disk;
use kept::Kept;
use memory::Memory;
use serde_json::json;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

const MEMORY_BYTES: usize = 8 << 20;

/// A position's public form: a Setup and the analysed player, as JSON with sorted keys.
type Key = Arc<str>;

pub(crate) struct Store {
    memory: Memory,
    disk: Option<Disk>,
}

impl Store {
    pub fn in_memory() -> Self {
        Self { memory: Memory::new(MEMORY_BYTES), disk: None }
    }

    /// Opens or creates the file. If the disk has no room for that, results are kept in memory alone.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        Ok(Self { disk: Disk::open(path)?, ..Self::in_memory() })
    }

    /// As [`Position::analyse`], but a kept result is the first report, and the answer if it meets the request.
    /// Otherwise it stands in for the search until that has caught up.
    pub fn analyse(&self, game: &str, position: &dyn Position, request: &Request, mut job: Job) -> Analysis {
        let started = Instant::now();
        let Some(key) = key(game, position, request) else { return position.analyse(request, job) };
        let kept = self.find(&key, position, request);
        if let Some(kept) = &kept {
            (job.on_info)(&kept.recalled(request, None));
            if let Some(reason) = kept.meets(job.limits.depth) {
                return kept.recalled(request, Some(reason));
            }
        }
        if job.pace != Pace::Deterministic {
            job.limits.time = job.limits.time.map(|time| time.saturating_sub(started.elapsed()));
        }
        let stand_in = |live: &Analysis| kept.as_ref()?.in_place_of(request, live);
        let on_info = |progress: &Analysis| {
            (job.on_info)(stand_in(progress).as_ref().unwrap_or(progress));
            // Progress goes to the file too, so that a long search survives being killed.
            if self.disk.is_some() {
                self.keep(&key, request, progress);
            }
        };
        let analysis = position.analyse(request, Job { on_info: &on_info, ..job });
        self.keep(&key, request, &analysis);
        stand_in(&analysis).unwrap_or(analysis)
    }

    /// Forgets what is held in memory. The file keeps its results.
    pub fn clear(&self) {
        self.memory.clear();
    }

    /// Waits, for a few seconds at most, until every result so far is in the file, and closes it.
    pub fn close(&self) {
        self.disk.iter().for_each(Disk::close);
    }

    fn find(&self, key: &Key, position: &dyn Position, request: &Request) -> Option<Arc<Kept>> {
        // Anyone can edit the file, and an answer's move must be legal all the same.
        let legal = |kept: &Arc<Kept>| {
            let search_moves = kept.analysis.best_move.iter().cloned().collect();
            kept.analysis.best_move.is_some() && position.check(&Request { search_moves, ..request.clone() }).is_ok()
        };
        // Another daemon may have written something better, so the file is asked even after a hit in memory.
        let from_disk = self.disk.iter().flat_map(|disk| disk.read(key)).filter(legal);
        from_disk.chain(self.memory.get(key)).filter(|kept| kept.suits(request)).max_by_key(|kept| kept.rank())
    }

    fn keep(&self, key: &Key, request: &Request, analysis: &Analysis) {
        let Some(kept) = Kept::new(request, analysis).map(Arc::new) else { return };
        if let (true, Some(disk)) = (self.memory.offer(key, &kept), &self.disk) {
            disk.write(key.clone(), kept);
        }
    }
}

/// None if the result would not be the position's value.
fn key(game: &str, position: &dyn Position, request: &Request) -> Option<Key> {
    let unrestricted = request.search_moves.is_empty() && request.skill == FULL_SKILL && request.game_params.is_empty();
    if !unrestricted || position.depends_on_history() {
        return None;
    }
    let shown = position.describe();
    let first_to_move = *shown.to_move.first()?;
    let player = request.player.unwrap_or(first_to_move);
    let mut key = json!({"game": game, "rules": shown.rules, "position": shown.position, "player": player});
    key.sort_all_objects();
    Some(key.to_string().into())
}
