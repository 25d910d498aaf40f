//! Listing the root lines, and reporting the best of them.

use super::Mcts;
use super::node::Edge;
use super::params::*;
use super::playouts::mean;
use super::root_lines::{RootLine, RootLines};
use super::simulation::solved_values;
use super::turns::Turn;
use crate::games::{Evaluator, Game, Move, PlayerValues, Step};
use crate::search::bounds::Bounds;
use crate::search::moves::whole_moves;
use crate::search::root::{Candidate, RootResult};
use crate::search::{Outcome, Worker};
use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;

/// With no more moves than this, or than twice the lines wanted, all of them are listed at the start.
const FEW_MOVES: u64 = 16;
/// How many turns may be read off the graph for each line wanted, as many are the same move in another order.
const TRIES_PER_LINE: usize = 20;

impl<G: Game, V: PlayerValues> Mcts<'_, G, V> {
    /// Makes a root line of a turn, or updates the one that it has, and returns its index.
    pub(super) fn add_turn(&self, Turn { steps, end, bounds, estimate }: Turn<G, V>) -> usize {
        // Only what is known of the position after the move counts, since simulations will go on from there.
        let below = self.graph.get(end.key).map(|node| node.lock().summary()).map(|below| (below.values, below.visits));
        let known = if steps.len() == 1 { estimate } else { below };
        let (mut values, visits) = known.unwrap_or((V::EVEN, 0));
        let mut lines = self.lines.lock();
        let index = lines.add(
            self.game.name_move(self.position.state, &steps),
            RootLine {
                is_waiting: self.game.is_waiting(self.position.state, &steps),
                edge: Edge { visits, ..Edge::new(Step(0), 0.0, bounds, values) },
                first_estimate: Default::default(),
                steps,
                end,
            },
        );
        let line = &mut lines.lines[index];
        if line.edge.bounds.is_solved() {
            values = match (line.edge.visits, self.game.value_per_point()) {
                (0, None) => {
                    mean(&mut *(self.leaves.quick_evaluator)(self.game), &line.end.state, UNSEARCHED_LINE_PLAYOUTS)
                }
                _ => line.edge.values,
            };
            line.edge.values = solved_values(self.game, &**self.evaluator.lock(), self.mover, line.edge.bounds, values);
        }
        index
    }

    fn add_move(&self, steps: &[Step]) -> usize {
        self.add_turn(self.turn_from(steps, |_, _, _| ()))
    }

    /// Lists the moves of `searchMoves`, or all legal ones if they are few and several lines are wanted.
    pub(super) fn list_given_lines(&self) {
        self.position.moves.iter().for_each(|steps| _ = self.add_move(steps));
        let lists_all = self.is_unrestricted() && self.request.multi_pv > 1 && self.has_few_moves();
        if lists_all {
            self.list_legal_moves(usize::MAX);
        }
        self.lines.lock().is_complete = lists_all || !self.is_unrestricted();
    }

    fn has_few_moves(&self) -> bool {
        self.game.legal_move_count(self.position.state) <= FEW_MOVES.max(2 * self.request.multi_pv as u64)
    }

    /// Adds legal moves until there are `wanted` lines. It finds those that search leaves out.
    fn list_legal_moves(&self, wanted: usize) {
        let state = self.position.state;
        for index in (0..self.game.legal_move_count(state)).take_while(|_| self.lines.lock().lines.len() < wanted) {
            self.add_move(&self.game.legal_move(state, index));
        }
    }

    /// Adds or updates the `wanted` best turns of the graph, unless `keep_going` returns false first.
    fn list_best_turns(&self, wanted: usize, mut keep_going: impl FnMut() -> bool) {
        let (mut found, mut tries) = (HashSet::new(), 0);
        self.for_each_turn(|turn| {
            found.insert(self.add_turn(turn));
            tries += 1;
            found.len() < wanted && tries < TRIES_PER_LINE * wanted && keep_going()
        });
    }

    /// Brings the root lines up to date with the graph. It does so ever less often, to take a small share of the time.
    pub(super) fn list_lines_from_graph(&self, worker: &mut Worker) {
        let (nodes, wanted) = (worker.total_nodes(), self.request.multi_pv);
        let listed = wanted.min((nodes / NODES_PER_LINE) as usize);
        self.next_listing.store(nodes + (nodes / 2).max(NODES_PER_LINE), Relaxed);
        if self.is_unrestricted() && listed > 0 {
            self.list_best_turns(listed, || worker.tick(1));
            // A narrow graph leads to fewer moves than there are.
            self.list_legal_moves(listed);
        }
    }

    /// Takes in what the solver has proven of a move.
    pub(in crate::search) fn add_proof(&self, steps: &Move, bounds: Bounds) {
        let mut turn = self.turn_from(steps, |_, _, _| ());
        turn.bounds = turn.bounds.and(bounds);
        let node = self.graph.get(turn.end.key);
        if let Some(mut node) = node.as_ref().map(|node| node.lock()) {
            node.given_bounds = node.given_bounds.and(bounds.negated_unless(node.mover == self.mover));
        }
        self.add_turn(turn);
    }

    /// What is known of a line, as it is reported.
    fn candidate(&self, line: &RootLine<G, V>, estimate: Option<V>, root: Bounds) -> Candidate {
        let (game, state) = (self.game, self.position.state);
        let chance_and_margin = |evaluator: &dyn Evaluator<G, V>, values: V| {
            (evaluator.win_probability(state, values.of(self.mover)), values.of(self.mover).margin.into())
        };
        let (chance, margin) =
            match estimate.or((line.edge.visits > 0 || line.edge.bounds.is_solved()).then_some(line.edge.values)) {
                Some(values) => chance_and_margin(&**self.evaluator.lock(), values),
                None => *line.first_estimate.get_or_init(|| {
                    let mut quick = (self.leaves.quick_evaluator)(game);
                    let values = mean(&mut *quick, &line.end.state, UNSEARCHED_LINE_PLAYOUTS);
                    chance_and_margin(&*quick, values)
                }),
            };
        let bounds = line.edge.bounds.and(root.upper_only(game));
        let mut pv = vec![line.steps.clone()];
        pv.extend(whole_moves(game, &line.end.state, &self.variation(&line.end)));
        Candidate { pv, bounds, score: bounds.score(game, margin, chance) }
    }

    pub(in crate::search) fn best_lines(&self) -> RootResult {
        let (wanted, root) = (self.request.multi_pv, self.root_bounds());
        let principal = self.is_unrestricted().then(|| self.principal_turn());
        let principal = principal.map(|turn| (turn.estimate.map(|(values, _)| values), self.add_turn(turn)));
        let at_least = if self.is_timed { wanted.min(MIN_REPORTED_LINES) } else { wanted };
        if self.is_unrestricted() && self.lines.lock().lines.len() < at_least {
            self.list_best_turns(at_least, || true);
            self.list_legal_moves(at_least);
        }
        // The graph may be slow to give up a move that the solver has refuted.
        if principal.is_some_and(|(_, index)| root.upper >= 0 && self.lines.lock().lines[index].edge.bounds.upper < 0) {
            self.list_best_turns(FEW_MOVES as usize, || true);
        }

        let lines = self.lines.lock();
        let listed = lines.bounds().unwrap_or(root);
        let upper = if lines.is_complete { listed.upper.min(root.upper) } else { root.upper };
        let position = Bounds { lower: listed.lower, upper };
        let candidates = match principal.filter(|_| self.wants_one_free_line()) {
            Some((estimate, index)) => {
                vec![self.one_line(&lines, self.candidate(&lines.lines[index], estimate, root), position)]
            }
            // A report cannot wait for a host to estimate the lines that have not been searched.
            None => self.several_lines(&lines, if G::IS_HOSTED { 1 } else { at_least }, root),
        };
        drop(lines);
        RootResult { algorithm: self.leaves.algorithm, depth: self.depth(), upper: position.upper, candidates }
    }

    /// The root's own choice, unless another move is proven to be safer.
    fn one_line(&self, lines: &RootLines<G, V>, own: Candidate, position: Bounds) -> Candidate {
        let is_outdone = own.bounds.is_ruled_out(position)
            || (position.lower > 0 && own.bounds.lower <= 0)
            || (position.lower == 0 && own.score.win_probability < 0.5);
        let is_safer = |line: &&RootLine<G, V>| match position.lower >= 0 || position.upper < 0 {
            true => line.edge.bounds.lower == position.lower,
            false => line.edge.bounds.upper >= 0,
        };
        let safer = lines.lines.iter().filter(is_safer).max_by_key(|line| line.edge.visits).filter(|_| is_outdone);
        safer.map_or(own, |line| self.candidate(line, None, position))
    }

    /// The best lines by their scores. Past `at_least`, those that have not been searched are left out.
    fn several_lines(&self, lines: &RootLines<G, V>, at_least: usize, root: Bounds) -> Vec<Candidate> {
        let mut best: Vec<_> =
            lines.best(self.request.multi_pv).into_iter().map(|index| (index, &lines.lines[index])).collect();
        let is_searched = |line: &RootLine<G, V>| line.edge.visits > 0 || line.edge.bounds.is_solved();
        best.sort_by_key(|&(index, line)| (!is_searched(line), line.is_waiting, Reverse(line.edge.visits), index));
        best.truncate(best.partition_point(|(_, line)| is_searched(line)).max(at_least));
        let mut scored: Vec<_> =
            best.iter().map(|(_, line)| (self.candidate(line, None, root), line.edge.visits)).collect();
        scored.sort_by(|one, other| other.0.score.order(&one.0.score));
        // Among many lines with few visits, the highest score is mostly luck, and is no move to play.
        let most = scored.iter().map(|(_, visits)| *visits).max().unwrap_or(0);
        let is_reliable = |(candidate, visits): &(Candidate, i64)| match candidate.score.outcome {
            Some(outcome) => outcome != Outcome::Loss,
            None => visits * 8 >= most.min(8 * RELIABLE_VISITS),
        };
        if let Some(first) = scored.iter().position(is_reliable) {
            scored[..=first].rotate_right(1);
        }
        scored.into_iter().map(|(candidate, _)| candidate).collect()
    }
}
