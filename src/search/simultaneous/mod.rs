//! Search for games in which all players move at once.
//!
//! It grows a tree of plans, in which each plan is a variation of its parent, and keeps only the best few, in a pool.
//! Each thread in turn varies one of them and plays the result out until it is clearly worse than the best, or has had
//! as many playouts and joins the pool. As the search goes on, the pool's plans get ever more playouts. The two
//! algorithms differ in what the rivals know in those playouts, and in how their values are summed up.

mod mcts;
mod minimax;
mod params;
mod pool;

pub(crate) use pool::Tested;

use super::{Analysis, Control, Findings, Reason, Search, Worker};
use crate::games::{Planning, Pulse, Rng};
use parking_lot::Mutex;
use pool::{Pool, Work};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// How plans are judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// By their mean against rivals who cannot see them.
    Mcts,
    /// By their worst case against rivals who can.
    Minimax,
    /// As `Mcts`, but only the opening plan is played out, for its score, and no other is looked for.
    Given,
}

impl Method {
    fn value(self, values: &[f32]) -> f32 {
        if self == Method::Minimax { minimax::worst(values) } else { mcts::mean(values) }
    }
}

/// A position to search, in a game that is not over.
pub(crate) struct Inquiry<'a, P: Planning> {
    pub planning: &'a P,
    pub method: Method,
    /// The plans to start from, at least one. The first is the one that the player was following.
    pub openings: Vec<P::Plan>,
    /// How many best moves are wanted.
    pub lines: usize,
    pub seed: u64,
    /// About how fast one thread searches this position.
    pub nodes_per_ms: u64,
    pub report: Report<'a, P>,
}

/// Turns the best plans with different first moves, best first, into a report.
pub(crate) type Report<'a, P> = &'a (dyn Fn(&[Arc<Tested<P>>]) -> Findings + Sync);

/// Returns the analysis, and the best plans for the next search to start from.
pub(crate) fn analyse<P: Planning>(inquiry: Inquiry<P>, control: &Control) -> (Analysis, Vec<P::Plan>) {
    let Inquiry { planning, method, openings, lines, seed, nodes_per_ms, report } = inquiry;
    let search = PlanSearch {
        planning,
        method,
        seed,
        report,
        nodes_per_ms,
        pool: Mutex::new(Pool::new(planning, method, lines, openings)),
        prepared: OnceLock::new(),
        forecasts: (0..params::MOST_SAMPLES).map(|_| OnceLock::new()).collect(),
        playouts: AtomicUsize::new(0),
    };
    let analysis = control.run(&search);
    (analysis, search.pool.into_inner().into_plans())
}

struct PlanSearch<'a, P: Planning> {
    planning: &'a P,
    method: Method,
    seed: u64,
    report: Report<'a, P>,
    nodes_per_ms: u64,
    pool: Mutex<Pool<P>>,
    prepared: OnceLock<()>,
    /// Each is drawn when it is first needed.
    forecasts: Vec<OnceLock<P::Forecast>>,
    playouts: AtomicUsize,
}

impl<P: Planning> PlanSearch<'_, P> {
    /// Different streams give unrelated numbers.
    fn rng(&self, stream: u64) -> Rng {
        Rng::new(Rng::new(self.seed).bits() ^ Rng::new(stream).bits())
    }

    fn play_out(
        &self,
        scratch: &mut P::Scratch,
        plan: &P::Plan,
        number: usize,
        pulse: Pulse,
    ) -> Option<(f32, P::Ending)> {
        self.playouts.fetch_add(1, Relaxed);
        if self.method == Method::Minimax {
            return self.planning.play_out(scratch, plan, &self.planning.counter(plan, number), pulse);
        }
        let forecast = self.forecasts[number].get_or_init(|| self.planning.forecast(&mut self.rng(number as u64)));
        self.planning.play_out(scratch, plan, forecast, pulse)
    }

    /// The plan with up to `samples` playouts; fewer if the pulse stops.
    fn resample(&self, scratch: &mut P::Scratch, old: &Tested<P>, samples: usize, pulse: Pulse) -> Tested<P> {
        let earlier = old.values.iter().copied().zip(old.endings.iter().cloned());
        let fresh = (old.values.len()..samples).map_while(|number| self.play_out(scratch, &old.plan, number, pulse));
        Tested::new(old.plan.clone(), earlier.chain(fresh))
    }

    /// A variation of `parent`, if it holds its own through all the playouts that gave the values of `bar`.
    fn challenge(
        &self,
        scratch: &mut P::Scratch,
        parent: &P::Plan,
        bar: &[f32],
        rng: &mut Rng,
        pulse: Pulse,
    ) -> Option<Tested<P>> {
        let plan = self.planning.vary(scratch, parent, rng, pulse)?;
        if bar.is_empty() || !self.pool.lock().is_new(self.planning.key(&plan)) {
            return None;
        }
        let is_minimax = self.method == Method::Minimax;
        let mut played = vec![];
        for number in if is_minimax { minimax::order(bar) } else { mcts::order(bar, rng) } {
            let playout @ (value, _) = self.play_out(scratch, &plan, number, pulse)?;
            played.push((number, playout));
            let values = played.iter().map(|(number, (value, _))| (*number, *value));
            if if is_minimax { minimax::is_beaten(bar, value) } else { mcts::is_beaten(bar, values) } {
                return None;
            }
        }
        played.sort_by_key(|(number, _)| *number);
        Some(Tested::new(plan, played.into_iter().map(|(_, playout)| playout)))
    }

    /// Adds a plan to the pool, and says why the search is over if it is.
    fn admit(&self, tested: Tested<P>) -> Option<Reason> {
        let mut pool = self.pool.lock();
        pool.admit(self.planning, tested);
        let best = pool.best_lines(self.planning);
        drop(pool);
        let is_solved = best.iter().all(|tested| self.planning.is_perfect(&tested.plan));
        is_solved.then_some(Reason::Solved).or((self.method == Method::Given).then_some(Reason::Depth))
    }
}

impl<P: Planning> Search for PlanSearch<'_, P> {
    fn work(&self, worker: &mut Worker) {
        let (control, mut rng) = (worker.control, self.rng(!worker.number));
        let nodes_to = |depth| u64::from(depth) * params::MS_PER_DEPTH * self.nodes_per_ms;
        let depth_nodes = control.job.limits.depth.map_or(u64::MAX, nodes_to);
        if worker.number == 0 {
            let nodes = control.nodes_left(0, self.nodes_per_ms).min(depth_nodes) / params::STUDY_DIVISOR;
            self.planning
                .prepare(if self.method == Method::Given { 0 } else { nodes }, &mut rng, &mut || pulse(worker));
            let _ = self.prepared.set(());
        }
        let mut scratch = self.planning.scratch();
        while self.prepared.get().is_none() {
            if !worker.check() {
                return;
            }
            std::thread::yield_now();
        }
        while pulse(worker) {
            if worker.total_nodes() >= depth_nodes {
                return control.finish(Reason::Depth);
            }
            let work = self.pool.lock().next_work(self.planning, self.playouts.load(Relaxed), &mut rng);
            let beat: Pulse = &mut || pulse(worker);
            let tested = match work {
                Work::Resample(old, samples) => Some(self.resample(&mut scratch, &old, samples, beat)),
                Work::Challenge { parent, bar } => {
                    self.challenge(&mut scratch, &parent.plan, &bar.values, &mut rng, beat)
                }
            };
            if let Some(reason) = tested.and_then(|tested| self.admit(tested)) {
                return control.finish(reason);
            }
        }
    }

    fn findings(&self) -> Findings {
        let best = self.pool.lock().best_lines(self.planning);
        (self.report)(&best)
    }
}

/// Counts a node, unless the search is over: planning may ask again while it winds up.
#[inline]
fn pulse(worker: &mut Worker) -> bool {
    worker.control.reason().is_none() && worker.tick(1)
}
