//! One simulation: selection, expansion, evaluation and backup.

use super::Mcts;
use super::node::{Backup, Edge, Node, SharedNode, Summary};
use super::params::*;
use super::place::Place;
use super::selection::Selection;
use crate::games::{Evaluator, Game, Player, PlayerValues, Playouts, Rng, Steps};
use crate::search::Worker;
use crate::search::bounds::Bounds;
use parking_lot::Mutex;
use std::ops::ControlFlow;
use std::sync::Arc;

/// The edge by which a simulation comes to a position, and who took it.
pub(super) type Arrival<V> = (Player, Edge<V>);

/// The nodes that a simulation has passed, each with the index of the edge that it took.
pub(super) type Path<V> = Vec<(SharedNode<V>, usize)>;

/// One thread's simulations.
pub(super) struct Simulator<'s, 'a, G: Game, V> {
    pub search: &'s Mcts<'a, G, V>,
    game: &'a G,
    pub evaluator: Box<dyn Evaluator<G, V> + 'a>,
    pub rng: Rng,
    path: Path<V>,
    /// The visits that the last evaluation counted as.
    pub batch: i64,
    /// The nodes that the current simulation has evaluated.
    nodes: u64,
}

enum Leaf<V> {
    Evaluated(Backup<V>),
    Expanded(SharedNode<V>),
}

impl<'s, 'a, G: Game, V: PlayerValues> Simulator<'s, 'a, G, V> {
    pub fn new(search: &'s Mcts<'a, G, V>, worker: &Worker) -> Self {
        // A search that goes on with a kept graph, or after the solver, must not repeat its playouts.
        let so_far = search.graph.get(search.root.key).map_or(0, |root| root.lock().visits()) as u64;
        let stream = Rng::new(worker.number << 40 ^ (so_far + worker.total_nodes())).bits();
        let rng = Rng::new(Rng::new(search.request.seed).bits() ^ stream.rotate_left(17));
        Self {
            search,
            game: search.game,
            evaluator: (search.leaves.evaluator)(search.game),
            rng,
            path: vec![],
            batch: 1,
            nodes: 0,
        }
    }

    /// Simulates from `start`, and returns what there is to back up above it. None if the search ended meanwhile.
    pub fn simulate(
        &mut self,
        start: &Place<G>,
        arrival: Option<Arrival<V>>,
        worker: &mut Worker,
    ) -> Option<Backup<V>> {
        if G::IS_HOSTED {
            return self.simulate_batch(start, arrival, worker);
        }
        self.nodes = 0;
        let backup = self.descend(start.clone(), arrival, worker);
        let backup = self.back_up(backup);
        self.search.budget.make_room();
        worker.count(self.nodes.max(1));
        backup
    }

    fn descend(
        &mut self,
        mut place: Place<G>,
        mut arrival: Option<Arrival<V>>,
        worker: &mut Worker,
    ) -> Option<Backup<V>> {
        loop {
            let shared = match self.search.graph.get(place.key) {
                Some(node) => node,
                None => match self.visit_leaf(&place, arrival, worker)? {
                    Leaf::Evaluated(backup) => return Some(backup),
                    Leaf::Expanded(node) => node,
                },
            };
            match follow(shared, &mut self.path, self.search.leaves.selection, self.batch, arrival.is_none()) {
                ControlFlow::Break(below) => return Some(self.unchanged(below)),
                ControlFlow::Continue(taken) => (place, arrival) = (place.child(self.game, taken.1.step), Some(taken)),
            }
        }
    }

    /// A visit that evaluates nothing, and counts as much as any other.
    pub fn unchanged(&self, below: Summary<V>) -> Backup<V> {
        Backup { sample: below.values, visits: self.batch, below }
    }

    fn visit_leaf(&mut self, place: &Place<G>, arrival: Option<Arrival<V>>, worker: &mut Worker) -> Option<Leaf<V>> {
        let (game, state) = (self.game, &place.state);
        // Only whole moves are proven, so that a proof always comes with the move that attains it.
        let ends_turn = arrival.is_some_and(|(player, _)| game.ends_move(state, player));
        let bounds = if ends_turn { Bounds::new(game, game.bounds(state)) } else { Bounds::unknown(game) };
        let (visits, values) = arrival.map_or((0, V::EVEN), |(_, edge)| (edge.visits, edge.values));
        let known = Summary { mover: game.player(state), visits, values, bounds };
        if bounds.is_solved() && game.value_per_point().is_some() {
            let values = solved_values(game, &*self.evaluator, known.mover, bounds, values);
            return Some(Leaf::Evaluated(self.unchanged(Summary { values, ..known })));
        }
        let has_policy = self.evaluator.has_policy();
        let threshold = if ends_turn { self.batch * EXPANSION_THRESHOLD } else { 1 };
        if !has_policy && !bounds.is_solved() && visits >= threshold {
            return Some(Leaf::Expanded(self.expand(place, known)));
        }
        // A forced step is not worth a slow evaluation.
        if has_policy && !ends_turn && arrival.is_some() && Steps::ranked(game, state).len() == 1 {
            return Some(Leaf::Expanded(self.expand(place, known)));
        }
        let evaluation = self.evaluator.evaluate(state, &mut self.rng, &mut || worker.check())?;
        (self.batch, self.nodes) = (evaluation.visits.into(), evaluation.nodes.into());
        let mut below = Summary { visits: 0, values: evaluation.values, ..known };
        if (has_policy || arrival.is_none()) && !bounds.is_solved() {
            // A node that was recycled starts from what its edge remembers.
            let total = visits + self.batch;
            let values = values.shifted(values, evaluation.values, self.batch as f32 / total as f32);
            below = self.expand(place, Summary { visits: total, values, ..known }).lock().summary();
        }
        Some(Leaf::Evaluated(Backup { sample: evaluation.values, visits: self.batch, below }))
    }

    fn expand(&mut self, place: &Place<G>, own: Summary<V>) -> SharedNode<V> {
        let node = self.new_node(place, own);
        self.search.graph.insert(place.key, Arc::new(Mutex::new(node)))
    }

    pub fn new_node(&mut self, place: &Place<G>, own: Summary<V>) -> Node<V> {
        let mut steps = Steps::default();
        self.evaluator.priors(&place.state, &mut steps);
        let temperature = if self.evaluator.has_policy() { POLICY_TEMPERATURE } else { PRIORITY_TEMPERATURE };
        Node::new(own, steps, temperature, Bounds::unknown(self.game))
    }

    /// Without a backup, it only takes the virtual losses off the path.
    fn back_up(&mut self, mut backup: Option<Backup<V>>) -> Option<Backup<V>> {
        while let Some((node, index)) = self.path.pop() {
            let mut node = node.lock();
            node.edges[index].in_flight -= 1;
            let Some(backup) = &mut backup else { continue };
            node.back_up(index, backup, &|mover, bounds, values| self.solved_values(mover, bounds, values));
            backup.below = node.summary();
            if let Some(playouts) = self.evaluator.rave().filter(|_| self.nodes > 0) {
                update_rave(&mut node, index, backup, playouts);
            }
        }
        backup
    }

    pub fn solved_values(&self, mover: Player, bounds: Bounds, values: V) -> V {
        solved_values(self.game, &*self.evaluator, mover, bounds, values)
    }
}

/// Selects an edge and adds it to the path, unless there is nothing to learn below. Then it gives what is known.
#[inline]
pub(super) fn follow<V: PlayerValues>(
    shared: SharedNode<V>,
    path: &mut Path<V>,
    selection: Selection,
    batch: i64,
    is_root: bool,
) -> ControlFlow<Summary<V>, Arrival<V>> {
    let mut node = shared.lock();
    let is_solved = node.bounds.and(node.given_bounds).is_solved();
    if (is_solved && !is_root) || path.len() >= MAX_PATH {
        return ControlFlow::Break(node.summary());
    }
    let (mover, index) = (node.mover, selection.select(&node, batch as f32));
    node.edges[index].in_flight += 1;
    let edge = node.edges[index];
    drop(node);
    path.push((shared, index));
    match edge.bounds.is_solved() {
        true => ControlFlow::Break(Summary { mover, visits: 0, values: edge.values, bounds: edge.bounds }),
        false => ControlFlow::Continue((mover, edge)),
    }
}

/// The values of a move with solved `bounds`. Where values do not measure the lead, its estimate in `values` stays.
pub(super) fn solved_values<G: Game, V: PlayerValues>(
    game: &G,
    evaluator: &dyn Evaluator<G, V>,
    mover: Player,
    bounds: Bounds,
    values: V,
) -> V {
    let result = 0.5 + 0.5 * f32::from(bounds.lower.signum());
    let margin = game.value_per_point().map_or(values.of(mover).margin, |_| game.lead(bounds.lower.into()) as f32);
    evaluator.settled(values, mover, result, margin)
}

/// Credits each of the node's steps with the playouts in which the mover took it, here or further down.
#[inline]
fn update_rave<V: PlayerValues>(node: &mut Node<V>, index: usize, backup: &Backup<V>, playouts: &mut Playouts) {
    let (player, full) = (node.mover.index(), f32::from(Playouts::FULL_POINTS));
    let (taken, points, step) = (&mut playouts.taken[player], &mut playouts.points[player], node.edges[index].step);
    let count = backup.visits.min(u8::MAX.into()) as u8;
    let won = backup.sample.of(node.mover).result * f32::from(count);
    (taken[usize::from(step.0)], points[usize::from(step.0)]) = (count, (full * won + 0.5) as u16);
    for edge in &mut node.edges {
        let step = usize::from(edge.step.0);
        if taken[step] > 0 {
            edge.rave.add(taken[step].into(), f32::from(points[step]) * (1.0 / full));
        }
    }
}
