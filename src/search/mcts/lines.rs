//! Listing the root lines, and reporting the best of them.

use super::Mcts;
use super::choice::{is_surer, known_rank};
use super::descent::solved_values;
use super::leaves::Forecast;
use super::node::Edge;
use super::params::*;
use super::root_lines::{RootLine, RootLines};
use super::turns::Turn;
use crate::games::{Bounds, Move, PlayerValues, Step, mean};
use crate::search::moves::{after_line, whole_moves};
use crate::search::root::{Candidate, RootResult};
use crate::search::{Sample, Searchable, Worker};
use std::cmp::{Ordering, Reverse};
use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;

/// With no more moves than this, or than twice the lines wanted, all of them are listed at the start.
const FEW_MOVES: u64 = 16;
/// How many turns may be read off the graph for each line wanted, as many are the same move in another order.
const TRIES_PER_LINE: usize = 20;

impl<G: Searchable> Mcts<'_, G> {
    /// Makes a root line of a turn, or updates the one that it has, and returns its index.
    pub(super) fn add_turn(&self, Turn { steps, end, bounds, estimate }: Turn<G>) -> usize {
        // Only what is known of the position after the move counts, since simulations will go on from there.
        let below = self
            .graph
            .get(end.key)
            .map(|node| node.lock().summary(self.game))
            .map(|below| (below.values, below.visits));
        let known =
            if steps.len() == 1 || estimate.is_some_and(|(values, _)| values.is_known()) { estimate } else { below };
        let (values, visits) = known.unwrap_or((G::Values::EVEN, 0));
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
        self.settle(&mut lines.lines[index]);
        index
    }

    /// If a line's bounds are solved, gives it the values that follow from them. Lines are ranked by their values.
    pub(super) fn settle(&self, RootLine { edge, end, .. }: &mut RootLine<G>) {
        if self.game.ranking(edge.bounds).is_solved() && !edge.values.is_known() {
            let values = match (edge.visits, self.game.value_per_point()) {
                (0, None) => mean(&mut *self.game.quick_evaluator(), &end.state, UNSEARCHED_LINE_PLAYOUTS),
                _ => edge.values,
            };
            edge.values = solved_values(self.game, &**self.evaluator.lock(), self.mover, edge.bounds, values);
        }
    }

    /// Takes in what the graph has learned of the moves that have lines.
    pub(super) fn update_lines(&self) {
        let moves: Vec<_> = self.lines.lock().lines.iter().map(|line| line.steps.clone()).collect();
        moves.iter().for_each(|steps| _ = self.add_move(steps));
    }

    /// Gives every move a line, unless they are too many. Only their values can show which are the next best.
    pub(super) fn list_all_lines(&self) {
        if !self.lines.lock().is_complete && self.game.legal_move_count(self.position.state) <= MAX_KNOWN_LINES {
            self.list_legal_moves(usize::MAX);
            self.lines.lock().is_complete = true;
        }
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
    pub(in crate::search) fn add_proof(&self, steps: &Move, bounds: Bounds<i16>) {
        let mut turn = self.turn_from(steps, |_, _, _| ());
        turn.bounds = turn.bounds.and(bounds);
        let node = self.graph.get(turn.end.key);
        if let Some(mut node) = node.as_ref().map(|node| node.lock()) {
            node.given_bounds = node.given_bounds.and(bounds.negated_unless(node.mover == self.mover));
        }
        self.add_turn(turn);
    }

    /// What is known of a line, as it is reported.
    fn candidate(&self, line: &RootLine<G>, estimate: Option<(G::Values, i64)>, root: Bounds<i16>) -> Candidate {
        let (game, state, edge) = (self.game, self.position.state, &line.edge);
        let (leaves, mover) = (self.leaves, self.mover);
        let Forecast { chance, margin, sample } =
            match estimate.or((edge.visits > 0 || edge.is_finished(game)).then_some((edge.values, edge.visits))) {
                Some(mean) => leaves.forecast(game, &**self.evaluator.lock(), state, mover, mean),
                None => *line.first_estimate.get_or_init(|| {
                    let mut quick = game.quick_evaluator();
                    let values = mean(&mut *quick, &line.end.state, UNSEARCHED_LINE_PLAYOUTS);
                    leaves.forecast(game, &*quick, state, mover, (values, UNSEARCHED_LINE_PLAYOUTS.into()))
                }),
            };
        let (bounds, known) =
            (edge.bounds.capped(root.upper), edge.values.is_known().then_some((edge.values, self.mover)));
        let mut pv = vec![line.steps.clone()];
        pv.extend(whole_moves(game, &line.end.state, &self.variation(&line.end)));
        // A proven move takes no more visits, so the line says more of its margin than its old mean does.
        let is_proven = game.has_margins_in_wins() && game.ranking(bounds).is_solved();
        let ending = is_proven.then(|| game.final_values(&after_line(game, state, &pv))).flatten();
        let margin = ending.map_or(margin, |ending| ending.of(self.mover).margin.into());
        Candidate {
            pv,
            bounds,
            score: game.with_expected(game.score(bounds, known, margin, chance), mover, Some(sample.or_known(known))),
            visits: Some(estimate.map_or(edge.visits, |it| it.1) as u64),
        }
    }

    /// The move that seems best, at less cost than a report.
    pub(super) fn name_best(&self) -> Option<String> {
        let of_lines = |lines: &RootLines<G>| lines.best(1).first().map(|&index| lines.lines[index].steps.clone());
        let listed = (!self.wants_one_free_line()).then(|| of_lines(&self.lines.lock())).flatten();
        self.game.name_move(self.position.state, &listed.unwrap_or_else(|| self.principal_turn().steps))
    }

    pub(in crate::search) fn best_lines(&self) -> RootResult {
        self.for_report(|| self.list_and_report())
    }

    /// The best lines, if they are solved.
    pub(in crate::search) fn solution(&self) -> Option<RootResult> {
        self.for_report(|| self.is_solved().then(|| self.list_and_report()))
    }

    /// Reports come by the clock, so in a search that must repeat exactly, the lines that one adds are taken out again.
    fn for_report<T>(&self, look: impl FnOnce() -> T) -> T {
        let before = self.must_repeat.then(|| self.lines.lock().clone());
        let result = look();
        before.into_iter().for_each(|lines| *self.lines.lock() = lines);
        result
    }

    fn list_and_report(&self) -> RootResult {
        let (wanted, root) = (self.request.multi_pv, self.root_bounds());
        let of_root = self.known_root().filter(|_| self.wants_one_free_line());
        let principal = self.is_unrestricted().then(|| self.principal_turn());
        let principal = principal.map(|turn| (turn.estimate, self.add_turn(turn)));
        let at_least = if self.is_timed { wanted.min(MIN_REPORTED_LINES) } else { wanted };
        if self.is_unrestricted() && self.lines.lock().lines.len() < at_least {
            self.list_best_turns(at_least, || true);
            self.list_legal_moves(at_least);
        }
        // The graph may be slow to give up a move that the solver has refuted.
        let is_lost = |bounds| self.game.ranking(bounds).upper < 0;
        if principal.is_some_and(|(_, index)| !is_lost(root) && is_lost(self.lines.lock().lines[index].edge.bounds)) {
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
            None => self.several_lines(&lines, if self.leaves.style.reports_unsearched { at_least } else { 1 }, root),
        };
        let margin = candidates[0].score.margin;
        let known = of_root.or_else(|| lines.are_known(1).then(|| lines.known_values()));
        let known = known.map(|values| {
            let score = self.game.score(position, Some((values, self.mover)), margin, 0.0);
            self.game.with_expected(score, self.mover, Some(Sample { values, doubt: 0.0 }))
        });
        drop(lines);
        RootResult { algorithm: self.leaves.algorithm, depth: self.depth(), upper: position.upper, known, candidates }
    }

    /// The root's own choice, unless another move is proven to be safer.
    fn one_line(&self, lines: &RootLines<G>, own: Candidate, position: Bounds<i16>) -> Candidate {
        let (ours, best) = (self.game.ranking(own.bounds), self.game.ranking(position));
        let is_slower = G::urgency(own.bounds) < G::urgency(position);
        let is_outdone = ours.is_ruled_out(best)
            || (best.lower > 0 && (ours.lower <= 0 || is_slower))
            || (best.lower == 0 && own.score.win_probability < 0.5);
        let is_safer =
            |line: &&RootLine<G>| match (self.game.ranking(line.edge.bounds), best.lower >= 0 || best.upper < 0) {
                (bounds, true) => bounds.lower == best.lower,
                (bounds, false) => bounds.upper >= 0,
            };
        let rank = |line: &&RootLine<G>| (G::urgency(line.edge.bounds), line.edge.visits);
        let safer = lines.lines.iter().filter(is_safer).max_by_key(rank).filter(|_| is_outdone);
        safer.map_or(own, |line| self.candidate(line, None, position))
    }

    /// The best lines by their scores. Past `at_least`, those that have not been searched are left out.
    fn several_lines(&self, lines: &RootLines<G>, at_least: usize, root: Bounds<i16>) -> Vec<Candidate> {
        let mut best: Vec<_> =
            lines.best(self.request.multi_pv).into_iter().map(|index| (index, &lines.lines[index])).collect();
        let is_searched = |line: &RootLine<G>| line.edge.visits > 0 || line.edge.is_finished(self.game);
        best.sort_by_key(|&(index, line)| (!is_searched(line), line.is_waiting, Reverse(line.edge.visits), index));
        best.truncate(best.partition_point(|(_, line)| is_searched(line)).max(at_least));
        let mut scored: Vec<_> = best.iter().map(|(_, line)| (self.candidate(line, None, root), &line.edge)).collect();
        // Known values may differ by less than a score shows.
        let fine_rank =
            |edge: &Edge<G::Values>| edge.values.is_known().then(|| known_rank(self.game, edge, self.mover));
        scored.sort_by(|(one, one_edge), (other, other_edge)| {
            let [one_rank, other_rank] = [one_edge, other_edge].map(|edge| fine_rank(edge));
            let by_value = other_rank.map(|rank| rank.0).cmp(&one_rank.map(|rank| rank.0));
            let by_merit = self.game.merit(&other.score).total_cmp(&self.game.merit(&one.score));
            let by_score = other.score.order(&one.score);
            // Without scores, a margin only tells how the rivals divide the rest.
            let by_score =
                if self.game.has_margins_in_wins() || one_rank.is_none() { by_score } else { Ordering::Equal };
            by_merit.then(by_value).then(by_score).then(other_rank.cmp(&one_rank))
        });
        // Among many lines with few visits, the highest score is mostly luck, and is no move to play.
        let most = scored.iter().filter(|(_, edge)| !edge.values.is_known()).map(|(_, edge)| edge.visits).max();
        let is_reliable = |(candidate, edge): &(Candidate, &Edge<G::Values>)| match self.game.ranking(candidate.bounds)
        {
            Bounds { upper: ..0, .. } => false,
            Bounds { lower: 1.., .. } | Bounds { lower: 0, upper: 0 } => true,
            _ => edge.values.is_known() || edge.visits * 8 >= most.unwrap_or(0).min(8 * RELIABLE_VISITS),
        };
        if let Some(first) = scored.iter().position(is_reliable) {
            scored[..=first].rotate_right(1);
        }
        let nearest_win = (0..scored.len()).rev().max_by_key(|&index| G::urgency(scored[index].1.bounds)).unwrap_or(0);
        if is_surer(self.game, scored[nearest_win].1, scored[0].1, self.mover) {
            scored[..=nearest_win].rotate_right(1);
        }
        scored.into_iter().map(|(candidate, _)| candidate).collect()
    }
}
