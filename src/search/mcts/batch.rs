//! Simulations in batches, for a hosted game. They descend side by side, kept apart by virtual loss, so that one call
//! to the host makes all their moves and another plays out all their leaves.

use super::node::{Backup, Node, SharedNode, Summary};
use super::params::*;
use super::place::Place;
use super::selection::Selection;
use super::simulation::{Arrival, Path, Simulator, follow};
use crate::games::{BatchEvaluator, BatchPlan, Chooser, Game, PlayerValues, Rng};
use crate::search::Worker;
use crate::search::bounds::Bounds;
use parking_lot::Mutex;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// How long a thread rests when all that it could search is being searched by others.
const COLLISION_PAUSE: Duration = Duration::from_micros(200);

/// One simulation of a batch.
struct Descent<G: Game, V> {
    path: Path<V>,
    /// The position of each node of the path.
    states: Vec<G::State>,
    place: Place<G>,
    arrival: Option<Arrival<V>>,
    stage: Stage<V>,
}

#[derive(Clone, Copy)]
enum Stage<V> {
    /// The host must make the last move.
    Unloaded,
    /// The host must play out the position.
    Leaf(Summary<V>),
    /// With the leaf's place in the call that evaluated it, if one did.
    Done(Backup<V>, Option<usize>),
    /// It would get in the way of another that is waiting for the host, and is dropped.
    Collided,
}

impl<'a, G: Game, V: PlayerValues> Simulator<'_, 'a, G, V> {
    /// As [`Simulator::simulate`], and the backup is that of the whole batch.
    pub fn simulate_batch(
        &mut self,
        start: &Place<G>,
        arrival: Option<Arrival<V>>,
        worker: &mut Worker,
    ) -> Option<Backup<V>> {
        let plan = self.host().plan();
        let selection = Selection::Uct { playouts: plan.playouts, uses_rave: plan.uses_rave };
        let mut descents = vec![];
        for _ in 0..self.batch_size(start, plan, worker) {
            let (path, states, place) = (vec![], vec![], start.clone());
            let mut descent = Descent { path, states, place, arrival, stage: Stage::Unloaded };
            descent.stage = self.advance(&mut descent, selection);
            descents.push(descent);
        }
        let needs_host = descents.iter().any(|descent| matches!(descent.stage, Stage::Unloaded | Stage::Leaf(_)));
        // Going over known ground is so quick that it would outweigh what another thread is still finding out.
        if !needs_host && self.search.open_batches.load(Relaxed) > 0 {
            descents.iter_mut().for_each(|descent| descent.stage = Stage::Collided);
        }
        self.search.open_batches.fetch_add(needs_host.into(), Relaxed);
        let nodes = self.ask_host(&mut descents, selection, worker);
        self.search.open_batches.fetch_sub(needs_host.into(), Relaxed);
        let mut total: Option<Backup<V>> = None;
        for descent in descents {
            let Some(backup) = self.back_up_descent(descent) else { continue };
            let (mean, visits) = total.map_or((backup.sample, 1), |total| (total.sample, total.visits + 1));
            total = Some(Backup { sample: mean.shifted(mean, backup.sample, 1.0 / visits as f32), visits, ..backup });
            self.search.budget.make_room();
        }
        if nodes.is_some() && total.is_none() {
            std::thread::sleep(COLLISION_PAUSE);
        }
        worker.count(nodes.unwrap_or(0));
        total
    }

    fn host(&mut self) -> &mut dyn BatchEvaluator<G, V> {
        self.evaluator.in_batches().expect("a hosted game is evaluated in batches")
    }

    fn batch_size(&self, start: &Place<G>, plan: BatchPlan, worker: &Worker) -> usize {
        let visits = self.search.graph.get(start.key).map_or(0, |node| node.lock().visits());
        let left = worker.control.node_limit.map_or(u64::MAX, |(limit, _)| limit.saturating_sub(worker.total_nodes()));
        let most = (1 + visits / VISITS_PER_BATCHED_SIMULATION) as u64;
        most.min(left.div_ceil(plan.playouts.into())).min(plan.simulations as u64) as usize
    }

    /// Descends as far as it can without the host.
    fn advance(&mut self, descent: &mut Descent<G, V>, selection: Selection) -> Stage<V> {
        let Descent { path, states, place, arrival, .. } = descent;
        while self.host().is_loaded(&place.state) {
            let node = match self.search.graph.get(place.key) {
                Some(node) => node,
                None => match self.reach_leaf(place, *arrival) {
                    ControlFlow::Continue(node) => node,
                    ControlFlow::Break(stage) => return stage,
                },
            };
            // A position that repeats is worth what it was worth the first time round.
            if path.iter().any(|(earlier, _)| Arc::ptr_eq(earlier, &node)) {
                return Stage::Done(self.unchanged(node.lock().summary()), None);
            }
            let taken = follow(node, path, selection, 1, arrival.is_none());
            states.resize(path.len(), place.state.clone());
            match taken {
                ControlFlow::Break(below) => return Stage::Done(self.unchanged(below), None),
                ControlFlow::Continue((_, edge)) if edge.visits == 0 && edge.in_flight > 1 => return Stage::Collided,
                ControlFlow::Continue(taken) => {
                    (*place, *arrival) = (place.child(self.search.game, taken.1.step), Some(taken));
                }
            }
        }
        Stage::Unloaded
    }

    /// A leaf is played out once, and expanded when it is next reached.
    fn reach_leaf(&mut self, place: &Place<G>, arrival: Option<Arrival<V>>) -> ControlFlow<Stage<V>, SharedNode<V>> {
        let (game, state) = (self.search.game, &place.state);
        let (visits, values) = arrival.map_or((0, V::EVEN), |(_, edge)| (edge.visits, edge.values));
        let known =
            Summary { mover: game.player(state), visits, values, bounds: Bounds::new(game, game.bounds(state)) };
        match self.host().final_values(state) {
            Some(values) => ControlFlow::Break(Stage::Done(self.unchanged(Summary { values, ..known }), None)),
            None if visits == 0 && game.ends_move(state, known.mover) => ControlFlow::Break(Stage::Leaf(known)),
            None => ControlFlow::Continue(self.expand_hosted(place, known)),
        }
    }

    fn expand_hosted(&mut self, place: &Place<G>, own: Summary<V>) -> SharedNode<V> {
        let mut node = self.new_node(place, own);
        let host = self.host();
        node.chooser = host.chooser(&place.state);
        if node.chooser == Chooser::Chance {
            node.edges.iter_mut().for_each(|edge| edge.prior = host.probability(&place.state, edge.step));
        }
        self.search.graph.insert(place.key, Arc::new(Mutex::new(node)))
    }

    /// Brings every descent to its end, and returns the nodes that they count as. None if the search ended meanwhile.
    fn ask_host(&mut self, descents: &mut [Descent<G, V>], selection: Selection, worker: &mut Worker) -> Option<u64> {
        let is_unloaded = |descent: &&mut Descent<G, V>| matches!(descent.stage, Stage::Unloaded);
        // A move may lead to a position that the graph has by another path, and the descent then goes on from there.
        while descents.iter_mut().any(|descent| is_unloaded(&descent)) {
            let states = descents.iter_mut().filter(is_unloaded).map(|descent| &mut descent.place.state).collect();
            worker.wait_for(|keep_going| self.host().load(states, keep_going))?;
            for descent in descents.iter_mut().filter(is_unloaded) {
                descent.place = Place::root(self.search.game, &descent.place.state);
                descent.stage = self.advance(descent, selection);
            }
        }
        let mut nodes = descents.iter().filter(|descent| matches!(descent.stage, Stage::Done(..))).count() as u64;
        let mut leaves: Vec<_> =
            descents.iter_mut().filter(|descent| matches!(descent.stage, Stage::Leaf(_))).collect();
        let states: Vec<_> = leaves.iter().map(|descent| &descent.place.state).collect();
        let mut rng = Rng::new(self.rng.bits());
        let evaluations = worker.wait_for(|keep_going| self.host().evaluate_all(&states, &mut rng, keep_going))?;
        for (leaf, (descent, evaluation)) in leaves.iter_mut().zip(evaluations).enumerate() {
            let Stage::Leaf(known) = descent.stage else { continue };
            let mut below = Summary { values: evaluation.values, ..known };
            if descent.arrival.is_none() {
                below = self.expand_hosted(&descent.place, Summary { visits: 1, ..below }).lock().summary();
            }
            descent.stage = Stage::Done(Backup { sample: evaluation.values, visits: 1, below }, Some(leaf));
            nodes += u64::from(evaluation.nodes);
        }
        Some(nodes)
    }

    /// A descent that did not come to an end only has its virtual losses taken off.
    fn back_up_descent(&mut self, descent: Descent<G, V>) -> Option<Backup<V>> {
        let mut done = if let Stage::Done(backup, leaf) = descent.stage { Some((backup, leaf)) } else { None };
        for ((node, index), state) in descent.path.iter().zip(&descent.states).rev() {
            let mut node = node.lock();
            node.edges[*index].in_flight -= 1;
            let Some((backup, leaf)) = &mut done else { continue };
            if node.chooser != Chooser::Chance {
                self.update_hosted_rave(&mut node, *index, state, backup.sample, *leaf);
            }
            node.back_up(*index, backup, &|mover, bounds, values| self.solved_values(mover, bounds, values));
            backup.below = node.summary();
        }
        done.map(|(backup, _)| backup)
    }

    fn update_hosted_rave(
        &mut self,
        node: &mut Node<V>,
        index: usize,
        state: &G::State,
        sample: V,
        leaf: Option<usize>,
    ) {
        let (host, taken) = (self.host(), node.edges[index]);
        let (result, usual) = (sample.of(node.player()).result, node.mean.of(node.player()).result);
        let Some(leaf) = leaf.filter(|&leaf| host.take_step(leaf, state, taken.step)) else {
            return node.edges[index].rave.add(1.0, result);
        };
        // A step's first visit is a fair test of what RAVE expected of it.
        let (least, half) = RAVE_SCORING_WEIGHTS;
        if taken.visits == 0 && taken.rave.count >= least {
            host.score_rave((taken.rave.mean - usual) * taken.rave.count / (taken.rave.count + half), result - usual);
        }
        for edge in &mut node.edges {
            if let Some((weight, sum)) = host.tally(leaf, state, edge.step) {
                edge.rave.add(weight, sum);
            }
        }
    }
}
