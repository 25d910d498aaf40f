//! A position in the graph, with an edge for each step, and backup through it.
//!
//! An edge counts its own visits, apart from those of the node that it leads to, and a node's value is the mean of
//! its edges' values by those counts. So a node that several orders of steps share is not counted twice.
//!
//! An edge holds no pointer: a simulation works out each position's key and looks it up. So any node can be recycled
//! at any time. The edges above it keep their statistics, and it is expanded again when it is next needed.

use super::params::*;
use crate::games::{Chooser, Player, PlayerValues, Step, Steps};
use crate::search::bounds::Bounds;
use crate::search::{Pool, Pooled};
use parking_lot::Mutex;
use std::sync::Arc;

pub(super) type Graph<V> = Pool<Mutex<Node<V>>>;
pub(super) type SharedNode<V> = Arc<Mutex<Node<V>>>;

/// The mean result of the playouts in which a player took a step at any later time.
#[derive(Clone, Copy, Default)]
pub(super) struct Rave {
    pub count: f32,
    pub mean: f32,
}

impl Rave {
    #[inline]
    pub fn add(&mut self, count: f32, sum: f32) {
        self.count = (self.count + count).min(MEAN_WINDOW);
        self.mean += (sum - self.mean * count) / self.count;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge<V> {
    pub step: Step,
    /// The simulations that are below this edge just now, for virtual loss.
    pub in_flight: u16,
    pub prior: f32,
    /// For the player who takes the step.
    pub bounds: Bounds,
    /// Signed, as that converts to a float fastest.
    pub visits: i64,
    /// It means nothing until the first visit.
    pub values: V,
    pub rave: Rave,
}

/// What a position tells the edges that lead to it.
#[derive(Clone, Copy)]
pub(super) struct Summary<V> {
    pub mover: Player,
    /// 0 for a leaf, which has no node to keep a mean.
    pub visits: i64,
    pub values: V,
    /// For `mover`.
    pub bounds: Bounds,
}

/// What one simulation carries up its path.
#[derive(Clone, Copy)]
pub(super) struct Backup<V> {
    /// The leaf's values, and how many visits they count as.
    pub sample: V,
    pub visits: i64,
    /// The position below the next edge to update.
    pub below: Summary<V>,
}

/// Gives the values of a solved move, from its mover, its bounds and its values so far.
pub(super) type Solved<'a, V> = &'a dyn Fn(Player, Bounds, V) -> V;

impl<V: PlayerValues> Edge<V> {
    pub fn new(step: Step, prior: f32, bounds: Bounds, values: V) -> Self {
        Self { step, in_flight: 0, prior, bounds, visits: 0, values, rave: Rave::default() }
    }

    /// Takes in a simulation through this edge, which `mover` took.
    #[inline]
    pub fn update(&mut self, mover: Player, backup: &Backup<V>, solved: Solved<V>) {
        self.visits += backup.visits;
        self.bounds = self.bounds.and(backup.below.bounds.negated_unless(backup.below.mover == mover));
        self.values = if self.bounds.is_solved() {
            solved(mover, self.bounds, backup.below.values)
        } else if backup.below.visits >= self.visits {
            backup.below.values
        } else {
            // There is no node below, or one that was recycled and knows less than this edge.
            let weight = backup.visits as f32 / (self.visits as f32).min(MEAN_WINDOW);
            self.values.shifted(self.values, backup.sample, weight)
        };
    }
}

pub(super) struct Node<V> {
    /// The player whom the bounds are for.
    pub mover: Player,
    pub chooser: Chooser,
    /// Likely best first.
    pub edges: Box<[Edge<V>]>,
    /// The visits to all edges.
    pub edge_visits: i64,
    /// What was known of the position before it was expanded, and how many visits that counts as.
    own: (V, i64),
    pub mean: V,
    /// What the edges prove. Some edge attains the lower bound.
    pub bounds: Bounds,
    /// What is proven by other means: by the game, or by the solver.
    pub given_bounds: Bounds,
    /// The solved edge that attains the lower bound, if there is one.
    best_solved: Option<u16>,
    updates: u8,
    /// How many more times recycling will pass over this node, unless it is visited again.
    grace: u8,
}

impl<V: PlayerValues> Node<V> {
    /// `own` is the position as a leaf. Priorities are log-odds, of which `temperature` makes a prior e times as large.
    pub fn new(own: Summary<V>, mut steps: Steps, temperature: f32, unknown: Bounds) -> Self {
        assert!(
            !steps.0.is_empty(),
            "the game lists no step for a position that is not over; `check_game` finds such faults"
        );
        steps.0.sort_unstable_by_key(|&(step, priority)| (std::cmp::Reverse(priority), step));
        let odds = |priority: i16| fast_exp((f32::from(priority) - f32::from(steps.0[0].1)) / temperature);
        let scale = 1.0 / steps.0.iter().map(|&(_, priority)| odds(priority)).sum::<f32>();
        let edge = |&(step, priority)| Edge::new(step, (odds(priority) * scale).max(MIN_PRIOR), unknown, own.values);
        Self {
            mover: own.mover,
            chooser: Chooser::Mover,
            edges: steps.0.iter().map(edge).collect(),
            edge_visits: 0,
            own: (own.values, own.visits),
            mean: own.values,
            bounds: unknown,
            given_bounds: own.bounds,
            best_solved: None,
            updates: 0,
            grace: 1,
        }
    }

    #[inline]
    pub fn visits(&self) -> i64 {
        self.own.1 + self.edge_visits
    }

    /// The player whose values decide the choice here.
    #[inline]
    pub fn player(&self) -> Player {
        if let Chooser::Other(player) = self.chooser { player } else { self.mover }
    }

    /// Whether proofs show that the edge is not the one to take.
    #[inline]
    pub fn rules_out(&self, edge: &Edge<V>) -> bool {
        self.chooser == Chooser::Mover && edge.bounds.is_ruled_out(self.bounds)
    }

    #[inline]
    pub fn summary(&self) -> Summary<V> {
        // A position is worth no less than its best solved step, however much the others are explored.
        let utility = |values: &V| values.of(self.mover).utility;
        let solved = self.best_solved.map(|index| self.edges[usize::from(index)].values);
        let values = solved.filter(|solved| self.bounds.is_solved() || utility(solved) > utility(&self.mean));
        let bounds = self.bounds.and(self.given_bounds);
        Summary { mover: self.mover, visits: self.visits(), values: values.unwrap_or(self.mean), bounds }
    }

    /// Takes in a simulation through one edge.
    #[inline]
    pub fn back_up(&mut self, index: usize, backup: &Backup<V>, solved: Solved<V>) {
        let edge = &mut self.edges[index];
        let before = *edge;
        edge.update(self.mover, backup, solved);
        let (values, has_new_bounds) = (edge.values, edge.bounds != before.bounds);
        self.edge_visits += backup.visits;
        let share = 1.0 / self.visits() as f32;
        self.mean = (self.mean.shifted(self.mean, values, backup.visits as f32 * share)).shifted(
            before.values,
            values,
            before.visits as f32 * share,
        );
        self.updates = self.updates.wrapping_add(1);
        if self.updates == 0 || self.chooser == Chooser::Chance {
            self.recompute_mean();
        }
        if has_new_bounds {
            self.recompute_bounds();
        }
        // A node that took much work to build outlasts others that have waited as long.
        self.grace = 1 + (self.edge_visits.max(1).ilog2() / 3) as u8;
    }

    /// Small updates to a large count are lost in rounding, so now and then the mean is taken afresh.
    fn recompute_mean(&mut self) {
        let (mut mean, mut visits) = self.own;
        if self.chooser == Chooser::Chance {
            // The odds are known, so they weigh the outcomes. One with no visit has the node's own values.
            let weigh = |mean: V, edge: &Edge<V>| mean.shifted(self.own.0, edge.values, edge.prior);
            self.mean = self.edges.iter().fold(mean, weigh);
            return;
        }
        for edge in self.edges.iter().filter(|edge| edge.visits > 0) {
            visits += edge.visits;
            mean = mean.shifted(mean, edge.values, edge.visits as f32 / visits as f32);
        }
        debug_assert_eq!(visits, self.visits());
        self.mean = mean;
    }

    fn recompute_bounds(&mut self) {
        let bounds = self.edges.iter().map(|edge| edge.bounds);
        if self.chooser != Chooser::Mover {
            self.bounds = bounds.reduce(Bounds::either).unwrap_or(self.bounds);
            return;
        }
        self.bounds = bounds.reduce(Bounds::or).unwrap_or(self.bounds);
        let attains = |edge: &Edge<V>| edge.bounds.is_solved() && edge.bounds.lower == self.bounds.lower;
        self.best_solved = self.edges.iter().position(attains).map(|index| index as u16);
    }
}

impl<V: PlayerValues> Pooled for Mutex<Node<V>> {
    fn bytes(&self) -> usize {
        size_of::<Node<V>>() + size_of_val(&*self.lock().edges) + 104
    }

    fn spare(&self) -> bool {
        let grace = &mut self.lock().grace;
        std::mem::replace(grace, grace.saturating_sub(1)) > 0
    }
}

/// An exponential to within 6%, written into the bits: quick, and the same on every platform.
fn fast_exp(power: f32) -> f32 {
    f32::from_bits(((power.max(-60.0) * std::f32::consts::LOG2_E + 127.0) * (1 << 23) as f32) as u32)
}

#[cfg(test)]
mod tests {
    use super::super::selection::Selection;
    use super::*;
    use crate::games::{Prospects, Rng};

    #[derive(Clone, Copy, Debug, PartialEq)]
    struct ThreePlayers([f32; 3]);

    impl PlayerValues for ThreePlayers {
        const EVEN: Self = Self([1.0 / 3.0; 3]);

        fn of(&self, player: Player) -> Prospects {
            Prospects { utility: self.0[player.index()], result: self.0[player.index()], margin: 0.0 }
        }

        fn shifted(self, from: Self, to: Self, weight: f32) -> Self {
            Self(std::array::from_fn(|player| self.0[player] + (to.0[player] - from.0[player]) * weight))
        }
    }

    const UNKNOWN: Bounds = Bounds { lower: -1, upper: 1 };

    fn node_of_three_steps(mover: Player) -> Node<ThreePlayers> {
        let mut steps = Steps::default();
        (0..3).for_each(|step| steps.push(Step(step), 0));
        Node::new(Summary { mover, visits: 1, values: ThreePlayers([0.3; 3]), bounds: UNKNOWN }, steps, 100.0, UNKNOWN)
    }

    fn visit(node: &mut Node<ThreePlayers>, index: usize, values: ThreePlayers, visits_below: i64) {
        let below = Summary { mover: Player(0), visits: visits_below, values, bounds: UNKNOWN };
        node.back_up(index, &Backup { sample: values, visits: 1, below }, &|_, _, values| values);
    }

    #[test]
    fn each_of_three_players_chooses_by_their_own_value() {
        let favouring = |player| ThreePlayers(std::array::from_fn(|other| if other == player { 0.8 } else { 0.1 }));
        for mover in 0..3 {
            let mut node = node_of_three_steps(Player(mover as u8));
            for _ in 0..2000 {
                let index = Selection::Puct.select(&node, 1.0);
                visit(&mut node, index, favouring(index), 0);
            }
            assert!(node.mean.0.iter().zip(favouring(mover).0).all(|(mean, best)| (mean - best).abs() < 0.03));
        }
    }

    #[test]
    fn a_mean_follows_what_other_parents_found_below() {
        let (mut node, mut rng) = (node_of_three_steps(Player(0)), Rng::new(1));
        for _ in 0..200 {
            visit(&mut node, rng.below(3), ThreePlayers([0; 3].map(|_| rng.fraction() as f32)), 1_000_000);
            let updated = node.mean;
            node.recompute_mean();
            assert!(updated.0.iter().zip(node.mean.0).all(|(updated, afresh)| (updated - afresh).abs() < 1e-5));
        }
    }
}
