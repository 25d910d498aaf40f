//! One simulation: selection, expansion, a batch of playouts, and backup.

use super::Mcts;
use super::edge::{Edge, proof_of};
use super::params::*;
use crate::games::{Game, Player, Playouts, Rng};
use crate::search::Outcome;
use crate::search::moves::is_turn_over;
use crate::search::root::play_out;
use std::sync::atomic::Ordering::Relaxed;

struct PathEntry<'a> {
    siblings: &'a [Edge],
    edge: &'a Edge,
    player: Player,
    uses_rave: bool,
}

/// One thread's simulations.
pub(super) struct Simulator<'a, G: Game> {
    search: &'a Mcts<'a, G>,
    game: &'a G,
    rng: Rng,
    path: Vec<PathEntry<'a>>,
    /// The playouts in the last batch: the unit in which a node's visits are counted.
    batch: f32,
    refused_expansions: u32,
}

impl<'a, G: Game> Simulator<'a, G> {
    pub fn new(search: &'a Mcts<'a, G>, thread: u64) -> Self {
        // A search that goes on with a kept tree must not repeat its playouts.
        let so_far: f32 = search.tree.root.children().iter().map(Edge::playouts).sum();
        let rng = Rng::new(
            Rng::new(search.request.seed).bits() ^ Rng::new(thread << 40 ^ so_far as u64).bits().rotate_left(17),
        );
        Self {
            search,
            game: search.root.game,
            rng,
            path: Vec::with_capacity(MAX_PATH),
            batch: 1.0,
            refused_expansions: 0,
        }
    }

    /// Returns the number of playouts made.
    pub fn simulate(&mut self) -> u32 {
        let leaf = self.select_and_expand();
        let mut playouts = Playouts::new();
        play_out(self.game, &leaf, &mut self.rng, &mut playouts);
        self.batch = playouts.count as f32;
        if let Some((outcome, player)) = self.path.last().and_then(|last| Some((last.edge.proof()?, last.player))) {
            let for_first_player = if player == Player(0) { outcome } else { outcome.reversed() };
            playouts.wins = for_first_player.points() as f32 * self.batch;
            self.back_up_proof();
        }
        self.back_up(&mut playouts);
        playouts.count
    }

    fn select_and_expand(&mut self) -> G::State {
        let (game, mut state) = (self.game, self.search.root.state.clone());
        let mut siblings = self.search.tree.root.children();
        self.path.clear();
        loop {
            let (player, at_root) = (game.player(&state), self.path.is_empty());
            let uses_rave = G::SUITS_RAVE && !(at_root && self.search.root_moves.is_some());
            let visits = self
                .path
                .last()
                .map_or_else(|| siblings.iter().map(Edge::playouts).sum(), |above| above.edge.playouts());
            let edge = match at_root.then(|| self.least_visited_line(siblings)).flatten() {
                Some(edge) => edge,
                None if uses_rave => self.select::<true>(siblings, visits),
                None => self.select::<false>(siblings, visits),
            };
            edge.in_flight.store(edge.in_flight.load(Relaxed).saturating_add(1), Relaxed);
            self.path.push(PathEntry { siblings, edge, player, uses_rave });
            state = self.search.follow(&state, edge, at_root);
            if edge.proof().is_some() || self.path.len() >= MAX_PATH {
                return state;
            }
            siblings = edge.children();
            if !siblings.is_empty() {
                continue;
            }
            // Only whole moves are proven, so that a proof always comes with the move that attains it.
            let turn_over = is_turn_over(game, &state, player);
            let (lower, upper) = if turn_over { game.bounds(&state) } else { (-1, 1) };
            if let Some(outcome) = Outcome::between(lower, upper) {
                edge.prove(if game.player(&state) == player { outcome } else { outcome.reversed() });
                return state;
            }
            let needed = if turn_over { EXPANSION_THRESHOLD } else { 1.0 };
            if edge.playouts() < self.batch * needed || !self.may_expand() {
                return state;
            }
            siblings = self.search.tree.expand(edge, || Edge::for_steps(game, &state));
            if siblings.is_empty() {
                return state;
            }
        }
    }

    /// Where several lines are wanted, every third simulation goes to the least known of the best root edges.
    fn least_visited_line(&mut self, siblings: &'a [Edge]) -> Option<&'a Edge> {
        let lines = self.search.request.multi_pv;
        if lines == 1 || self.rng.below(3) > 0 {
            return None;
        }
        let mut best = arrayvec::ArrayVec::<&Edge, MAX_EXTRA_LINES>::new();
        for edge in siblings.iter().filter(|edge| edge.proof().is_none()) {
            let place = best.partition_point(|other| other.estimate() >= edge.estimate());
            if place < lines.min(MAX_EXTRA_LINES) {
                best.truncate(lines.min(MAX_EXTRA_LINES) - 1);
                best.insert(place, edge);
            }
        }
        best.into_iter().min_by_key(|edge| edge.playouts() as u64)
    }

    fn may_expand(&mut self) -> bool {
        if self.search.states.budget().has_room() {
            return true;
        }
        self.refused_expansions = self.refused_expansions.wrapping_add(1);
        if self.refused_expansions % 256 == 1 {
            self.search.states.evict_one();
        }
        self.search.nodes_over_budget.load(Relaxed) < NODES_OVER_BUDGET
            && self.search.nodes_over_budget.fetch_add(1, Relaxed) < NODES_OVER_BUDGET
    }

    #[inline]
    fn select<const RAVE: bool>(&self, siblings: &'a [Edge], playouts: f32) -> &'a Edge {
        let exploration = if RAVE {
            PRIOR_WEIGHT * (playouts + self.batch).sqrt()
        } else {
            EXPLORATION * (fast_ln(playouts / self.batch + 2.0) * self.batch).sqrt()
        };

        let (mut best, mut best_score) = (&siblings[0], f32::MIN);
        for edge in siblings {
            let (count, mean) = edge.results.get();
            let virtual_loss = f32::from(edge.in_flight.load(Relaxed)) * VIRTUAL_LOSS * self.batch;
            let value = if RAVE {
                edge.estimate() + (exploration * edge.prior() - virtual_loss) / (count + PRIOR_DAMPING)
            } else {
                (if count == 0.0 { 1.0 } else { mean }) + exploration / (count + self.batch).sqrt()
                    - virtual_loss / (count + self.batch)
            };
            let score = match edge.proof() {
                None => value,
                Some(Outcome::Win) => return edge,
                // A draw is as good as it will get, so it earns visits only while the others look worse.
                Some(Outcome::Draw) if count < playouts / 2.0 => 0.5,
                Some(Outcome::Draw) => -100.0,
                Some(Outcome::Loss) => -200.0,
            };
            if score > best_score {
                (best, best_score) = (edge, score);
            }
        }
        best
    }

    fn back_up_proof(&self) {
        for pair in self.path.windows(2).rev() {
            let Some(outcome) = proof_of(pair[1].siblings) else { return };
            pair[0].edge.prove(if pair[0].player == pair[1].player { outcome } else { outcome.reversed() });
        }
    }

    fn back_up(&self, playouts: &mut Playouts) {
        let count = playouts.count;
        debug_assert!((0.0..=count as f32).contains(&playouts.wins), "results are from 0 to 1");
        for &PathEntry { siblings, edge, player, uses_rave } in self.path.iter().rev() {
            let (wins, margins) = match player {
                Player(0) => (playouts.wins, playouts.margin),
                _ => (count as f32 - playouts.wins, -playouts.margin),
            };
            edge.record(count, wins, margins);
            edge.in_flight.store(edge.in_flight.load(Relaxed).saturating_sub(1), Relaxed);
            if uses_rave {
                let (taken, points) = (&mut playouts.taken[player.index()], &mut playouts.points[player.index()]);
                (taken[usize::from(edge.step.0)], points[usize::from(edge.step.0)]) =
                    (count as u8, (f32::from(Playouts::FULL_POINTS) * wins + 0.5) as u16);
                for sibling in siblings {
                    let step = usize::from(sibling.step.0);
                    if taken[step] > 0 {
                        sibling.rave.add(
                            taken[step].into(),
                            f32::from(points[step]) * (1.0 / f32::from(Playouts::FULL_POINTS)),
                        );
                    }
                }
            }
        }
    }
}

/// A logarithm to within 0.06, read off the bits: quick, and the same on every platform.
#[inline]
fn fast_ln(number: f32) -> f32 {
    (number.to_bits() as f32 / (1 << 23) as f32 - 127.0) * std::f32::consts::LN_2
}
