//! One thread's simulations, a batch at a time: descend, fetch, evaluate and back up. The descents of a batch go side by
//! side, kept apart by virtual loss. A quick evaluator takes batches of one.

use super::Mcts;
use super::descent::{Arrival, Descent, Stage, Walker};
use super::node::Backup;
use super::params::*;
use super::place::Place;
use super::selection::Selection;
use crate::games::{AnyEvaluator, Evaluation, Interrupted, MAX_BATCH, PlayerValues, Rng};
use crate::search::{Need, Searchable, Worker};
use arrayvec::ArrayVec;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// How long a thread rests when all that it could search is being searched by others.
const COLLISION_PAUSE: Duration = Duration::from_micros(200);

pub(super) struct Simulator<'s, 'a, G: Searchable> {
    search: &'s Mcts<'a, G>,
    pub evaluator: AnyEvaluator<'a, G::State, G::Values>,
    pub selection: Selection,
    pub rng: Rng,
    /// The visits that the last evaluation counted as.
    pub batch: i64,
    descents: Vec<Descent<G>>,
    evaluations: Vec<Evaluation<G::Values>>,
}

impl<'s, 'a, G: Searchable> Simulator<'s, 'a, G> {
    pub fn new(search: &'s Mcts<'a, G>, worker: &Worker) -> Self {
        // A search that goes on with a kept graph, or after the solver, must not repeat its playouts.
        let so_far = search.graph.get(search.root.key).map_or(0, |root| root.lock().visits()) as u64;
        let stream = Rng::new(worker.number << 40 ^ (so_far + worker.total_nodes())).bits();
        let rng = Rng::new(Rng::new(search.request.seed).bits() ^ stream.rotate_left(17));
        let (evaluator, selection) = ((search.leaves.evaluator)(search.game), search.leaves.style.selection);
        Self { search, evaluator, selection, rng, batch: 1, descents: vec![], evaluations: vec![] }
    }

    /// Runs a batch from `start`, and returns what there is to back up above it. None if no descent came to an end.
    pub fn simulate(
        &mut self,
        start: &Place<G>,
        arrival: Option<Arrival<G::Values>>,
        worker: &mut Worker,
    ) -> Option<Backup<G::Values>> {
        let (search, plan) = (self.search, self.evaluator.plan());
        let is_batched = plan.simulations > 1;
        let visits = || search.graph.get(start.key).map_or(0, |node| node.lock().visits());
        let size = if is_batched { batch_size(visits(), plan.playouts, worker).min(plan.simulations) } else { 1 };
        let size = if self.selection == Selection::Survey { size.div_ceil(4) } else { size };
        if self.descents.len() < size {
            self.descents.resize_with(size, || Descent::new(start.clone()));
        }
        let (game, graph, style, descents) =
            (search.game, &*search.graph, search.leaves.style, &mut self.descents[..size]);
        let (evaluator, selection, batch) = (&mut *self.evaluator, self.selection, self.batch);
        let mut walker = Walker { game, graph, evaluator, style, selection, plan, batch };
        for descent in &mut *descents {
            descent.restart(start, arrival);
            walker.advance(descent);
        }
        let waits = is_batched && descents.iter().any(|each| matches!(each.stage, Stage::Unfetched | Stage::Leaf(_)));
        if waits {
            search.waiting_batches.fetch_add(1, Relaxed);
        } else if is_batched && search.waiting_batches.load(Relaxed) > 0 {
            // Going over known ground is so quick that it would outweigh what another thread is still finding out.
            descents.iter_mut().for_each(|descent| descent.stage = Stage::Collided);
        }
        let nodes = complete(&mut walker, descents, &mut self.evaluations, &mut self.rng, worker);
        if waits {
            search.waiting_batches.fetch_sub(1, Relaxed);
        }
        let mut total: Option<Backup<G::Values>> = None;
        for backup in descents.iter_mut().filter_map(|descent| walker.back_up(descent)) {
            total = Some(total.map_or(backup, |Backup { sample, visits, .. }| {
                let visits = visits + backup.visits;
                Backup {
                    sample: sample.shifted(sample, backup.sample, backup.visits as f32 / visits.max(1) as f32),
                    visits,
                    ..backup
                }
            }));
            search.budget.make_room();
        }
        if nodes.is_ok() && total.is_none() {
            std::thread::sleep(COLLISION_PAUSE);
            // With no node counted, nothing else would look at the limits.
            worker.check();
        }
        self.batch = walker.batch;
        // Where positions repeat, search can go round among those it knows for ever, and leave the rest unseen.
        // Strict turns would fall into step with those of the root and its lines, and one of them would get no survey.
        self.selection = match selection {
            Selection::Uct | Selection::Guided if !waits && total.is_some() && self.rng.below(4) > 0 => {
                Selection::Survey
            }
            Selection::Survey => style.selection,
            selection => selection,
        };
        worker.count(nodes.unwrap_or(0));
        total
    }
}

/// The most simulations for a batch from a node with so many visits.
pub(super) fn batch_size(visits: i64, playouts: u32, worker: &Worker) -> usize {
    let left = worker.control.node_limit.map_or(u64::MAX, |(limit, _)| limit.saturating_sub(worker.total_nodes()));
    let most = (1 + visits / VISITS_PER_BATCHED_SIMULATION) as u64;
    most.min(left.div_ceil(playouts.into())).min(MAX_BATCH as u64) as usize
}

/// Brings every descent to its end, and returns the nodes that they count as.
#[inline]
pub(super) fn complete<G: Searchable>(
    walker: &mut Walker<G>,
    descents: &mut [Descent<G>],
    evaluations: &mut Vec<Evaluation<G::Values>>,
    rng: &mut Rng,
    worker: &mut Worker,
) -> Result<u64, Interrupted> {
    let (game, is_unfetched) = (walker.game, |descent: &&mut Descent<G>| matches!(descent.stage, Stage::Unfetched));
    // A move may lead to a position that the graph has by another path, and the descent then goes on from there.
    while descents.iter_mut().any(|descent| is_unfetched(&descent)) {
        let mut states: Vec<_> = descents.iter_mut().filter(is_unfetched).map(|each| &mut each.place.state).collect();
        worker.wait_for(|keep_going| game.fetch(&mut states, Need::Rules, keep_going))?;
        for descent in descents.iter_mut().filter(is_unfetched) {
            // Fetching a recycled position again is work too, and a limit on nodes must bound it.
            worker.count((descent.is_on_known_ground() && !walker.style.is_sampled).into());
            descent.place = Place::root(game, &descent.place.state);
            walker.advance(descent);
        }
    }
    let is_counted = |each: &&Descent<G>| matches!(each.stage, Stage::Done(..)) && !walker.selection.is_round_robin();
    let mut nodes = descents.iter().filter(is_counted).count() as u64;
    let is_leaf = |descent: &Descent<G>| matches!(descent.stage, Stage::Leaf(_));
    let leaves: ArrayVec<_, MAX_BATCH> =
        descents.iter().filter(|each| is_leaf(each)).map(|each| &each.place.state).collect();
    evaluations.clear();
    if !leaves.is_empty() {
        worker.wait_for(|keep_going| walker.evaluator.evaluate(&leaves, rng, keep_going, evaluations))?;
    }
    drop(leaves);
    for (leaf, (descent, &evaluation)) in
        descents.iter_mut().filter(|each| is_leaf(each)).zip(&*evaluations).enumerate()
    {
        walker.take(descent, evaluation, leaf);
        nodes += u64::from(evaluation.nodes.max(1));
    }
    Ok(nodes)
}
