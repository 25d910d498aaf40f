//! A position in the graph, with an edge for each step, and backup through it.
//!
//! An edge counts its own visits, apart from those of the node that it leads to, and a node's value is the mean of
//! its edges' values by those counts. So a node that several orders of steps share is not counted twice.
//!
//! An edge holds no pointer: a simulation works out each position's key and looks it up. So any node can be recycled
//! at any time. The edges above it keep their statistics, and it is expanded again when it is next needed.

use super::choice::{ordinal, play_rank};
use super::leaves::Style;
use super::params::*;
use crate::games::{Bounds, Player, PlayerValues, Step, Steps};
use crate::search::{Chooser, Pool, Pooled, Searchable};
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
    pub bounds: Bounds<i16>,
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
    pub bounds: Bounds<i16>,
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
pub(super) type Solved<'a, V> = &'a dyn Fn(Player, Bounds<i16>, V) -> V;

impl<V: PlayerValues> Edge<V> {
    pub fn new(step: Step, prior: f32, bounds: Bounds<i16>, values: V) -> Self {
        Self { step, in_flight: 0, prior, bounds, visits: 0, values, rave: Rave::default() }
    }

    /// Whether there is nothing more to learn of its value.
    #[inline]
    pub fn is_finished(&self, game: &impl Searchable) -> bool {
        self.values.is_known() || game.ranking(self.bounds).is_solved()
    }

    /// Takes in a simulation through this edge, which `mover` took.
    #[inline]
    pub fn update(&mut self, game: &impl Searchable, mover: Player, backup: &Backup<V>, solved: Solved<V>) {
        self.visits += backup.visits;
        self.bounds = self.bounds.and(backup.below.bounds.negated_unless(backup.below.mover == mover));
        self.values = if self.values.is_known() {
            self.values
        } else if backup.below.values.is_known() {
            backup.below.values
        } else if game.ranking(self.bounds).is_solved() {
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

impl<V: PlayerValues> Summary<V> {
    #[inline]
    pub fn is_finished(&self, game: &impl Searchable) -> bool {
        self.values.is_known() || game.ranking(self.bounds).is_solved()
    }
}

pub(super) struct Node<V> {
    /// The player whom the bounds are for.
    pub mover: Player,
    pub chooser: Chooser,
    pub is_mid_move: bool,
    /// As in [`Style`].
    leans_to_best: bool,
    pub labels: Box<[u64]>,
    /// Likely best first.
    pub edges: Box<[Edge<V>]>,
    /// The visits to all edges.
    pub edge_visits: i64,
    /// What was known of the position before it was expanded, and how many visits that counts as.
    pub own: (V, i64),
    pub mean: V,
    /// What the edges prove of the best of them. Some edge attains the lower bound.
    pub bounds: Bounds<i16>,
    /// What is proven by other means: by the game, or by the solver.
    pub given_bounds: Bounds<i16>,
    /// The best edge that is finished, if there is one.
    best_finished: Option<u16>,
    /// Whether its values follow from those of known edges.
    pub is_known: bool,
    updates: u8,
    /// Counts the descents that have taken its edges in turn.
    pub turn: u16,
    /// How many more times recycling will pass over this node, unless it is visited again.
    grace: u8,
}

impl<V: PlayerValues> Node<V> {
    /// `own` is the position as a leaf.
    pub fn new(own: Summary<V>, mut steps: Steps, style: &Style, unknown: Bounds<i16>) -> Self {
        assert!(
            !steps.0.is_empty(),
            "the game lists no step for a position that is not over; `check_game` finds such faults"
        );
        let own = Summary { values: own.values.estimated(), ..own };
        steps.0.sort_unstable_by_key(|&(step, priority)| (std::cmp::Reverse(priority), step));
        let odds = |priority: i16| {
            let power = ((f32::from(priority) - f32::from(steps.0[0].1)) / style.temperature).max(-60.0);
            if style.has_exact_priors { libm::expf(power) } else { fast_exp(power) }
        };
        let least = if style.has_exact_priors { 0.0 } else { MIN_PRIOR };
        let scale = 1.0 / steps.0.iter().map(|&(_, priority)| odds(priority)).sum::<f32>();
        let edge = |&(step, priority)| Edge::new(step, (odds(priority) * scale).max(least), unknown, own.values);
        Self {
            mover: own.mover,
            chooser: Chooser::Mover,
            is_mid_move: false,
            leans_to_best: style.leans_to_best,
            labels: Box::default(),
            edges: steps.0.iter().map(edge).collect(),
            edge_visits: 0,
            own: (own.values, own.visits),
            mean: own.values,
            bounds: unknown,
            given_bounds: own.bounds,
            best_finished: None,
            is_known: false,
            updates: 0,
            turn: 0,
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
    pub fn rules_out(&self, game: &impl Searchable, edge: &Edge<V>) -> bool {
        self.chooser == Chooser::Mover && game.ranking(edge.bounds).is_ruled_out(game.ranking(self.bounds))
    }

    /// All that is proven of the position itself.
    #[inline]
    pub fn proven(&self, game: &impl Searchable) -> Bounds<i16> {
        let further = |value: i16| if self.is_mid_move { value } else { game.further(value.into()) as i16 };
        self.bounds.map(further).and(self.given_bounds)
    }

    #[inline]
    pub fn summary(&self, game: &impl Searchable) -> Summary<V> {
        // A position is worth no less than its best finished step, however much the others are explored.
        let utility = |values: &V| values.of(self.player()).utility;
        let finished = self.best_finished.map(|index| self.edges[usize::from(index)].values.estimated());
        let is_solved = game.ranking(self.bounds).is_solved();
        let values = match finished.filter(|finished| is_solved || utility(finished) > utility(&self.mean)) {
            _ if self.is_known => self.known_values(game),
            Some(finished) => finished,
            None if self.leans_to_best && self.edge_visits > 1 => self.leaning_mean(game),
            None => self.mean,
        };
        Summary { mover: self.mover, visits: self.visits(), values, bounds: self.proven(game) }
    }

    /// How much speaks for playing an edge. Only edges of one graph compare.
    #[inline]
    pub fn support(&self, edge: &Edge<V>) -> i64 {
        if !self.leans_to_best || edge.visits == 0 {
            return edge.visits;
        }
        let gain = edge.values.of(self.player()).utility - self.mean.of(self.player()).utility;
        (1024.0 * edge.visits as f32 * libm::expf((VALUE_GREED * gain).clamp(-5.0, 5.0))) as i64
    }

    /// The mean has the steps that were only tried in it. This is nearer to the value of the one that would be played.
    fn leaning_mean(&self, game: &impl Searchable) -> V {
        let visited = self.edges.iter().filter(|edge| edge.visits > 0);
        visited.max_by_key(|edge| play_rank(game, self, edge)).map_or(self.mean, |best| {
            let share = BEST_EDGE_SHARE * best.visits as f32 / (best.visits as f32 + 2.0);
            self.mean.shifted(self.mean, best.values.estimated(), share)
        })
    }

    fn known_values(&self, game: &impl Searchable) -> V {
        known_choice(game, (self.chooser != Chooser::Chance).then(|| self.player()), self.edges.iter())
    }

    /// Takes in a simulation through one edge.
    #[inline]
    pub fn back_up(&mut self, game: &impl Searchable, index: usize, backup: &Backup<V>, solved: Solved<V>) {
        let edge = &mut self.edges[index];
        let before = *edge;
        edge.update(game, self.mover, backup, solved);
        let values = edge.values;
        let has_new_proof = edge.bounds != before.bounds || values.is_known() != before.values.is_known();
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
        if has_new_proof {
            self.recompute_proofs(game);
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

    fn recompute_proofs(&mut self, game: &impl Searchable) {
        let combine = if self.chooser == Chooser::Mover { Bounds::or } else { Bounds::either };
        self.bounds = self.edges.iter().map(|edge| edge.bounds).reduce(combine).unwrap_or(self.bounds);
        let (player, lower) = (self.player(), game.ranking(self.bounds).lower);
        let known = (0..self.edges.len()).filter(|&index| self.edges[index].values.is_known());
        let best_known = known.max_by_key(|&index| ordinal(self.edges[index].values.of(player).utility));
        let attains = |edge: &Edge<V>| game.ranking(edge.bounds) == Bounds { lower, upper: lower };
        let best = match self.chooser {
            Chooser::Mover => best_known.or_else(|| self.edges.iter().position(attains)),
            Chooser::Other(_) => best_known,
            Chooser::Chance => None,
        };
        self.best_finished = best.map(|index| index as u16);
        let is_ideal = |edge: &Edge<V>| self.chooser != Chooser::Chance && edge.values.is_ideal(player);
        let is_open = |edge: &Edge<V>| !edge.values.is_known() && !self.rules_out(game, edge);
        self.is_known = best_known.is_some() && (self.edges.iter().any(is_ideal) || !self.edges.iter().any(is_open));
    }
}

/// The values of a choice among edges, of which those that are not known are no better in their results.
pub(super) fn known_choice<'e, V: PlayerValues>(
    game: &impl Searchable,
    chooser: Option<Player>,
    edges: impl Iterator<Item = &'e Edge<V>> + Clone,
) -> V {
    let known = edges.clone().filter(|edge| edge.values.is_known());
    let values = V::of_choice(chooser, known.clone().map(|edge| (edge.values, edge.prior)));
    let sure = known.map(|edge| game.ranking(edge.bounds).lower).max().unwrap_or(i16::MIN);
    let may_be_as_good = |edge: &Edge<V>| !edge.values.is_known() && game.ranking(edge.bounds).upper >= sure;
    if edges.into_iter().any(may_be_as_good) { values.with_open_margin() } else { values }
}

impl<V: PlayerValues> Pooled for Mutex<Node<V>> {
    fn bytes(&self) -> usize {
        let node = self.lock();
        size_of::<Node<V>>() + size_of_val(&*node.edges) + size_of_val(&*node.labels) + 104
    }

    fn spare(&self) -> bool {
        let grace = &mut self.lock().grace;
        std::mem::replace(grace, grace.saturating_sub(1)) > 0
    }
}

/// An exponential to within 6%, written into the bits: quick, and the same on every platform.
fn fast_exp(power: f32) -> f32 {
    f32::from_bits(((power * std::f32::consts::LOG2_E + 127.0) * (1 << 23) as f32) as u32)
}
