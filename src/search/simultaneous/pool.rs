//! The best plans so far, ranked on the playouts that all of them have had.

use super::{Method, params};
use crate::games::{Planning, Rng};
use std::collections::HashSet;
use std::sync::Arc;

/// A plan and its playouts. Playout number n is comparable between plans: the rivals have the same luck in it.
pub(crate) struct Tested<P: Planning> {
    pub plan: P::Plan,
    pub values: Vec<f32>,
    pub endings: Vec<P::Ending>,
}

impl<P: Planning> Tested<P> {
    pub(super) fn new(plan: P::Plan, playouts: impl IntoIterator<Item = (f32, P::Ending)>) -> Self {
        let (values, endings) = playouts.into_iter().unzip();
        Self { plan, values, endings }
    }
}

struct Entry<P: Planning> {
    tested: Arc<Tested<P>>,
    key: u64,
    /// Whether a thread is giving it more playouts.
    is_lent: bool,
    value: f32,
}

/// What a thread is to do next.
pub(super) enum Work<P: Planning> {
    /// Bring a plan up to so many playouts.
    Resample(Arc<Tested<P>>, usize),
    /// Vary `parent`, and see whether the result is a match for `bar`.
    Challenge { parent: Arc<Tested<P>>, bar: Arc<Tested<P>> },
}

pub(super) struct Pool<P: Planning> {
    method: Method,
    lines: usize,
    /// Best first, and never empty.
    entries: Vec<Entry<P>>,
    /// The plan that the player was following. It always stays, so that a few unlucky playouts cannot end it.
    incumbent: u64,
    /// The playouts that each entry is to have.
    samples: usize,
    seen: HashSet<u64>,
}

impl<P: Planning> Pool<P> {
    pub fn new(planning: &P, method: Method, lines: usize, openings: Vec<P::Plan>) -> Self {
        let mut seen = HashSet::new();
        let entry = |plan| {
            let key = planning.key(&plan);
            seen.insert(key).then(|| Entry { tested: Arc::new(Tested::new(plan, [])), key, is_lent: false, value: 0.0 })
        };
        let entries: Vec<_> = openings.into_iter().filter_map(entry).collect();
        Self { method, lines, incumbent: entries[0].key, entries, samples: params::FIRST_SAMPLES, seen }
    }

    /// `playouts` counts those of the whole search.
    pub fn next_work(&mut self, planning: &P, playouts: usize, rng: &mut Rng) -> Work<P> {
        let more = self.samples + self.samples / 2;
        if more <= params::MOST_SAMPLES && (more * more) as f32 <= params::SAMPLE_GROWTH * playouts as f32 {
            self.samples = more;
        }
        let lags = |entry: &&mut Entry<P>| !entry.is_lent && entry.tested.values.len() < self.samples;
        if let Some(entry) = self.entries.iter_mut().find(lags) {
            entry.is_lent = true;
            return Work::Resample(entry.tested.clone(), self.samples);
        }
        let parent = if rng.fraction() < params::BEST_PARENT_SHARE { 0 } else { rng.below(self.entries.len()) };
        let bar = self.leaders(planning).pop().unwrap_or(0);
        Work::Challenge { parent: self.entries[parent].tested.clone(), bar: self.entries[bar].tested.clone() }
    }

    /// Whether a plan has not been tried before.
    pub fn is_new(&mut self, key: u64) -> bool {
        if self.seen.len() >= params::MOST_SEEN {
            self.seen = self.entries.iter().map(|entry| entry.key).collect();
        }
        self.seen.insert(key)
    }

    /// Adds a plan, or gives back one that was lent.
    pub fn admit(&mut self, planning: &P, tested: Tested<P>) {
        let entry = Entry { key: planning.key(&tested.plan), tested: Arc::new(tested), is_lent: false, value: 0.0 };
        match self.entries.iter_mut().find(|other| other.key == entry.key) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
        let common = self.entries.iter().map(|entry| entry.tested.values.len()).min().unwrap_or(0);
        if common == 0 {
            return;
        }
        for entry in &mut self.entries {
            entry.value = self.method.value(&entry.tested.values[..common]);
        }
        // The sort is stable, so an equal newcomer does not displace a plan.
        self.entries.sort_by(|one, other| other.value.total_cmp(&one.value));
        let (leaders, mut rank, mut spares) = (self.leaders(planning), 0, 0);
        self.entries.retain(|entry| {
            let is_needed = leaders.binary_search(&rank).is_ok() || entry.key == self.incumbent;
            rank += 1;
            spares += usize::from(!is_needed);
            is_needed || spares <= params::SPARE_PLANS
        });
    }

    /// The ranks of the best plans with different first moves, one for each line wanted.
    fn leaders(&self, planning: &P) -> Vec<usize> {
        let (mut leaders, plan) = (vec![], |rank: usize| &self.entries[rank].tested.plan);
        for rank in 0..self.entries.len() {
            if leaders.len() < self.lines && !leaders.iter().any(|&best| planning.start_alike(plan(best), plan(rank))) {
                leaders.push(rank);
            }
        }
        leaders
    }

    pub fn best_lines(&self, planning: &P) -> Vec<Arc<Tested<P>>> {
        self.leaders(planning).into_iter().map(|rank| self.entries[rank].tested.clone()).collect()
    }

    pub fn into_plans(self) -> Vec<P::Plan> {
        self.entries.iter().map(|entry| entry.tested.plan.clone()).collect()
    }
}
