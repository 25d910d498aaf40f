//! Reading whole moves and lines off the tree.

use super::Mcts;
use super::edge::{Edge, proof_of};
use crate::games::{Game, Move, Step, Steps};
use crate::search::moves::{after, is_turn_over, whole_moves};
use crate::search::root::{Candidate, RootResult, inexact_score};
use crate::search::{Outcome, Score};
use std::collections::HashSet;

/// Orders sibling edges: proven wins, then by playouts, then proven losses.
fn rank(edge: &Edge) -> (u8, u64) {
    let class = match edge.proof() {
        Some(Outcome::Win) => 2,
        Some(Outcome::Draw) | None => 1,
        Some(Outcome::Loss) => 0,
    };
    (class, (edge.playouts() as u64) << 16 | (edge.rave.get().1 * 65_535.0) as u64)
}

/// The best of some sibling edges; the first of equals. A sure draw beats an unproven edge whose mean is lower.
fn best(edges: &[Edge]) -> Option<&Edge> {
    let best = edges.iter().rev().max_by_key(|edge| rank(edge))?;
    let draw = edges.iter().find(|edge| edge.proof() == Some(Outcome::Draw));
    draw.filter(|_| best.proof().is_none() && best.results.get().1 < 0.5).or(Some(best))
}

impl<G: Game> Mcts<'_, G> {
    /// Extends `path` along the best edges that have been visited.
    fn extend<'t>(&'t self, path: &mut Vec<&'t Edge>) {
        let mut last = path.last().copied().unwrap_or(&self.tree.root);
        while let Some(next) = best(last.children()).filter(|edge| edge.playouts() > 0.0 || edge.proof().is_some()) {
            path.push(next);
            last = next;
        }
    }

    fn steps_of(&self, path: &[&Edge]) -> Vec<Step> {
        match (&self.root_moves, path) {
            (Some(moves), [first, rest @ ..]) => {
                moves[usize::from(first.step.0)].iter().copied().chain(rest.iter().map(|edge| edge.step)).collect()
            }
            _ => path.iter().map(|edge| edge.step).collect(),
        }
    }

    /// The length of the most-visited line, in whole moves.
    pub(super) fn depth(&self) -> u32 {
        let mut path = vec![];
        self.extend(&mut path);
        whole_moves(&**self.root.game, self.root.state, &self.steps_of(&path)).len() as u32
    }

    /// Finishes a turn that the tree has only begun: by RAVE among the last edges, and else by priority.
    fn finish_turn(&self, steps: &[Step], last_edges: &[Edge]) -> Move {
        let (game, mover) = (&**self.root.game, self.root.game.player(self.root.state));
        let (mut turn, mut state) = (steps.iter().copied().collect::<Move>(), after(game, self.root.state, steps));
        while !is_turn_over(game, &state, mover) {
            let rave =
                |step: &Step| last_edges.iter().find(|edge| edge.step == *step).map_or(0.0, |edge| edge.rave.get().1);
            let Some(step) = Steps::ranked(game, &state).into_iter().rev().max_by(|a, b| rave(a).total_cmp(&rave(b)))
            else {
                break;
            };
            turn.push(step);
            state = game.apply(&state, step);
        }
        turn
    }

    /// The candidate that starts with `path`, which is not empty, and how many edges its first move takes.
    fn candidate(&self, path: &[&Edge]) -> (Candidate, usize) {
        let (game, state) = (&**self.root.game, self.root.state);
        let steps = self.steps_of(path);
        let mut pv = whole_moves(game, state, &steps);
        let length = if self.root_moves.is_some() { 1 } else { pv.first().map_or(path.len(), |first| first.len()) };
        let (turn, finished) = (&path[..length], !pv.is_empty());
        if !finished {
            pv.push(self.finish_turn(&steps, if length > 1 { path[length - 2].children() } else { &[] }));
        }
        // The last edge that has a fair share of the playouts tells most about the move.
        let representative =
            turn.iter().rev().find(|edge| edge.playouts() * 8.0 >= turn[0].playouts().min(8000.0)).unwrap_or(&turn[0]);
        let (playouts, mean) = representative.results.get();
        let outcome = turn[length - 1].proof().filter(|&outcome| finished || outcome == Outcome::Loss);
        let next = after(game, state, &pv[0]);
        let (lower, upper) = game.bounds(&next);
        let score = match (outcome, game.value_per_point()) {
            (Some(outcome), Some(unit)) if lower == upper => {
                let value = if game.player(&next) == game.player(state) { lower } else { -lower };
                Score::proven(outcome, f64::from(value) / f64::from(unit), true)
            }
            _ => inexact_score(
                outcome,
                representative.margin().into(),
                if playouts > 0.0 {
                    game.playout_win_probability(state, mean.into(), representative.margin().into())
                } else {
                    0.5
                },
            ),
        };
        (Candidate { pv, score }, length)
    }

    /// Takes the best line, then again and again the most-visited way to leave the turns taken so far.
    pub(super) fn best_lines(&self) -> RootResult {
        let (game, state, edges) = (&**self.root.game, self.root.state, self.tree.root.children());
        // Read first: proofs only expand, so the best line below attains it.
        let proof = proof_of(edges);
        let (mut candidates, mut seen) = (vec![], HashSet::new());
        let first = best(edges).into_iter().collect::<Vec<_>>();
        let mut deviations: Vec<(Vec<&Edge>, usize)> = vec![(first, 0)];
        let mut tries = 0;
        while candidates.len() < self.request.multi_pv && tries < 20 * self.request.multi_pv.min(200) {
            tries += 1;
            let next = (0..deviations.len()).rev().max_by_key(|&at| deviations[at].0.last().map(|edge| rank(edge)));
            let Some((mut path, fixed)) = next.map(|at| deviations.remove(at)) else { break };
            self.extend(&mut path);
            let (candidate, length) = self.candidate(&path);
            if seen.insert(game.format_move(&candidate.pv[0])) {
                candidates.push(candidate);
            }
            for level in (fixed..length).filter(|_| self.request.multi_pv > 1) {
                let siblings = if level == 0 { edges } else { path[level - 1].children() };
                let others = siblings.iter().filter(|&other| !std::ptr::eq(other, path[level]));
                deviations.extend(others.map(|other| ([&path[..level], &[other]].concat(), level + 1)));
            }
        }
        // The most-visited move stays first; the rest are easier to read by score.
        candidates[1..].sort_by(|a, b| b.score.win_probability.total_cmp(&a.score.win_probability));
        // A line with few playouts can look better by luck than one that search prefers.
        for place in 1..candidates.len() {
            let (above, score) = (candidates[place - 1].score, &mut candidates[place].score);
            if score.outcome.is_none() && above.outcome.is_none() {
                *score =
                    Score::estimate(score.margin.min(above.margin), score.win_probability.min(above.win_probability));
            }
        }
        let (lower, upper) = game.bounds(state);
        let exact = lower == upper && candidates[0].score.exact;
        let proof = proof.filter(|&proof| candidates[0].score.outcome == Some(proof)).map(|outcome| (outcome, exact));
        RootResult { algorithm: "mcts", depth: self.depth(), proof, candidates }
    }
}
