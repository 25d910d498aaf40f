//! One simulation's way down the graph and back up. It can pause wherever it needs a position or an evaluation, so one
//! loop serves a quick playout, a batch for a host, and many games of self-play in step.

use super::leaves::{Expansion, Style};
use super::node::{Backup, Edge, Graph, Node, SharedNode, Summary};
use super::params::*;
use super::place::Place;
use super::selection::Selection;
use crate::games::{BatchPlan, Bounds, Evaluation, Evaluator, Player, PlayerValues, Prospects, Steps, Visit};
use crate::search::{Chooser, Searchable};
use parking_lot::Mutex;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

/// The edge by which a simulation comes to a position, and who took it.
pub(super) type Arrival<V> = (Player, Edge<V>);

pub(super) struct Descent<G: Searchable> {
    /// The nodes that it has passed, each with the index of the edge that it took.
    path: Vec<(SharedNode<G::Values>, usize)>,
    /// A bit for the key of each of those, which rules out most repetitions at once.
    seen: [u64; 4],
    pub place: Place<G>,
    arrival: Option<Arrival<G::Values>>,
    pub stage: Stage<G::Values>,
    /// As [`Deal::learner`](super::Deal::learner).
    pub learner: Option<Player>,
}

#[derive(Clone, Copy)]
pub(super) enum Stage<V> {
    /// Its position must be fetched.
    Unfetched,
    /// Its position must be evaluated.
    Leaf(Summary<V>),
    /// With the leaf's place in the batch that evaluated it, if one did.
    Done(Backup<V>, Option<usize>),
    /// It is dropped, since it would only repeat the work of another.
    Collided,
}

impl<G: Searchable> Descent<G> {
    pub fn new(place: Place<G>) -> Self {
        Self { path: vec![], seen: [0; 4], place, arrival: None, stage: Stage::Unfetched, learner: None }
    }

    /// Starts again, after it has been backed up.
    #[inline]
    pub fn restart(&mut self, place: &Place<G>, arrival: Option<Arrival<G::Values>>) {
        (self.seen, self.place, self.arrival) = ([0; 4], place.clone(), arrival);
    }

    /// Whether its position has been visited before.
    pub fn is_on_known_ground(&self) -> bool {
        self.arrival.is_some_and(|(_, edge)| edge.visits > 0)
    }

    /// Notes a node, and returns whether it is on the path already.
    #[inline]
    fn repeats(&mut self, node: &SharedNode<G::Values>) -> bool {
        let (word, bit) = (&mut self.seen[self.place.key as usize >> 6 & 3], 1 << (self.place.key & 63));
        let may_repeat = std::mem::replace(word, *word | bit) & bit != 0;
        may_repeat && self.path.iter().any(|(earlier, _)| Arc::ptr_eq(earlier, node))
    }
}

/// What one thread needs to move descents through a graph.
pub(super) struct Walker<'a, G: Searchable> {
    pub game: &'a G,
    pub graph: &'a Graph<G::Values>,
    pub evaluator: &'a mut dyn Evaluator<G::State, G::Values>,
    pub style: &'a Style,
    pub selection: Selection,
    pub plan: BatchPlan,
    /// The visits that the last evaluation counted as.
    pub batch: i64,
}

impl<G: Searchable> Walker<'_, G> {
    /// Descends as far as it can without waiting.
    #[inline]
    pub fn advance(&mut self, descent: &mut Descent<G>) {
        descent.stage = loop {
            if let Break(stage) = self.step(descent, None) {
                break stage;
            }
        };
    }

    /// Follows one edge: the given one, or else the selected one.
    #[inline]
    pub fn step(&mut self, descent: &mut Descent<G>, given: Option<usize>) -> ControlFlow<Stage<G::Values>> {
        let game = self.game;
        if !game.is_at_hand(&descent.place.state) {
            return Break(Stage::Unfetched);
        }
        let shared = match self.graph.get(descent.place.key) {
            Some(node) => node,
            None => self.reach_leaf(&descent.place, descent.arrival)?,
        };
        // A position that repeats is worth what it was worth the first time round.
        let (repeats, mut node) = (descent.repeats(&shared), shared.lock());
        let is_finished = descent.arrival.is_some() && self.is_finished(node.proven(game), node.is_known);
        if is_finished || repeats || descent.path.len() >= MAX_PATH {
            return Break(self.unchanged(node.summary(game)));
        }
        // A player who learns nothing from this descent would make the same untried choice every time.
        let is_blind =
            descent.learner.is_some_and(|it| it != node.player()) && node.edge_visits < node.edges.len() as i64;
        let index = given.unwrap_or_else(|| match is_blind {
            true => usize::from(node.turn) % node.edges.len(),
            false => self.selection.select(game, &node, self.batch as f32, self.plan),
        });
        node.edges[index].in_flight += 1;
        node.turn = node.turn.wrapping_add((is_blind || self.selection.is_round_robin()).into());
        let (mover, edge) = (node.mover, node.edges[index]);
        drop(node);
        descent.path.push((shared, index));
        if self.is_finished(edge.bounds, edge.values.is_known()) {
            return Break(self.unchanged(Summary { mover, visits: 0, values: edge.values, bounds: edge.bounds }));
        }
        (descent.place, descent.arrival) = (descent.place.child(game, edge.step), Some((mover, edge)));
        let is_taken = self.plan.simulations > 1 && !self.style.is_sampled && edge.visits == 0 && edge.in_flight > 1;
        if is_taken && self.graph.get(descent.place.key).is_none() { Break(Stage::Collided) } else { Continue(()) }
    }

    #[inline]
    fn is_finished(&self, bounds: Bounds<i16>, is_known: bool) -> bool {
        match G::COUNTS_DISTANCE && self.selection == Selection::Hastening {
            true => bounds.is_solved(),
            false => is_known || self.game.ranking(bounds).is_solved(),
        }
    }

    /// A visit that evaluates nothing, and counts as much as any other.
    #[inline]
    fn unchanged(&self, below: Summary<G::Values>) -> Stage<G::Values> {
        Stage::Done(Backup { sample: below.values, visits: self.batch, below }, None)
    }

    /// Gives a position its node, unless the descent ends there.
    fn reach_leaf(
        &mut self,
        place: &Place<G>,
        arrival: Option<Arrival<G::Values>>,
    ) -> ControlFlow<Stage<G::Values>, SharedNode<G::Values>> {
        let (game, state) = (self.game, &place.state);
        // Only whole moves are proven, so that a proof always comes with the move that attains it.
        let ends_turn = arrival.is_some_and(|(player, _)| game.ends_move(state, player));
        let bounds = if ends_turn { game.narrow(game.bounds(state)) } else { game.unknown() };
        let edge = arrival.map(|(_, edge)| edge).filter(|_| !self.style.is_sampled);
        let (visits, values) = edge.map_or((0, G::Values::EVEN), |edge| (edge.visits, edge.values));
        let known = Summary { mover: game.player(state), visits, values, bounds };
        if let Some(values) = self.style.is_sampled.then(|| game.final_values(state)).flatten() {
            return Break(self.unchanged(Summary { values, ..known }));
        }
        if bounds.is_solved() && game.value_per_point().is_some() {
            let solved = || solved_values(game, self.evaluator, known.mover, bounds, values);
            return Break(self.unchanged(Summary { values: game.final_values(state).unwrap_or_else(solved), ..known }));
        }
        let is_due = || match self.style.expansion {
            Expansion::After { evaluations, .. } if ends_turn => visits >= self.batch * evaluations,
            Expansion::After { visits_in_turn, .. } => visits >= visits_in_turn,
            Expansion::ByPolicy { skips_forced_steps } => {
                skips_forced_steps && !ends_turn && game.ranked_steps(state).len() == 1
            }
        };
        match arrival.is_some() && !bounds.is_solved() && is_due() {
            true => Continue(self.expand(place, known)),
            false => Break(Stage::Leaf(known)),
        }
    }

    fn expand(&mut self, Place { state, key }: &Place<G>, own: Summary<G::Values>) -> SharedNode<G::Values> {
        let (game, mut steps) = (self.game, Steps::default());
        if !self.evaluator.policy(state, &mut steps) {
            game.steps(state, &mut steps);
        }
        let mut node = Node::new(own, steps, self.style, game.unknown());
        (node.chooser, node.is_mid_move) = (game.chooser(state), game.is_mid_move(state));
        if node.chooser == Chooser::Chance {
            node.edges.iter_mut().for_each(|edge| edge.prior = game.odds(state, edge.step));
        } else if self.style.selection.keeps_rave() {
            node.labels = game.labels(state);
        }
        self.graph.insert(*key, Arc::new(Mutex::new(node)))
    }

    /// Ends a descent at [`Stage::Leaf`] with the evaluation of its position, which had this place in its batch.
    #[inline]
    pub fn take(&mut self, descent: &mut Descent<G>, evaluation: Evaluation<G::Values>, leaf: usize) {
        let Stage::Leaf(known) = descent.stage else { return };
        self.batch = evaluation.visits.max(1).into();
        let sample = evaluation.values.estimated();
        let mut below = Summary { visits: 0, values: sample, ..known };
        let has_policy = matches!(self.style.expansion, Expansion::ByPolicy { .. });
        if (has_policy || descent.arrival.is_none()) && !known.bounds.is_solved() {
            // A node that was recycled starts from what its edge remembers.
            let visits = known.visits + self.batch;
            let values = known.values.shifted(known.values, sample, self.batch as f32 / visits as f32);
            below = self.expand(&descent.place, Summary { visits, values, ..known }).lock().summary(self.game);
        }
        descent.stage = Stage::Done(Backup { sample, visits: self.batch, below }, Some(leaf));
    }

    /// Gives what there is to back up above the descent's start. One that is not done only has its virtual losses removed.
    #[inline]
    pub fn back_up(&mut self, descent: &mut Descent<G>) -> Option<Backup<G::Values>> {
        let game = self.game;
        let mut done = if let Stage::Done(backup, leaf) = descent.stage { Some((backup, leaf)) } else { None };
        while let Some((node, index)) = descent.path.pop() {
            let mut node = node.lock();
            node.edges[index].in_flight -= 1;
            let Some((backup, leaf)) = &mut done else { continue };
            if self.style.is_sampled {
                backup.below.visits = 0;
                if descent.learner.is_some_and(|learner| learner != node.player()) {
                    continue;
                }
            }
            if self.selection.is_round_robin() {
                backup.visits = (node.edges[index].visits == 0).into();
            }
            if self.style.selection.keeps_rave() && backup.visits > 0 && node.chooser != Chooser::Chance {
                self.update_rave(&mut node, index, backup, *leaf);
            }
            node.back_up(game, index, backup, &|mover, bounds, values| {
                solved_values(game, self.evaluator, mover, bounds, values)
            });
            backup.below = node.summary(game);
        }
        done.map(|(backup, _)| backup)
    }

    /// Credits each of the node's steps with the playouts in which its player took it, here or further down.
    #[inline]
    fn update_rave(
        &mut self,
        node: &mut Node<G::Values>,
        index: usize,
        backup: &Backup<G::Values>,
        leaf: Option<usize>,
    ) {
        let (player, Edge { step, visits, rave, .. }) = (node.player(), node.edges[index]);
        let (result, usual) = (backup.sample.of(player).result, node.mean.of(player).result);
        // A step's first visit is a fair test of what RAVE expected of it.
        let (least, half) = RAVE_SCORING_WEIGHTS;
        let trial = (visits == 0 && rave.count >= least)
            .then(|| ((rave.mean - usual) * rave.count / (rave.count + half), result - usual));
        let visit = Visit { leaf, player, step, labels: &node.labels, result, visits: backup.visits, trial };
        let Some(tallies) = self.evaluator.tallies(visit) else { return };
        let (settled, interval) = RAVE_THINNING;
        if self.style.is_quick && node.edge_visits > settled && node.edge_visits / backup.visits % interval != 0 {
            return;
        }
        for edge in &mut node.edges {
            let step = usize::from(edge.step.0);
            if tallies.taken[step] > 0 {
                let (taken, points) = (f32::from(tallies.taken[step]), f32::from(tallies.points[step]));
                let count = taken * tallies.weights.0;
                edge.rave.add(count, count * tallies.floor + points * tallies.weights.1);
            }
        }
    }
}

/// The values of a move with solved `bounds`. Where values do not measure the lead, its estimate in `values` stays.
pub(super) fn solved_values<G: Searchable>(
    game: &G,
    evaluator: &dyn Evaluator<G::State, G::Values>,
    mover: Player,
    bounds: Bounds<i16>,
    values: G::Values,
) -> G::Values {
    let result = 0.5 + 0.5 * f32::from(game.ranking(bounds).lower.signum());
    let margin = game.value_per_point().map_or(values.of(mover).margin, |_| game.lead(bounds.lower.into()) as f32);
    values.settled(mover, Prospects { utility: evaluator.utility(result, margin), result, margin })
}
