//! An evolutionary search over plans, with racing.
//!
//! It keeps a small population of the best plans. Each thread mutates one of them, and plays the mutant out until it is
//! clearly worse than the baseline, or has had as many playouts and joins the population. The baseline is the best
//! plan, or with several lines the last one reported. As the search goes on, every plan gets more playouts. The two
//! algorithms differ in what the rivals know in those playouts, and in how the values are combined.

use super::population::{Population, Ranked, SampledPlan, Work};
use super::{Method, mean, params, worst_case};
use crate::games::{Planning, Rng, Tick};
use crate::search::{Reason, Worker};
use parking_lot::Mutex;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(super) struct PlanSearch<'a, P: Planning> {
    pub planner: &'a P,
    pub method: Method,
    seed: u64,
    /// About how fast one thread searches this position.
    nodes_per_ms: u64,
    population: Mutex<Population<P>>,
    /// Set once the first thread has built the opponent model.
    model_ready: OnceLock<()>,
    /// The forecast for each playout number, sampled when it is first needed.
    forecasts: Vec<OnceLock<P::Forecast>>,
    playouts: AtomicUsize,
}

impl<'a, P: Planning> PlanSearch<'a, P> {
    /// `lines` is how many best moves are wanted.
    pub fn new(
        planner: &'a P,
        method: Method,
        initial_plans: Vec<P::Plan>,
        lines: usize,
        seed: u64,
        nodes_per_ms: u64,
    ) -> Self {
        Self {
            planner,
            method,
            seed,
            nodes_per_ms,
            population: Mutex::new(Population::new(method, lines, initial_plans)),
            model_ready: OnceLock::new(),
            forecasts: (0..params::MAX_SAMPLES).map(|_| OnceLock::new()).collect(),
            playouts: AtomicUsize::new(0),
        }
    }

    /// One thread's share of the search.
    pub fn work(&self, worker: &mut Worker) {
        let (control, mut rng) = (worker.control, self.rng(!worker.number));
        let nodes_to = |depth| u64::from(depth) * params::MS_PER_DEPTH * self.nodes_per_ms;
        let depth_nodes = control.request.limits.depth.map_or(u64::MAX, nodes_to);
        if worker.number == 0 {
            let nodes = control.nodes_left(0, self.nodes_per_ms).min(depth_nodes) / params::OPPONENT_MODEL_DIVISOR;
            let nodes = if self.method == Method::Scripted { 0 } else { nodes };
            self.planner.model_opponents(nodes, &mut rng, &mut || count_node(worker));
            let _ = self.model_ready.set(());
        }
        let mut scratch = self.planner.scratch();
        while self.model_ready.get().is_none() {
            if !worker.check() {
                return;
            }
            std::thread::yield_now();
        }
        while count_node(worker) {
            if worker.total_nodes() >= depth_nodes {
                return control.finish(Reason::Depth);
            }
            let work = self.population.lock().next_work(self.playouts.load(Relaxed), &mut rng);
            let tick: Tick = &mut || count_node(worker);
            let sampled = match work {
                Work::Resample(old, samples) => Some(self.resample(&mut scratch, &old, samples, tick)),
                Work::Mutate { parent, baseline } => {
                    self.race_mutant(&mut scratch, &parent.plan, &baseline.values, &mut rng, tick)
                }
            };
            if let Some(reason) = sampled.and_then(|sampled| self.insert(sampled)) {
                return control.finish(reason);
            }
            if worker.number == 0 && control.settling.is_due(worker.known_nodes()) {
                let best = P::first_move(&self.best_lines()[0].sampled.plan).to_string();
                control.settling.note(Some(best), worker.known_nodes(), || self.planner.depth());
            }
        }
    }

    /// The best plans with different first moves, best first: at least one.
    pub fn best_lines(&self) -> Vec<Ranked<P>> {
        self.population.lock().best_lines()
    }

    /// The whole population, best first.
    pub fn into_plans(self) -> Vec<P::Plan> {
        self.population.into_inner().into_plans()
    }

    /// Different streams give unrelated numbers.
    fn rng(&self, stream: u64) -> Rng {
        Rng::new(Rng::new(self.seed).bits() ^ Rng::new(stream).bits())
    }

    fn play_out(
        &self,
        scratch: &mut P::Scratch,
        plan: &P::Plan,
        number: usize,
        tick: Tick,
    ) -> Option<(f32, P::PlayoutEnd)> {
        debug_assert!(self.model_ready.get().is_some());
        self.playouts.fetch_add(1, Relaxed);
        if self.method == Method::Minimax {
            return self.planner.play_out(scratch, plan, &self.planner.counter_strategy(plan, number), tick);
        }
        let forecast = self.forecasts[number].get_or_init(|| self.planner.forecast(&mut self.rng(number as u64)));
        self.planner.play_out(scratch, plan, forecast, tick)
    }

    /// The plan with `samples` playouts, or fewer if the search stops.
    fn resample(&self, scratch: &mut P::Scratch, old: &SampledPlan<P>, samples: usize, tick: Tick) -> SampledPlan<P> {
        debug_assert!(old.values.len() < samples && samples <= params::MAX_SAMPLES);
        let earlier = old.values.iter().copied().zip(old.ends.iter().cloned());
        let fresh = (old.values.len()..samples).map_while(|number| self.play_out(scratch, &old.plan, number, tick));
        SampledPlan::new(old.plan.clone(), earlier.chain(fresh))
    }

    /// Mutates `parent`, and returns the mutant if it survives all the playouts that gave the `baseline` values.
    fn race_mutant(
        &self,
        scratch: &mut P::Scratch,
        parent: &P::Plan,
        baseline: &[f32],
        rng: &mut Rng,
        tick: Tick,
    ) -> Option<SampledPlan<P>> {
        let plan = self.planner.mutate(scratch, parent, rng, tick)?;
        if baseline.is_empty() || !self.population.lock().mark_seen(P::key(&plan)) {
            return None;
        }
        let is_minimax = self.method == Method::Minimax;
        let mut played = vec![];
        for number in if is_minimax { worst_case::order(baseline) } else { mean::order(baseline, rng) } {
            let playout @ (value, _) = self.play_out(scratch, &plan, number, tick)?;
            played.push((number, playout));
            let values = played.iter().map(|(number, (value, _))| (*number, *value));
            if if is_minimax { worst_case::is_cut_off(baseline, value) } else { mean::is_cut_off(baseline, values) } {
                return None;
            }
        }
        played.sort_by_key(|(number, _)| *number);
        debug_assert!(played.iter().map(|(number, _)| *number).eq(0..baseline.len()), "each playout is run once");
        Some(SampledPlan::new(plan, played.into_iter().map(|(_, playout)| playout)))
    }

    /// Adds a plan to the population, and says why the search is over if it is.
    fn insert(&self, sampled: SampledPlan<P>) -> Option<Reason> {
        let is_solved = self.population.lock().insert(sampled, |first_move| {
            let bounds = self.planner.margin_bounds(first_move);
            debug_assert!(!bounds.is_empty(), "the lower bound is above the upper: {bounds:?}");
            bounds.start() == bounds.end()
        });
        is_solved.then_some(Reason::Solved).or((self.method == Method::Scripted).then_some(Reason::Depth))
    }
}

/// Counts a node, unless the search is over: the planner may call again before it returns.
#[inline]
fn count_node(worker: &mut Worker) -> bool {
    worker.control.reason().is_none() && worker.tick(1)
}
