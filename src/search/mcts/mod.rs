//! Monte Carlo tree search on a graph that all threads share. Each edge is one step, and where the game has
//! transposition keys, all orders of the same steps lead to one node. An evaluator values the leaves.

mod chance_root;
mod choice;
mod descent;
mod gumbel;
mod hastening;
mod information_sets;
mod leaves;
mod lines;
mod node;
mod params;
mod place;
mod root_lines;
mod selection;
mod simulation;
mod turns;

pub(super) use chance_root::ChanceRoot;
pub(crate) use gumbel::GumbelSearch;
pub(super) use information_sets::InformationSets;
pub(crate) use information_sets::{Deal, Dealer};
pub(crate) use leaves::{Leaves, Style};

use super::moves::whole_moves;
use super::root::{RootResult, TurnSearch};
use super::tree_budget::{Recycle, TreeBudget};
use super::{Context, Control, Owner, Reason, Request, RootPosition, Searchable, Worker};
use crate::games::{AnyEvaluator, Bounds, Player};
use descent::solved_values;
use node::Graph;
use parking_lot::Mutex;
use place::{KeptGraph, Place};
use root_lines::RootLines;
use simulation::Simulator;
use std::sync::atomic::{AtomicI16, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

pub(super) struct Mcts<'a, G: Searchable> {
    position: &'a RootPosition<'a, G>,
    game: &'a G,
    request: &'a Request,
    context: Context<'a>,
    mover: Player,
    leaves: Leaves<G>,
    budget: &'a TreeBudget,
    graph: Arc<Graph<G::Values>>,
    root: Place<G>,
    lines: Mutex<RootLines<'a, G>>,
    /// The node count at which to look for more lines in the graph.
    next_listing: AtomicU64,
    is_timed: bool,
    /// Whether its answer must not depend on timing, although its reports do.
    must_repeat: bool,
    /// The node count up to which a solved search works on the distance to the end.
    hastening_limit: OnceLock<u64>,
    /// The batches that are waiting for positions or evaluations.
    waiting_batches: AtomicUsize,
    /// The most that the solver has left possible for any move.
    solver_upper: AtomicI16,
    /// For reports, which are not made by a simulator.
    evaluator: Mutex<AnyEvaluator<'a, G::State, G::Values>>,
}

impl<'a, G: Searchable> Mcts<'a, G> {
    pub fn new(position: &'a RootPosition<'a, G>, control: &Control<'a>, leaves: Leaves<G>) -> Self {
        let (game, state, request, context) = (&**position.game, position.state, control.request, control.context);
        let (states, mover) = (&context.resources.states, game.player(state));
        let kept =
            (!request.is_handicapped()).then(|| states.take::<KeptGraph<G>>(Owner::Session(context.session))).flatten();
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
            lines: Mutex::new(RootLines::new(game, mover)),
            next_listing: AtomicU64::new(0),
            solver_upper: i16::MAX.into(),
            hastening_limit: OnceLock::new(),
            waiting_batches: AtomicUsize::new(0),
            is_timed: control.deadline.is_some(),
            must_repeat: control.threads == 1 && control.deadline.is_none() && !context.deterministic,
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
        let (mut simulator, mut has_hastened) = (Simulator::new(self, worker), false);
        for round in 0u64.. {
            if worker.known_nodes() >= until || !worker.tick(0) {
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
            if worker.number == 0 && control.settling.is_due(worker.known_nodes()) {
                control.settling.note(self.name_best(), worker.known_nodes(), || self.depth());
            }
            if has_proof || round % 256 == 0 {
                if self.is_solved() {
                    let by_depth = depth_limit.map_or(u64::MAX, |depth| self.leaves.nodes_for(depth));
                    if self.widen_margin(&mut simulator, worker, until.min(by_depth)) {
                        if self.hasten(&mut simulator, worker) {
                            control.finish(Reason::Solved);
                        }
                    } else if worker.check() && worker.known_nodes() >= by_depth {
                        control.finish(Reason::Depth);
                    }
                    return;
                }
                // The further lines may never be solved, so the best one does not wait for them.
                if G::COUNTS_DISTANCE && !has_hastened && self.is_best_line_solved() {
                    has_hastened = true;
                    self.hasten(&mut simulator, worker);
                }
            }
            if let Some(depth) = depth_limit.filter(|_| (round + 1) % self.leaves.style.depth_interval == 0)
                && (worker.total_nodes() >= self.leaves.nodes_for(depth) || self.depth() >= depth)
            {
                return control.finish(Reason::Depth);
            }
        }
    }

    /// Runs one batch for the root's own choice, and returns whether the search may now be solved.
    fn search_from_root(&self, simulator: &mut Simulator<'_, 'a, G>, worker: &mut Worker) -> bool {
        if !self.is_unrestricted() {
            return true;
        }
        let share = self.leaves.style.turn_share;
        let neglected =
            (share > 0.0 || self.is_root_solved()).then(|| self.neglected_step(share, worker.number == 0)).flatten();
        let backup = match neglected {
            Some((place, arrival)) => simulator.simulate(&place, Some(arrival), worker),
            None => simulator.simulate(&self.root, None, worker),
        };
        backup.is_some_and(|backup| backup.below.is_finished(self.game))
    }

    /// Runs a few simulations for one of the root lines, and returns whether it is solved. None if all are solved.
    fn search_a_line(&self, simulator: &mut Simulator<'_, 'a, G>, worker: &mut Worker) -> Option<bool> {
        let mut lines = self.lines.lock();
        let evenly = self.request.multi_pv > 1 && simulator.rng.below(3) > 0;
        let index = evenly.then(|| lines.least_visited(self.request.multi_pv, simulator.batch)).flatten();
        let index = index.or_else(|| lines.most_promising(simulator.batch))?;
        // Choosing takes time in proportion to the lines, which matters beside a quick evaluator.
        let simulations = match lines.lines[index].edge.visits {
            _ if !self.leaves.style.is_quick => 1,
            0 => params::FIRST_LINE_SIMULATIONS,
            _ => (1 + lines.lines.len() / 128).min(16),
        };
        lines.lines[index].edge.in_flight += 1;
        drop(lines);
        let is_finished = self.simulate_line(index, simulations, simulator, worker);
        self.lines.lock().lines[index].edge.in_flight -= 1;
        Some(is_finished)
    }

    /// Runs up to so many batches for a root line, and returns whether it is finished.
    fn simulate_line(
        &self,
        index: usize,
        count: usize,
        simulator: &mut Simulator<'_, 'a, G>,
        worker: &mut Worker,
    ) -> bool {
        let game = self.game;
        let (end, mut edge) = {
            let line = &self.lines.lock().lines[index];
            (line.end.clone(), line.edge)
        };
        for _ in 0..count {
            let Some(backup) = simulator.simulate(&end, Some((self.mover, edge)), worker) else { break };
            let mut lines = self.lines.lock();
            let line = &mut lines.lines[index];
            line.edge.visits = line.edge.visits.max(backup.below.visits - backup.visits);
            line.edge.update(game, self.mover, &backup, &|mover, bounds, values| {
                solved_values(game, &*simulator.evaluator, mover, bounds, values)
            });
            if !game.is_at_hand(&line.end.state) {
                line.end = self.root.after(game, &line.steps);
            }
            edge = line.edge;
            drop(lines);
            if edge.is_finished(game) || !worker.tick(0) {
                break;
            }
        }
        edge.is_finished(game)
    }

    /// What the graph proves of the best move, if the root may choose any move.
    fn root_bounds(&self) -> Bounds<i16> {
        let game = self.game;
        let of_best_move = |position: Bounds<i16>| game.narrow(game.of_best_move(position.map(i32::from)));
        let root = self.graph.get(self.root.key).filter(|_| self.is_unrestricted());
        let root = root.as_ref().map(|root| root.lock());
        let proven = root.map_or(game.unknown(), |root| root.bounds.and(of_best_move(root.given_bounds)));
        proven.capped(of_best_move(self.game_bounds(&self.root)).upper.min(self.solver_upper.load(Relaxed)))
    }

    fn is_root_solved(&self) -> bool {
        self.graph.get(self.root.key).is_some_and(|root| self.game.ranking(root.lock().bounds).is_solved())
    }

    /// The root's values, if it may choose any move and they are known.
    fn known_root(&self) -> Option<G::Values> {
        let root = self.graph.get(self.root.key).filter(|_| self.is_unrestricted())?;
        Some(root.lock()).filter(|root| root.is_known).map(|root| root.summary(self.game).values)
    }

    /// Whether every line to report is solved, and no other move can be better.
    fn is_solved(&self) -> bool {
        if self.is_unrestricted() {
            self.add_turn(self.principal_turn());
        }
        match self.known_root().is_some() {
            true if self.request.multi_pv == 1 => return true,
            true => self.list_all_lines(),
            false => {}
        }
        let (root, mut lines) = (self.root_bounds(), self.lines.lock());
        // A line that was once the principal one is not searched again, but it cannot beat the position.
        for line in &mut lines.lines {
            let was_finished = line.edge.is_finished(self.game);
            line.edge.bounds = line.edge.bounds.capped(root.upper);
            if !was_finished {
                self.settle(line);
            }
        }
        lines.is_solved(self.request.multi_pv, root)
    }

    /// The length of the most visited line, in whole moves.
    fn depth(&self) -> u32 {
        let most_visited =
            |lines: &RootLines<G>| lines.lines.iter().max_by_key(|line| line.edge.visits).map(|line| line.end.clone());
        let line = (!self.is_unrestricted()).then(|| most_visited(&self.lines.lock())).flatten();
        let start = line.as_ref().unwrap_or(&self.root);
        u32::from(line.is_some()) + whole_moves(self.game, &start.state, &self.variation(start)).len() as u32
    }
}

impl<G: Searchable> TurnSearch<G> for Mcts<'_, G> {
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
