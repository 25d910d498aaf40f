//! One simulation: down the tree, a batch of playouts, and back up.

use super::Mcts;
use super::edge::{Edge, proof_of};
use super::params::*;
use crate::games::{Game, Player, Playouts, Rng};
use crate::search::Outcome;
use crate::search::question::is_turn_over;
use std::sync::atomic::Ordering::Relaxed;

struct Choice<'a> {
    among: &'a [Edge],
    edge: &'a Edge,
    player: Player,
    uses_rave: bool,
}

/// One thread's simulations.
pub(super) struct Descender<'a, G: Game> {
    search: &'a Mcts<'a, G>,
    game: &'a G,
    rng: Rng,
    path: Vec<Choice<'a>>,
    /// The playouts in the last batch: the unit in which a node's visits are counted.
    batch: f32,
    refused_growth: u32,
}

impl<'a, G: Game> Descender<'a, G> {
    pub fn new(search: &'a Mcts<'a, G>, thread: u64) -> Self {
        // A search that goes on with a kept tree must not repeat its playouts.
        let so_far: f32 = search.tree.root.children().iter().map(Edge::playouts).sum();
        let rng = Rng::new(
            Rng::new(search.question.seed).bits() ^ Rng::new(thread << 40 ^ so_far as u64).bits().rotate_left(17),
        );
        Self {
            search,
            game: search.question.game,
            rng,
            path: Vec::with_capacity(MAX_PATH),
            batch: 1.0,
            refused_growth: 0,
        }
    }

    /// Returns the number of playouts made.
    pub fn descend(&mut self) -> u32 {
        let leaf = self.walk_down();
        let mut playouts = Playouts::new();
        self.game.play_out(&leaf, &mut self.rng, &mut playouts);
        playouts.count = playouts.count.max(1);
        self.batch = playouts.count as f32;
        if let Some((outcome, player)) = self.path.last().and_then(|last| Some((last.edge.proof()?, last.player))) {
            let for_first_player = if player == Player(0) { outcome } else { outcome.reversed() };
            playouts.wins = for_first_player.points() as f32 * self.batch;
            self.back_up_proof();
        }
        self.back_up(&mut playouts);
        playouts.count
    }

    fn walk_down(&mut self) -> G::State {
        let (game, mut state) = (self.game, self.search.question.state.clone());
        let mut among = self.search.tree.root.children();
        self.path.clear();
        loop {
            let (player, at_root) = (game.player(&state), self.path.is_empty());
            let uses_rave = !(at_root && self.search.root_moves.is_some()) && game.suits_rave(among[0].step);
            let edge = self.select(among, uses_rave);
            edge.visitors.store(edge.visitors.load(Relaxed).saturating_add(1), Relaxed);
            self.path.push(Choice { among, edge, player, uses_rave });
            state = self.search.follow(&state, edge, at_root);
            if edge.proof().is_some() || self.path.len() >= MAX_PATH {
                return state;
            }
            among = edge.children();
            if !among.is_empty() {
                continue;
            }
            // Only whole moves are proven, so that a proof always comes with the move that attains it.
            let turn_over = is_turn_over(game, &state, player);
            let (lower, upper) = if turn_over { game.bounds(&state) } else { (-1, 1) };
            if let Some(outcome) = Outcome::between(lower, upper) {
                edge.prove(if game.player(&state) == player { outcome } else { outcome.reversed() });
                return state;
            }
            let needed = if turn_over { 2 } else { 1 };
            if edge.playouts() < self.batch * needed as f32 || !self.may_grow() {
                return state;
            }
            among = self.search.tree.grow(edge, || Edge::for_steps(game, &state));
            if among.is_empty() {
                return state;
            }
        }
    }

    fn may_grow(&mut self) -> bool {
        if self.search.shelf.budget().has_room() {
            return true;
        }
        self.refused_growth = self.refused_growth.wrapping_add(1);
        if self.refused_growth % 256 == 1 {
            self.search.shelf.evict_one();
        }
        self.search.overdraft.load(Relaxed) < OVERDRAFT && self.search.overdraft.fetch_add(1, Relaxed) < OVERDRAFT
    }

    #[inline]
    fn select(&self, among: &'a [Edge], uses_rave: bool) -> &'a Edge {
        let visits = among.iter().map(Edge::playouts).sum::<f32>() / self.batch;
        let exploration = if uses_rave { 50 } else { 150 } as f32 / 1000.0 * rough_ln(visits + 2.0).sqrt();
        let (bias, prior) = (200 as f32 / 1e5, 20 as f32 / 1e4);
        let (mut best, mut best_worth) = (&among[0], f32::MIN);
        for (rank, edge) in among.iter().enumerate() {
            let (count, mean) = edge.results.get();
            let own_visits = count / self.batch + 1.0;
            let value = if uses_rave {
                let (rave_count, rave_mean) = edge.rave.get();
                let rave_value = (rave_mean * rave_count + 4.0) / (rave_count + 8.0);
                let weight = (rave_count + 1.0) / (rave_count + 1.0 + count + bias * rave_count * count);
                mean + weight * (rave_value - mean)
            } else if count == 0.0 {
                1.0
            } else {
                mean
            };
            let crowding = f32::from(edge.visitors.load(Relaxed)) * 30 as f32 / 100.0;
            let worth = match edge.proof() {
                None => value + (exploration - prior * rank as f32) / own_visits.sqrt() - crowding / own_visits,
                Some(Outcome::Win) => return edge,
                // A draw is as good as it will get, so it earns visits only while the others look worse.
                Some(Outcome::Draw) if own_visits < visits / 2.0 => 0.5,
                Some(Outcome::Draw) => -100.0,
                Some(Outcome::Loss) => -200.0,
            };
            if worth > best_worth {
                (best, best_worth) = (edge, worth);
            }
        }
        best
    }

    fn back_up_proof(&self) {
        for pair in self.path.windows(2).rev() {
            let Some(outcome) = proof_of(pair[1].among) else { return };
            pair[0].edge.prove(if pair[0].player == pair[1].player { outcome } else { outcome.reversed() });
        }
    }

    fn back_up(&self, playouts: &mut Playouts) {
        let count = playouts.count;
        for &Choice { among, edge, player, uses_rave } in self.path.iter().rev() {
            let (wins, margins) = match player {
                Player(0) => (playouts.wins, playouts.margin),
                _ => (count as f32 - playouts.wins, -playouts.margin),
            };
            edge.record(count, wins, margins);
            edge.visitors.store(edge.visitors.load(Relaxed).saturating_sub(1), Relaxed);
            if uses_rave {
                let (taken, half_points) =
                    (&mut playouts.taken[player.index()], &mut playouts.half_points[player.index()]);
                (taken[usize::from(edge.step.0)], half_points[usize::from(edge.step.0)]) =
                    (count as u8, (2.0 * wins + 0.5) as u8);
                for sibling in among {
                    let step = usize::from(sibling.step.0);
                    if taken[step] > 0 {
                        sibling.rave.add(taken[step].into(), f32::from(half_points[step]) / 2.0);
                    }
                }
            }
        }
    }
}

/// A logarithm to within 0.06, read off the bits: quick, and the same on every platform.
#[inline]
fn rough_ln(number: f32) -> f32 {
    (number.to_bits() as f32 / (1 << 23) as f32 - 127.0) * std::f32::consts::LN_2
}
