//! Monte Carlo tree search on a graph that all threads share. Each edge is one step, and where the game has
//! transposition keys, all orders of the same steps lead to one node. An [`Evaluator`] values the leaves.

mod batch;
mod leaves;
mod lines;
mod node;
mod params;
mod place;
mod playouts;
mod root_lines;
mod selection;
mod simulation;
mod turns;

pub(crate) use leaves::Leaves;
pub(super) use params::NODES_PER_DEPTH;
pub(super) use playouts::{PlayoutEvaluator, mean};

use super::bounds::Bounds;
use super::moves::whole_moves;
use super::root::{RootResult, TurnSearch};
use super::tree_budget::{Recycle, TreeBudget};
use super::{Context, Control, Owner, Reason, Request, RootPosition, Worker};
use crate::games::{Evaluator, Game, Player, PlayerValues, ZeroSum};
use node::Graph;
use parking_lot::Mutex;
use place::{KeptGraph, Place};
use root_lines::RootLines;
use simulation::Simulator;
use std::sync::Arc;
use std::sync::atomic::{AtomicI16, AtomicU64, AtomicUsize, Ordering::Relaxed};

pub(super) struct Mcts<'a, G: Game, V = ZeroSum> {
    position: &'a RootPosition<'a, G>,
    game: &'a G,
    request: &'a Request,
    context: Context<'a>,
    mover: Player,
    leaves: Leaves<G, V>,
    budget: &'a TreeBudget,
    graph: Arc<Graph<V>>,
    root: Place<G>,
    lines: Mutex<RootLines<G, V>>,
    /// The node count at which to look for more lines in the graph.
    next_listing: AtomicU64,
    is_timed: bool,
    /// The batches that are waiting for a host.
    open_batches: AtomicUsize,
    /// The most that the solver has left possible for any move.
    solver_upper: AtomicI16,
    /// For reports, which are not made by a simulator.
    evaluator: Mutex<Box<dyn Evaluator<G, V> + 'a>>,
}

impl<'a, G: Game, V: PlayerValues> Mcts<'a, G, V> {
    pub fn new(position: &'a RootPosition<'a, G>, control: &Control<'a>, leaves: Leaves<G, V>) -> Self {
        let (game, state, request, context) = (&**position.game, position.state, control.request, control.context);
        let (states, mover) = (&context.resources.states, game.player(state));
        let kept = (!request.is_handicapped())
            .then(|| states.take::<KeptGraph<G, V>>(Owner::Session(context.session)))
            .flatten();
        let found =
            kept.as_ref().filter(|kept| kept.algorithm == leaves.algorithm).and_then(|kept| kept.find(game, state));
        let (graph, root) = match (kept, found) {
            (Some(kept), Some(root)) => (kept.graph, root),
            (kept, _) => {
                kept.into_iter().for_each(|kept| states.discard(Box::new(kept)));
                (Graph::new(states.budget()), Place::root(game, state))
            }
        };
        graph.account().set_idle(false);
        let search = Self {
            position,
            game,
            request,
            context,
            mover,
            budget: states.budget(),
            graph,
            root,
            lines: Mutex::new(RootLines::new(mover)),
            next_listing: AtomicU64::new(0),
            solver_upper: i16::MAX.into(),
            open_batches: AtomicUsize::new(0),
            is_timed: control.deadline.is_some(),
            evaluator: Mutex::new((leaves.evaluator)(game)),
            leaves,
        };
        search.list_given_lines();
        search
    }

    /// Keeps the graph for the session's next search.
    pub fn keep_graph(self) {
        let (states, game) = (&self.context.resources.states, self.position.game.clone());
        self.graph.account().set_idle(true);
        let kept = KeptGraph { game, root: self.root, algorithm: self.leaves.algorithm, graph: self.graph };
        match self.request.is_handicapped() {
            true => states.discard(Box::new(kept)),
            false => states.put(Owner::Session(self.context.session), kept),
        }
    }

    pub fn algorithm(&self) -> &'static str {
        self.leaves.algorithm
    }

    /// Takes in the most that any move can be worth.
    pub fn add_upper_bound(&self, upper: i16) {
        self.solver_upper.fetch_min(upper, Relaxed);
    }

    /// Whether the root may choose any move.
    fn is_unrestricted(&self) -> bool {
        self.position.moves.is_empty()
    }

    /// Whether the search does no more than follow the root's own choice.
    fn wants_one_free_line(&self) -> bool {
        self.is_unrestricted() && self.request.multi_pv == 1
    }

    /// Searches until the node count reaches `until`, unless the search ends first. It ends at the request's depth
    /// only with `ends_at_depth`.
    pub fn work_until(&self, worker: &mut Worker, until: u64, ends_at_depth: bool) {
        let (control, depth_limit) = (worker.control, self.request.limits.depth.filter(|_| ends_at_depth));
        let mut simulator = Simulator::new(self, worker);
        let nodes_per_depth = if G::IS_HOSTED { params::HOSTED_NODES_PER_DEPTH } else { NODES_PER_DEPTH };
        for round in 0u64.. {
            if worker.known_nodes() >= until || !(if G::IS_HOSTED { worker.check() } else { worker.tick(0) }) {
                return;
            }
            let for_lines = !self.is_unrestricted() || (self.request.multi_pv > 1 && round % 2 == 1);
            let has_proof = match for_lines.then(|| self.search_a_line(&mut simulator, worker)).flatten() {
                Some(is_solved) => is_solved,
                None => self.search_from_root(&mut simulator, worker),
            };
            if self.request.multi_pv > 1
                && worker.number == 0
                && worker.known_nodes() >= self.next_listing.load(Relaxed)
            {
                self.list_lines_from_graph(worker);
            }
            if (has_proof || round % 256 == 0) && self.is_solved() {
                return control.finish(Reason::Solved);
            }
            if let Some(depth) = depth_limit.filter(|_| G::IS_HOSTED || round % 16 == 15)
                && (worker.total_nodes() >= u64::from(depth) * nodes_per_depth || self.depth() >= depth)
            {
                return control.finish(Reason::Depth);
            }
        }
    }

    /// Runs one simulation for the root's own choice, and returns whether the search may now be solved.
    fn search_from_root(&self, simulator: &mut Simulator<'_, 'a, G, V>, worker: &mut Worker) -> bool {
        if !self.is_unrestricted() {
            return true;
        }
        let share = if self.leaves.is_network() { params::TURN_SHARE } else { 0.0 };
        let neglected =
            (share > 0.0 || self.is_root_solved()).then(|| self.neglected_step(share, worker.number == 0)).flatten();
        let backup = match neglected {
            Some((place, arrival)) => simulator.simulate(&place, Some(arrival), worker),
            None => simulator.simulate(&self.root, None, worker),
        };
        backup.is_some_and(|backup| backup.below.bounds.is_solved())
    }

    /// Runs a few simulations for one of the root lines, and returns whether it is solved. None if all are solved.
    fn search_a_line(&self, simulator: &mut Simulator<'_, 'a, G, V>, worker: &mut Worker) -> Option<bool> {
        let mut lines = self.lines.lock();
        let evenly = self.request.multi_pv > 1 && simulator.rng.below(3) > 0;
        let index = evenly.then(|| lines.least_visited(self.request.multi_pv, simulator.batch)).flatten();
        let index = index.or_else(|| lines.most_promising(simulator.batch))?;
        // Choosing takes time in proportion to the lines, which matters beside a quick evaluator.
        let simulations = match lines.lines[index].edge.visits {
            _ if G::IS_HOSTED || self.leaves.is_network() => 1,
            0 => params::FIRST_LINE_SIMULATIONS,
            _ => (1 + lines.lines.len() / 128).min(16),
        };
        let line = &mut lines.lines[index];
        line.edge.in_flight += 1;
        let (end, mut edge) = (line.end.clone(), line.edge);
        drop(lines);
        for _ in 0..simulations {
            let Some(backup) = simulator.simulate(&end, Some((self.mover, edge)), worker) else { break };
            let mut lines = self.lines.lock();
            let line = &mut lines.lines[index];
            line.edge.visits = line.edge.visits.max(backup.below.visits - backup.visits);
            line.edge
                .update(self.mover, &backup, &|mover, bounds, values| simulator.solved_values(mover, bounds, values));
            edge = line.edge;
            drop(lines);
            if edge.bounds.is_solved() || !worker.tick(0) {
                break;
            }
        }
        let line = &mut self.lines.lock().lines[index];
        line.edge.in_flight -= 1;
        if G::IS_HOSTED {
            // The position after the move may only now have come from the host.
            line.end = self.root.after(self.game, &line.steps);
        }
        Some(edge.bounds.is_solved())
    }

    /// What the graph proves of the position, if the root may choose any move.
    fn root_bounds(&self) -> Bounds {
        let root = self.graph.get(self.root.key).filter(|_| self.is_unrestricted());
        let proven = root.map_or(Bounds::unknown(self.game), |root| root.lock().summary().bounds);
        let upper = self.game_bounds(&self.root).upper.min(self.solver_upper.load(Relaxed));
        proven.and(Bounds { upper, ..Bounds::unknown(self.game) })
    }

    fn is_root_solved(&self) -> bool {
        self.graph.get(self.root.key).is_some_and(|root| root.lock().bounds.is_solved())
    }

    /// Whether every line to report is solved, and no other move can be better.
    fn is_solved(&self) -> bool {
        if self.is_unrestricted() {
            self.add_turn(self.principal_turn());
        }
        let (root, mut lines) = (self.root_bounds(), self.lines.lock());
        // A line that was once the principal one is not searched again, but it cannot beat the position.
        lines.lines.iter_mut().for_each(|line| line.edge.bounds = line.edge.bounds.and(root.upper_only(self.game)));
        lines.is_solved(self.request.multi_pv, root)
    }

    /// The length of the most visited line, in whole moves.
    fn depth(&self) -> u32 {
        let most_visited = |lines: &RootLines<G, V>| {
            lines.lines.iter().max_by_key(|line| line.edge.visits).map(|line| line.end.clone())
        };
        let line = (!self.is_unrestricted()).then(|| most_visited(&self.lines.lock())).flatten();
        let start = line.as_ref().unwrap_or(&self.root);
        u32::from(line.is_some()) + whole_moves(self.game, &start.state, &self.variation(start)).len() as u32
    }
}

impl<G: Game, V: PlayerValues> TurnSearch<G> for Mcts<'_, G, V> {
    fn work(&self, worker: &mut Worker) {
        self.work_until(worker, u64::MAX, true);
    }

    fn result(&self) -> RootResult {
        self.best_lines()
    }

    fn ownership(&self, state: &G::State) -> Option<Vec<Vec<f64>>> {
        self.evaluator.lock().ownership(state, self.mover)
    }
}
