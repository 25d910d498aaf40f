//! Kept results: a bounded cache that all sessions share, behind it the store if one is asked for, and each session's
//! own latest results.

mod cache;
mod entry;
#[cfg(not(feature = "sqlite"))]
mod no_store;
mod row;
mod session;
#[cfg(feature = "sqlite")]
mod store;

pub(super) use session::{SessionResult, SessionResults};

use super::Error;
use super::any_position::AnyPosition;
use super::rules_id::RulesId;
use crate::search::{Analysis, Context, Report, Request};
use cache::Cache;
use entry::Entry;
#[cfg(not(feature = "sqlite"))]
use no_store::Store;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;
#[cfg(feature = "sqlite")]
use store::Store;

const CACHE_BYTES: usize = 8 << 20;

/// What [`RulesId::key`] gives.
type Key = Arc<str>;

pub(crate) struct Results {
    cache: Cache,
    store: Option<Store>,
}

impl Results {
    /// Opens or creates the store, if there is a path. If the disk has no room for it, results stay in memory alone.
    pub(super) fn open(path: Option<&Path>) -> Result<Self, Error> {
        let store = path.map(Store::open).transpose().map_err(|error| Error::Start(error.to_string()))?;
        Ok(Self { cache: Cache::new(CACHE_BYTES), store: store.flatten() })
    }

    /// As [`AnyPosition::analyse`], but a kept result is the first report, and the answer if it meets the request.
    /// Otherwise it stands in for the search until that has caught up.
    pub(super) fn analyse(
        &self,
        game: &RulesId,
        position: &dyn AnyPosition,
        request: &Request,
        context: Context,
    ) -> Result<Analysis, Error> {
        let started = Instant::now();
        let Some(key) = key(game, position, request) else { return position.analyse(request, context) };
        // Results stay out of the file if a later game of the same name might have other rules.
        let store = self.store.as_ref().filter(|_| game.is_lasting());
        let kept = self.find(&key, store, position, request);
        if let Some(kept) = &kept {
            (context.on_report)(&kept.as_answer(request, None), Report::Info);
            if let Some(reason) =
                kept.meets(request.limits.depth.filter(|_| !kept.is_outclassed(request, position.has_network())))
            {
                return Ok(kept.as_answer(request, Some(reason)));
            }
        }
        let mut remaining = request.clone();
        if !context.deterministic {
            remaining.limits.time = request.limits.time.map(|time| time.saturating_sub(started.elapsed()));
        }
        let better_kept = |live: &Analysis| kept.as_ref()?.in_place_of(request, live);
        let on_report = |progress: &Analysis, report| {
            (context.on_report)(better_kept(progress).as_ref().unwrap_or(progress), report);
            // Progress goes to the file too, so that a long search survives being killed.
            if store.is_some() && report == Report::Info {
                self.keep(&key, store, request, progress);
            }
        };
        let analysis = position.analyse(&remaining, Context { on_report: &on_report, ..context })?;
        self.keep(&key, store, request, &analysis);
        Ok(better_kept(&analysis).unwrap_or(analysis))
    }

    /// Forgets what is held in memory. The file keeps its results.
    pub fn clear(&self) {
        self.cache.clear();
    }

    /// Waits, for a few seconds at most, until every result so far is in the file, and closes it.
    pub fn close(&self) {
        self.store.iter().for_each(Store::close);
    }

    fn find(
        &self,
        key: &Key,
        store: Option<&Store>,
        position: &dyn AnyPosition,
        request: &Request,
    ) -> Option<Arc<Entry>> {
        // Anyone can edit the file, and an answer's move must be legal all the same.
        let legal = |kept: &Arc<Entry>| {
            let best_move = kept.analysis.best_move();
            best_move.is_some() && position.check(&request.clone().search_moves(best_move)).is_ok()
        };
        // Another daemon may have written something better, so the file is asked even after a hit in memory.
        let stored = store.into_iter().flat_map(|store| store.read(key)).filter(|kept| kept.is_sound() && legal(kept));
        stored.chain(self.cache.get(key)).filter(|kept| kept.suits(request)).max_by_key(|kept| {
            let (proof, depth, nodes) = kept.rank();
            (proof, !kept.is_outclassed(request, position.has_network()), depth, nodes)
        })
    }

    fn keep(&self, key: &Key, store: Option<&Store>, request: &Request, analysis: &Analysis) {
        let Some(kept) = Entry::new(request, analysis).map(Arc::new) else { return };
        if let (true, Some(store)) = (self.cache.offer(key, &kept), store) {
            store.write(key.clone(), kept);
        }
    }
}

/// None if the result would not be the position's value.
fn key(game: &RulesId, position: &dyn AnyPosition, request: &Request) -> Option<Key> {
    let unrestricted = request.search_moves.is_empty() && !request.is_handicapped() && request.game_params.is_empty();
    if !unrestricted || position.depends_on_history() {
        return None;
    }
    let first_to_move = *position.to_move().first()?;
    Some(game.key(position, request.player.unwrap_or(first_to_move)).into())
}
