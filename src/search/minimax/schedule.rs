//! What to do next at the root: deepen the estimates, or try for a proof.

use super::params::*;
use super::root_moves::RootMoves;
use crate::games::{Step, Value};
use crate::search::turn_based::PROOF_NODES_PER_MS;
use crate::search::{Reason, RootPosition, Searchable, Worker};

/// Work on one root move.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub index: usize,
    pub goal: Goal,
    /// The node count at which to give up.
    pub until: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// Its value at a depth, unless that is no more than `alpha`.
    Estimate { depth: u32, alpha: Option<Value>, previous: Value },
    /// A proof that its value is at least `threshold`, or that it is less.
    Test { threshold: Value },
    /// Whether this waiting move attains `threshold` with progress on the mover's next turn.
    ForceProgress { threshold: Value },
    /// The line of best play, given its proven value.
    ExtractPv { value: Value },
}

pub(super) enum TaskResult {
    Value(Value, Vec<Step>),
    OverBudget,
}

#[derive(Clone, Copy)]
pub(super) enum Next {
    Task(Task),
    Finish(Reason),
    GiveUp,
}

#[derive(Clone, Copy)]
enum Phase {
    /// The moves before `index` have been searched at the next depth.
    Deepening {
        index: usize,
    },
    Proving {
        whole_solution: bool,
        since: u64,
        until: u64,
    },
}

pub(super) struct Schedule {
    /// The deepest finished iteration.
    pub depth: u32,
    pub depth_limit: u32,
    phase: Phase,
    /// The new values of the reported moves, held back until all have one so that depths are never compared.
    pending: Vec<(Value, Vec<Step>)>,
    /// The nodes that a solution is expected to take, if the game can tell, and those spent on attempts.
    proof_cost: Option<u64>,
    proof_nodes: u64,
    proof_only: bool,
    is_slow_to_evaluate: bool,
    /// The nodes that deepening had taken at the end of the last iteration, and of the one before.
    deepening_nodes: [u64; 2],
    /// The node count up to which a solved search works on the distance to the end.
    hastening_limit: Option<u64>,
}

impl Schedule {
    pub fn new<G: Searchable>(position: &RootPosition<G>, depth_limit: Option<u32>) -> Self {
        Self {
            depth: 0,
            depth_limit: depth_limit.unwrap_or(u32::MAX),
            phase: Phase::Deepening { index: 0 },
            pending: vec![],
            proof_cost: position.game.difficulty(position.state).map(|difficulty| 1 << difficulty.min(62)),
            proof_nodes: 0,
            proof_only: false,
            is_slow_to_evaluate: position.game.is_slow_to_evaluate(),
            deepening_nodes: [0; 2],
            hastening_limit: None,
        }
    }

    /// Leaves out deepening, and tries for the solution with no budget.
    pub fn only_prove(&mut self) {
        (self.proof_only, self.phase) = (true, Phase::Proving { whole_solution: true, since: 0, until: u64::MAX });
    }

    pub fn next<G: Searchable>(&mut self, root: &mut RootMoves<G>, worker: &Worker) -> Next {
        let nodes = worker.total_nodes();
        let left = || worker.control.nodes_left(nodes, PROOF_NODES_PER_MS);
        loop {
            if root.is_hastening {
                let until = self.hastening_limit.unwrap_or(0);
                match root.test_for_solution().filter(|_| nodes < until) {
                    Some((index, threshold)) => {
                        return Next::Task(Task { index, goal: Goal::Test { threshold }, until });
                    }
                    None => root.is_hastening = false,
                }
            }
            // Bounds change only while proving, and a check for each of many root moves would add up.
            if !matches!(self.phase, Phase::Deepening { index: 1.. }) && root.is_finished() {
                if G::urgency(root.moves[0].bounds) != 0 && self.hastening_limit.is_none() {
                    (root.is_hastening, self.hastening_limit) =
                        (true, Some(worker.hastening_limit(MIN_HASTENING_NODES)));
                    continue;
                }
                if let Some((index, threshold)) = root.test_for_progress() {
                    return Next::Task(Task { index, goal: Goal::ForceProgress { threshold }, until: u64::MAX });
                }
                let Some(index) = root.moves[..root.lines].iter().position(|root_move| !root_move.has_proven_pv) else {
                    return Next::Finish(Reason::Solved);
                };
                let goal = Goal::ExtractPv { value: root.moves[index].proven_value::<G>() };
                return Next::Task(Task { index, goal, until: nodes + nodes / 16 / root.lines as u64 + 5000 });
            }
            match self.phase {
                Phase::Deepening { .. } if self.proof_only => return Next::GiveUp,
                Phase::Deepening { .. } if self.depth >= self.depth_limit.min(MAX_DEPTH) => {
                    return Next::Finish(Reason::Depth);
                }
                Phase::Deepening { index } if index < root.moves.len() => {
                    let alpha = (index >= root.lines).then(|| root.alpha_for(index));
                    let goal = Goal::Estimate { depth: self.depth + 1, alpha, previous: root.moves[index].estimate };
                    return Next::Task(Task { index, goal, until: u64::MAX });
                }
                Phase::Deepening { .. } => {
                    self.depth += 1;
                    // Only the moves that the root has left out can change anything.
                    if !root.is_finished() && root.test_for_solution().is_none() && self.depth < self.depth_limit {
                        return Next::GiveUp;
                    }
                    root.sort_by_estimate(root.lines..root.moves.len());
                    self.phase = self.after_iteration(nodes, left(), root.is_mate(root.moves[0].estimate));
                }
                Phase::Proving { whole_solution, since, until } => {
                    match if whole_solution { root.test_for_solution() } else { root.test_for_outcome() } {
                        Some((index, threshold)) if nodes < until => {
                            return Next::Task(Task { index, goal: Goal::Test { threshold }, until });
                        }
                        _ => {
                            self.proof_nodes += nodes.saturating_sub(since);
                            self.phase = Phase::Deepening { index: 0 };
                        }
                    }
                }
            }
        }
    }

    fn after_iteration(&mut self, nodes: u64, left: u64, sees_mate: bool) -> Phase {
        let deepening_nodes = nodes.saturating_sub(self.proof_nodes);
        // Iterations stop growing once they reach the end of every line.
        let has_levelled_off = self.deepening_nodes[1] > deepening_nodes / 4 * 3;
        self.deepening_nodes = [deepening_nodes, self.deepening_nodes[0]];
        let proving = |whole_solution, budget: u64| Phase::Proving {
            whole_solution,
            since: nodes,
            until: nodes.saturating_add(budget),
        };
        if self.depth >= MAX_DEPTH {
            return proving(true, u64::MAX);
        }
        let Some(proof_cost) = self.proof_cost else {
            let is_due = self.is_slow_to_evaluate || sees_mate || has_levelled_off || self.depth >= self.depth_limit;
            let share = if is_due { deepening_nodes * BLIND_PROOF_SHARE } else { deepening_nodes / EARLY_PROOF_SHARE };
            return proving(true, share.saturating_sub(self.proof_nodes));
        };
        let is_due = deepening_nodes >= proof_cost / DEEPENING_BEFORE_PROOF
            && deepening_nodes >= self.proof_nodes / DEEPENING_BETWEEN_PROOFS;
        if self.depth >= self.depth_limit {
            let deep_enough = proof_cost <= 1 << self.depth.min(FINAL_PROOF_UP_TO);
            if deep_enough { proving(true, 64 * proof_cost) } else { Phase::Deepening { index: 0 } }
        } else if is_due && proof_cost / 4 <= left {
            proving(true, deepening_nodes.saturating_mul(PROOF_BUDGET).min(left / 4 * 3))
        } else if deepening_nodes >= proof_cost / OUTCOME_REACH && proof_cost / 4 > left {
            proving(false, (deepening_nodes / OUTCOME_SHARE).saturating_sub(self.proof_nodes))
        } else {
            Phase::Deepening { index: 0 }
        }
    }

    pub fn record<G: Searchable>(&mut self, root: &mut RootMoves<G>, task: &Task, result: TaskResult) {
        let index = task.index;
        let (value, line) = match result {
            TaskResult::Value(value, line) => (Some(value), line),
            TaskResult::OverBudget => (None, vec![]),
        };
        match (task.goal, value) {
            (Goal::Estimate { alpha, previous, .. }, value) => {
                self.phase = Phase::Deepening { index: index + 1 };
                if alpha.is_some() {
                    root.set_estimate(index, value.unwrap_or(previous), line);
                    return root.promote_by_estimate(index);
                }
                self.pending.push((value.unwrap_or(previous), line));
                if self.pending.len() == root.lines {
                    root.previous_best = root.moves[0].is_searched.then_some(root.moves[0].estimate);
                    for (index, (value, line)) in self.pending.drain(..).enumerate() {
                        root.set_estimate(index, value, line);
                    }
                    root.sort_by_estimate(0..root.lines);
                }
            }
            (Goal::Test { threshold }, Some(bound)) => root.record_bound(index, threshold, bound),
            (Goal::Test { .. }, None) => {
                root.is_hastening = false;
                if let Phase::Proving { until, .. } = &mut self.phase {
                    *until = 0;
                }
            }
            (Goal::ForceProgress { threshold }, bound) => {
                root.record_progress(index, threshold, bound >= Some(threshold));
            }
            (Goal::ExtractPv { .. }, _) => (root.moves[index].line, root.moves[index].has_proven_pv) = (line, true),
        }
    }
}
