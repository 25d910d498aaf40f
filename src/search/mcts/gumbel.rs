//! The root's policy in self-play: Gumbel AlphaZero (Danihelka and others, 2022), for one step. It improves on a policy
//! even with a few evaluations.

use super::descent::{Descent, Stage, Walker};
use super::leaves::Style;
use super::node::{Edge, Graph, Node};
use super::place::Place;
use crate::games::entry::{Choice, PausedSearch};
use crate::games::{BatchPlan, Evaluator, PlayerValues, Rng, ZeroSum};
use crate::search::Searchable;
use std::ops::ControlFlow;
use std::sync::Arc;

/// The paper's c_visit and c_scale, which weigh action values against logits.
const C_VISIT: f32 = 50.0;
const C_SCALE: f32 = 0.1;
/// Action values are normalised by at least this range, so that noise between nearly equal steps stays small.
const MIN_RANGE: f32 = 0.075;

pub(crate) struct GumbelSearch<G: Searchable> {
    game: Arc<G>,
    graph: Arc<Graph<G::Values>>,
    root: Place<G>,
    descent: Descent<G>,
    /// The steps that are sampled at the root. Each round of sequential halving makes about that many visits.
    width: usize,
    /// The root's edges that halving has kept, each with its Gumbel noise.
    candidates: Vec<(usize, f32)>,
    /// The root's edges that this round has yet to visit.
    queue: Vec<usize>,
}

impl<G: Searchable> GumbelSearch<G> {
    pub fn new(game: Arc<G>, state: &G::State, width: usize) -> Self {
        let (root, graph) = (Place::root(&*game, state), Graph::with_capacity(usize::MAX));
        Self { descent: Descent::new(root.clone()), game, graph, root, width, candidates: vec![], queue: vec![] }
    }
}

impl<G: Searchable<Values = ZeroSum>> PausedSearch<G::State> for GumbelSearch<G> {
    fn leaf(&self) -> &G::State {
        &self.descent.place.state
    }

    fn resume(&mut self, evaluator: &mut dyn Evaluator<G::State>, rng: &mut Rng) -> Option<Choice> {
        let Self { game, graph, root, descent, width, candidates, queue } = self;
        let (style, mut evaluations) = (&Style::SELF_PLAY, vec![]);
        let (selection, plan) = (style.selection, BatchPlan::SINGLE);
        let mut walker = Walker { game: &**game, graph, evaluator, style, selection, plan, batch: 1 };
        if candidates.is_empty() {
            walker.advance(descent);
        }
        walker.evaluator.evaluate(&[&descent.place.state], rng, &mut || true, &mut evaluations).ok()?;
        walker.take(descent, evaluations[0], 0);
        let node = graph.get(root.key).expect("the root is expanded as it is evaluated");
        while !matches!(descent.stage, Stage::Leaf(_)) {
            walker.back_up(descent);
            if queue.is_empty() {
                let node = node.lock();
                let count = if candidates.is_empty() { *width } else { candidates.len().div_ceil(2) };
                if candidates.is_empty() {
                    let mut gumbel = || -libm::log(-libm::log(rng.fraction().max(1e-9))) as f32;
                    *candidates = (0..node.edges.len()).map(|edge| (edge, gumbel())).collect();
                }
                let policy = improved_policy(&node);
                candidates.sort_by_cached_key(|&(edge, noise)| (-1e4 * (libm::logf(policy[edge]) + noise)) as i64);
                candidates.truncate(count);
                if let [(edge, _)] = candidates[..] {
                    let Edge { step, visits, values, .. } = node.edges[edge];
                    let utility = if visits > 0 { values } else { node.own.0 }.of(node.mover).utility;
                    return Some(Choice {
                        step,
                        utility,
                        policy: node.edges.iter().map(|edge| edge.step).zip(policy).collect(),
                    });
                }
                *queue =
                    candidates.iter().map(|&(edge, _)| edge).cycle().take(*width - *width % candidates.len()).collect();
            }
            descent.restart(root, None);
            match walker.step(descent, queue.pop()) {
                ControlFlow::Break(stage) => descent.stage = stage,
                ControlFlow::Continue(()) => walker.advance(descent),
            }
        }
        None
    }
}

/// Each edge's prior, raised by its scaled action value. An unvisited edge takes the paper's mixed value.
pub(super) fn improved_policy<V: PlayerValues>(node: &Node<V>) -> Vec<f32> {
    let (utility, visits) = (|values: &V| values.of(node.mover).utility, node.edge_visits as f32);
    let (mut most, mut weight, mut weighted) = (0, f32::MIN_POSITIVE, 0.0);
    for edge in node.edges.iter().filter(|edge| edge.visits > 0) {
        (most, weight, weighted) =
            (most.max(edge.visits), weight + edge.prior, weighted + edge.prior * utility(&edge.values));
    }
    let mixed = (utility(&node.own.0) + visits * weighted / weight) / (1.0 + visits);
    let value = |edge: &Edge<V>| if edge.visits > 0 { utility(&edge.values) } else { mixed };
    let (low, high) = node.edges.iter().map(value).fold((1.0f32, 0.0f32), |(low, high), q| (low.min(q), high.max(q)));
    let gain =
        |value: f32| libm::expf((value - high) * (C_VISIT + most as f32) * C_SCALE / (high - low).max(MIN_RANGE));
    let unvisited = gain(mixed);
    let odds = |edge: &Edge<V>| edge.prior * if edge.visits > 0 { gain(value(edge)) } else { unvisited };
    let mut policy: Vec<f32> = node.edges.iter().map(odds).collect();
    let sum: f32 = policy.iter().sum();
    policy.iter_mut().for_each(|odds| *odds /= sum);
    policy
}
