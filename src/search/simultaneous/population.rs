//! The best plans so far, ranked on the playouts that all of them have had.

use super::{Method, params};
use crate::games::{Planning, Rng};
use std::collections::HashSet;
use std::sync::Arc;

/// A plan and its playouts. Playout number n has the same random numbers for every plan, so plans compare pairwise.
pub(super) struct SampledPlan<P: Planning> {
    pub plan: P::Plan,
    pub values: Vec<f32>,
    pub ends: Vec<P::PlayoutEnd>,
}

impl<P: Planning> SampledPlan<P> {
    pub fn new(plan: P::Plan, playouts: impl IntoIterator<Item = (f32, P::PlayoutEnd)>) -> Self {
        let (values, ends): (Vec<f32>, _) = playouts.into_iter().unzip();
        debug_assert!(values.iter().all(|value| value.is_finite()), "{values:?}");
        Self { plan, values, ends }
    }
}

/// The plan of one reported line.
pub(super) struct Ranked<P: Planning> {
    pub sampled: Arc<SampledPlan<P>>,
    /// How far its value is below the best plan's, on the playouts that both have had; 0 if there are none.
    pub shortfall: f32,
}

struct Entry<P: Planning> {
    sampled: Arc<SampledPlan<P>>,
    key: u64,
    /// Whether a thread is giving it more playouts.
    is_resampling: bool,
    value: f32,
}

impl<P: Planning> Entry<P> {
    fn new(sampled: SampledPlan<P>) -> Self {
        Self { key: P::key(&sampled.plan), sampled: Arc::new(sampled), is_resampling: false, value: 0.0 }
    }
}

/// What a thread is to do next.
pub(super) enum Work<P: Planning> {
    /// Bring a plan up to so many playouts.
    Resample(Arc<SampledPlan<P>>, usize),
    /// Mutate `parent`, and race the mutant against `baseline`.
    Mutate { parent: Arc<SampledPlan<P>>, baseline: Arc<SampledPlan<P>> },
}

pub(super) struct Population<P: Planning> {
    method: Method,
    lines: usize,
    /// Best first, and never empty.
    entries: Vec<Entry<P>>,
    /// The key of the plan that the player was following. It always stays, so that a few bad samples cannot drop it.
    incumbent: u64,
    /// The playouts that each entry is to have.
    samples: usize,
    /// The keys of the plans tried so far.
    seen: HashSet<u64>,
    /// Once every line is proven, nothing changes: a slower thread's plan could displace a proven one.
    is_solved: bool,
}

impl<P: Planning> Population<P> {
    /// The first of `initial_plans` is the incumbent.
    pub fn new(method: Method, lines: usize, initial_plans: Vec<P::Plan>) -> Self {
        debug_assert!(lines > 0 && !initial_plans.is_empty());
        let mut seen = HashSet::new();
        let entries = initial_plans.into_iter().map(|plan| Entry::new(SampledPlan::new(plan, [])));
        let entries: Vec<_> = entries.filter(|entry| seen.insert(entry.key)).collect();
        Self {
            method,
            lines,
            incumbent: entries[0].key,
            entries,
            samples: params::INITIAL_SAMPLES,
            seen,
            is_solved: false,
        }
    }

    /// `playouts` counts those of the whole search.
    pub fn next_work(&mut self, playouts: usize, rng: &mut Rng) -> Work<P> {
        let more = self.samples + self.samples / 2;
        if more <= params::MAX_SAMPLES && (more * more) as f32 <= params::SAMPLE_GROWTH * playouts as f32 {
            self.samples = more;
        }
        let lags = |entry: &&mut Entry<P>| !entry.is_resampling && entry.sampled.values.len() < self.samples;
        if let Some(entry) = self.entries.iter_mut().find(lags) {
            entry.is_resampling = true;
            return Work::Resample(entry.sampled.clone(), self.samples);
        }
        let parent = if rng.fraction() < params::BEST_PARENT_SHARE { 0 } else { rng.below(self.entries.len()) };
        let baseline = self.line_ranks().pop().unwrap_or(0);
        Work::Mutate { parent: self.entries[parent].sampled.clone(), baseline: self.entries[baseline].sampled.clone() }
    }

    /// Records that a plan is being tried. False if it has been tried before.
    pub fn mark_seen(&mut self, key: u64) -> bool {
        if self.seen.len() >= params::MAX_SEEN {
            self.seen = self.entries.iter().map(|entry| entry.key).collect();
        }
        self.seen.insert(key)
    }

    /// Takes in a plan, and says whether the first move of every line `is_proven`.
    pub fn insert(&mut self, sampled: SampledPlan<P>, is_proven: impl Fn(&P::Move) -> bool) -> bool {
        if !self.is_solved {
            self.rank_with(sampled);
            let first_move = |rank: usize| P::first_move(&self.entries[rank].sampled.plan);
            self.is_solved = self.line_ranks().into_iter().map(first_move).all(is_proven);
        }
        self.is_solved
    }

    /// Adds a mutant or replaces a resampled plan, then ranks the plans and drops the worst.
    fn rank_with(&mut self, sampled: SampledPlan<P>) {
        debug_assert!(sampled.values.len() <= self.samples);
        let entry = Entry::new(sampled);
        match self.entries.iter_mut().find(|other| other.key == entry.key) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
        let common = self.entries.iter().map(|entry| entry.sampled.values.len()).min().unwrap_or(0);
        if common == 0 {
            return;
        }
        for entry in &mut self.entries {
            entry.value = self.method.value(&entry.sampled.values[..common]);
        }
        // The sort is stable, so a mutant does not displace a plan of equal value.
        self.entries.sort_by(|one, other| other.value.total_cmp(&one.value));
        let (line_ranks, mut rank, mut spares) = (self.line_ranks(), 0, 0);
        self.entries.retain(|entry| {
            let is_needed = line_ranks.binary_search(&rank).is_ok() || entry.key == self.incumbent;
            rank += 1;
            spares += usize::from(!is_needed);
            is_needed || spares <= params::SPARE_PLANS
        });
        debug_assert_eq!(self.entries.iter().filter(|entry| entry.key == self.incumbent).count(), 1);
        debug_assert!(self.entries.len() <= line_ranks.len() + params::SPARE_PLANS + 1);
    }

    /// The ranks of the best plans with different first moves, one for each line wanted.
    fn line_ranks(&self) -> Vec<usize> {
        let (mut ranks, first_move) = (vec![], |rank: usize| P::first_move(&self.entries[rank].sampled.plan));
        for rank in 0..self.entries.len() {
            if ranks.len() < self.lines && !ranks.iter().any(|&better| first_move(better) == first_move(rank)) {
                ranks.push(rank);
            }
        }
        ranks
    }

    pub fn best_lines(&self) -> Vec<Ranked<P>> {
        let best = &self.entries[0].sampled.values;
        let ranked = |rank: usize| {
            let sampled = self.entries[rank].sampled.clone();
            let common = best.len().min(sampled.values.len());
            let value = |values: &[f32]| if common == 0 { 0.0 } else { self.method.value(&values[..common]) };
            Ranked { shortfall: value(best) - value(&sampled.values), sampled }
        };
        self.line_ranks().into_iter().map(ranked).collect()
    }

    pub fn into_plans(self) -> Vec<P::Plan> {
        self.entries.iter().map(|entry| entry.sampled.plan.clone()).collect()
    }
}
