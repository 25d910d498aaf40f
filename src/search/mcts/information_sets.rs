//! The driver for games with hidden hands: MCTS over information sets (Cowling, Powley and Whitehouse, 2012). Each
//! simulation starts from a fresh deal, and each edge keeps the mean of its own samples.

use super::choice::ordinal;
use super::descent::{Descent, Walker};
use super::leaves::{Forecast, Leaves};
use super::node::{Backup, Graph};
use super::params::*;
use super::place::{KeptGraph, Place};
use super::simulation::{batch_size, complete};
use crate::games::{AnyEvaluator, BatchPlan, Interrupted, KeepGoing, Move, Player, PlayerValues, Rng, mix};
use crate::search::root::{Candidate, RootResult, TurnSearch};
use crate::search::tree_budget::Recycle;
use crate::search::{Analysis, Context, Control, Reason, Request, RootPosition, Score, Search, Searchable, Worker};
use parking_lot::Mutex;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

/// A game whose keys are those of information sets, and in which chance has no steps.
pub(crate) trait Dealer: Searchable {
    /// Positions for so many simulations to start from. With `is_at_root`, they are in the root's information set.
    fn deal(
        &self,
        count: usize,
        is_at_root: bool,
        rng: &mut Rng,
        keep_going: KeepGoing,
    ) -> Result<Vec<Deal<Self::State>>, Interrupted>;

    /// Whether the other players learn to answer the mover's strategy, so that the visits are a mixed strategy.
    fn do_others_adapt(&self) -> bool;
}

pub(crate) struct Deal<S> {
    pub state: S,
    /// The only player whose nodes take in the result, unless all do.
    pub learner: Option<Player>,
}

pub(in crate::search) struct InformationSets<'a, G: Dealer> {
    position: &'a RootPosition<'a, G>,
    game: &'a G,
    request: &'a Request,
    leaves: Leaves<G>,
    graph: Arc<Graph<G::Values>>,
    root: Place<G>,
    /// The mean of all simulations, and their count.
    overall: Mutex<(G::Values, i64)>,
    /// For reports.
    evaluator: Mutex<AnyEvaluator<'a, G::State, G::Values>>,
}

/// A whole move from the root.
struct Tried<V> {
    steps: Move,
    visits: i64,
    values: V,
}

impl<'a, G: Dealer> InformationSets<'a, G> {
    /// The graph is not kept, since the session's next search may be for another player.
    pub fn new(position: &'a RootPosition<'a, G>, control: &Control<'a>, leaves: Leaves<G>) -> Self {
        let (game, graph) = (&**position.game, Graph::new(control.context.resources.states.budget()));
        graph.account().set_idle(false);
        let (root, evaluator) = (Place::root(game, position.state), (leaves.evaluator)(game).into());
        Self {
            position,
            game,
            request: control.request,
            leaves,
            graph,
            root,
            overall: (G::Values::EVEN, 0).into(),
            evaluator,
        }
    }

    /// Hands the graph over to be freed, which would delay the answer.
    pub fn discard(self, context: Context) {
        let (game, algorithm) = (self.position.game.clone(), self.leaves.algorithm);
        context.resources.states.discard(Box::new(KeptGraph { game, root: self.root, algorithm, graph: self.graph }));
    }

    fn root_visits(&self) -> i64 {
        self.graph.get(self.root.key).map_or(0, |node| node.lock().edge_visits)
    }

    /// Moves a descent from the root along the given steps, as far as there are nodes.
    fn follow(&self, steps: &Move, walker: &mut Walker<G>, descent: &mut Descent<G>) {
        for &step in steps.iter() {
            let node = self.graph.get(descent.place.key);
            let index = node.and_then(|node| node.lock().edges.iter().position(|edge| edge.step == step));
            match walker.step(descent, index) {
                Break(stage) => return descent.stage = stage,
                Continue(()) => {}
            }
        }
        walker.advance(descent);
    }

    /// Adds the moves that begin with `prefix` and have been tried.
    fn list(&self, place: &Place<G>, prefix: &Move, tried: &mut Vec<Tried<G::Values>>) {
        let Some(edges) = self.graph.get(place.key).map(|node| node.lock().edges.clone()) else { return };
        for edge in edges.iter().filter(|edge| edge.visits > 0) {
            let (child, steps) =
                (place.child(self.game, edge.step), prefix.iter().copied().chain([edge.step]).collect());
            match self.game.is_mid_move(&child.state) {
                true => self.list(&child, &steps, tried),
                false => tried.push(Tried { steps, visits: edge.visits, values: edge.values }),
            }
        }
    }

    /// A move about as good as the surest, drawn by the visits. Those that any move gets just to explore it do not count.
    fn draw(&self, tried: &[Tried<G::Values>], surest: usize) -> Option<usize> {
        let floor = tried.iter().map(|each| each.visits).max()? as f64 * EXPLORING_SHARE;
        let utility = |each: &Tried<G::Values>| each.values.of(self.game.player(self.position.state)).utility;
        let least = utility(&tried[surest]) - MIXING_MARGIN * self.game.spread();
        let weight =
            |each: &Tried<G::Values>| if utility(each) < least { 0.0 } else { (each.visits as f64 - floor).max(0.0) };
        let mut rng = Rng::new(mix(self.request.seed ^ self.root.key, self.root_visits() as u64));
        rng.weighted(&Vec::from_iter(tried.iter().map(weight)))
    }

    fn score(&self, values: G::Values, visits: i64) -> Score {
        let (game, state) = (self.game, self.position.state);
        let Forecast { chance, margin, sample } =
            self.leaves.forecast(game, &**self.evaluator.lock(), state, game.player(state), (values, visits));
        game.with_expected(Score::estimate(margin, chance), game.player(state), Some(sample))
    }

    fn candidate(&self, Tried { steps, visits, values }: Tried<G::Values>) -> Candidate {
        // What follows a move differs from deal to deal, so a line has only the one.
        Candidate {
            pv: vec![steps],
            bounds: self.game.unknown(),
            score: self.score(values, visits),
            visits: Some(visits as u64),
        }
    }

    /// The moves that may be played and have been tried, by their means, and the place of the surest.
    fn ranked(&self) -> (Vec<Tried<G::Values>>, Option<usize>) {
        let (game, given, mut tried) = (self.game, &self.position.moves, vec![]);
        self.list(&self.root, &Move::default(), &mut tried);
        tried.retain(|each| given.is_empty() || given.contains(&each.steps));
        let utility = |each: &Tried<G::Values>| each.values.of(game.player(self.position.state)).utility;
        tried.sort_by(|one, other| utility(other).total_cmp(&utility(one)));
        // Among moves with few visits, the highest mean is mostly luck.
        let doubt = |each: &Tried<G::Values>| DEALT_DOUBT * game.spread() / (each.visits as f32).sqrt();
        let surest = (0..tried.len()).max_by_key(|&index| ordinal(utility(&tried[index]) - doubt(&tried[index])));
        (tried, surest)
    }
}

impl<G: Dealer> TurnSearch<G> for InformationSets<'_, G> {
    fn work(&self, worker: &mut Worker) {
        let (game, graph, style, given) = (self.game, &*self.graph, self.leaves.style, &self.position.moves);
        let (mut evaluator, mut rng) = ((self.leaves.evaluator)(game), Rng::new(mix(self.request.seed, worker.number)));
        let (mut evaluations, mut simulations) = (vec![], 0);
        let by_depth = self.request.limits.depth.map_or(u64::MAX, |depth| self.leaves.nodes_for(depth));
        for round in 0u64.. {
            if worker.total_nodes() >= by_depth {
                worker.control.finish(Reason::Depth);
            }
            if !worker.tick(0) {
                return;
            }
            let (plan, visits) = (evaluator.plan(), self.root_visits());
            let plan = BatchPlan { spread: plan.spread * DEALT_EXPLORATION, ..plan };
            let most = plan.simulations.min(MAX_DEALT_BATCH);
            let size = batch_size(visits + FIRST_DEALT_VISITS, plan.playouts, worker).clamp(1, most);
            // If the search kept to the given moves, the others would learn that no other is ever played.
            let keeps_to_given = !given.is_empty() && round % 2 == 0;
            let is_at_root = keeps_to_given || visits * SIMULATIONS_PER_ROOT_VISIT <= simulations;
            let Ok(deals) = worker.wait_for(|keep_going| game.deal(size, is_at_root, &mut rng, keep_going)) else {
                return;
            };
            let (evaluator, selection) = (&mut *evaluator, style.selection);
            let mut walker = Walker { game, graph, evaluator, style, selection, plan, batch: 1 };
            let start = |Deal { state, learner }| {
                let mut descent = Descent::new(Place::root(game, &state));
                descent.learner = learner;
                match keeps_to_given {
                    true => self.follow(&given[rng.below(given.len())], &mut walker, &mut descent),
                    false => walker.advance(&mut descent),
                }
                descent
            };
            let mut descents = Vec::from_iter(deals.into_iter().map(start));
            let nodes = complete(&mut walker, &mut descents, &mut evaluations, &mut rng, worker);
            for descent in &mut descents {
                if let Some(Backup { sample, .. }) = walker.back_up(descent) {
                    let (mean, count) = &mut *self.overall.lock();
                    *count += 1;
                    *mean = mean.shifted(*mean, sample, 1.0 / *count as f32);
                }
                worker.control.context.resources.states.budget().make_room();
            }
            simulations += size as i64;
            worker.count(nodes.unwrap_or(0));
            if worker.number == 0 && worker.control.settling.is_due(worker.known_nodes()) {
                let (tried, surest) = self.ranked();
                let best = surest.and_then(|index| game.name_move(self.position.state, &tried[index].steps));
                worker.control.settling.note(best, worker.known_nodes(), || 1);
            }
        }
    }

    fn result(&self) -> RootResult {
        let (game, state, given) = (self.game, self.position.state, &self.position.moves);
        let (mut tried, surest) = self.ranked();
        let drawn = (given.is_empty() && game.do_others_adapt()).then(|| self.draw(&tried, surest?)).flatten();
        drawn.or(surest).into_iter().for_each(|first| tried[..=first].rotate_right(1));
        if tried.is_empty() {
            let steps = given.first().cloned().unwrap_or_else(|| game.legal_move(state, 0));
            tried.push(Tried { steps, visits: 0, values: G::Values::EVEN });
        }
        let candidates = tried.into_iter().take(self.request.multi_pv).map(|each| self.candidate(each)).collect();
        RootResult { algorithm: self.leaves.algorithm, depth: 1, upper: game.max_bound(), known: None, candidates }
    }

    fn ownership(&self, _: &G::State) -> Option<Vec<Vec<f64>>> {
        None
    }
}

/// For a root at which chance is due. Each deal then starts from a throw of its own.
impl<G: Dealer> Search for InformationSets<'_, G> {
    fn work(&self, worker: &mut Worker) {
        TurnSearch::work(self, worker);
    }

    fn analysis(&self) -> Analysis {
        let (game, algorithm, (mean, count)) = (self.game, self.leaves.algorithm, *self.overall.lock());
        let analysis = Analysis::new(game.player(self.position.state), algorithm, 1, self.score(mean, count), vec![]);
        Analysis { evaluator: game.evaluator_name(algorithm).map(String::from), ..analysis }
    }
}
