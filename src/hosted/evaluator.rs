//! The host as MCTS's evaluator.

use super::Turn;
use super::game::{Hosted, State};
use super::node::Results;
use super::pace::Pace;
use super::playouts::{Playout, move_id};
use super::rave_gauge::RaveGauge;
use crate::games::{
    BatchEvaluator, BatchPlan, Chooser, Evaluation, Evaluator, Game, Interrupted, Player, PlayerValues, Prospects, Rng,
    Step, Steps,
};
use crate::search::KeyHasher;
use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::time::Instant;

pub(super) struct HostEvaluator<'a> {
    hosted: &'a Hosted,
    /// Of the last batch.
    leaves: Vec<Leaf>,
    playouts: u32,
}

/// One leaf's playouts, for RAVE.
struct Leaf {
    count: f32,
    mean: Results,
    /// By [`move_id`]. None if the playouts came without their moves.
    tallies: Option<HashMap<u64, Tally, BuildHasherDefault<KeyHasher>>>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: f32,
    sum: f32,
    /// The last playout that counted, from 1. A move counts once in each.
    playout: usize,
}

impl Leaf {
    fn new(mean: Results, playouts: &[Playout], gauge: &mut RaveGauge) -> Self {
        let count_all = || {
            let mut tallies = HashMap::<u64, Tally, _>::default();
            for (playout, number) in playouts.iter().zip(1..) {
                for &(player, id) in playout.moves.as_ref()? {
                    let Tally { count, sum, playout: last } = tallies.entry(id).or_default();
                    let is_repeat = std::mem::replace(last, number) == number;
                    gauge.count_move(is_repeat);
                    if !is_repeat {
                        (*count, *sum) = (*count + 1.0, *sum + playout.result.of(player).result);
                    }
                }
            }
            Some(tallies)
        };
        Self { count: playouts.len() as f32, mean, tallies: (!playouts.is_empty()).then(count_all).flatten() }
    }
}

impl<'a> HostEvaluator<'a> {
    pub fn boxed(hosted: &'a Hosted) -> Box<dyn Evaluator<Hosted, Results> + 'a> {
        Box::new(Self { hosted, leaves: vec![], playouts: 1 })
    }

    fn pace(&self) -> Pace {
        if self.hosted.is_paced { *self.hosted.game.pace.lock() } else { Pace::default() }
    }

    fn change_pace(&self, change: impl FnOnce(&mut Pace)) {
        if self.hosted.is_paced {
            change(&mut self.hosted.game.pace.lock());
        }
    }
}

/// The player who takes a step, and its move.
fn taken(state: &State, step: Step) -> Option<(Player, u64)> {
    let Turn::Player(player) = state.node.turn else { return None };
    Some((player, move_id(player, state.node.name(state.move_of(step)?))))
}

impl Evaluator<Hosted, Results> for HostEvaluator<'_> {
    /// Only reports come this way, and they cannot wait for the host.
    fn evaluate(&mut self, state: &State, _: &mut Rng, _: &mut dyn FnMut() -> bool) -> Option<Evaluation<Results>> {
        Some(Evaluation { values: self.hosted.game.guess(&state.node), visits: 1, nodes: 0 })
    }

    fn has_policy(&self) -> bool {
        false
    }

    fn priors(&mut self, state: &State, steps: &mut Steps) {
        self.hosted.steps(state, steps);
    }

    fn in_batches(&mut self) -> Option<&mut dyn BatchEvaluator<Hosted, Results>> {
        Some(self)
    }

    fn settled(&self, mut values: Results, player: Player, result: f32, _: f32) -> Results {
        values.0[player.index()] = result;
        if self.hosted.game.players() == 2 {
            values.0[player.opponent().index()] = 1.0 - result;
        }
        values
    }

    fn win_probability(&self, _: &State, prospects: Prospects) -> f64 {
        prospects.result.into()
    }

    fn ownership(&mut self, _: &State, _: Player) -> Option<Vec<Vec<f64>>> {
        None
    }
}

impl BatchEvaluator<Hosted, Results> for HostEvaluator<'_> {
    fn plan(&mut self) -> BatchPlan {
        let pace = self.pace();
        self.playouts = pace.playouts();
        BatchPlan {
            simulations: pace.simulations(),
            playouts: self.playouts,
            uses_rave: self.hosted.rave.lock().helps(),
        }
    }

    fn is_loaded(&self, state: &State) -> bool {
        state.is_loaded()
    }

    fn load(&mut self, states: Vec<&mut State>, keep_going: &mut dyn FnMut() -> bool) -> Result<(), Interrupted> {
        let started = Instant::now();
        let jobs = self.hosted.load(states, keep_going)?;
        self.change_pace(|pace| pace.record_moves(jobs, started.elapsed()));
        Ok(())
    }

    fn final_values(&self, state: &State) -> Option<Results> {
        state.final_results()
    }

    fn chooser(&self, state: &State) -> Chooser {
        match state.node.turn {
            Turn::Player(player) if player == self.hosted.player(state) => Chooser::Mover,
            Turn::Player(player) => Chooser::Other(player),
            _ => Chooser::Chance,
        }
    }

    fn probability(&self, state: &State, step: Step) -> f32 {
        (state.weight(step) / state.total_weight()) as f32
    }

    fn evaluate_all(
        &mut self,
        leaves: &[&State],
        rng: &mut Rng,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<Evaluation<Results>>, Interrupted> {
        let (hosted, started) = (self.hosted, Instant::now());
        let (nodes, wants_moves): (Vec<_>, _) =
            (leaves.iter().map(|state| &state.node).collect(), hosted.rave.lock().helps());
        let evaluated = hosted.game.evaluate(&nodes, self.playouts as usize, wants_moves, rng, keep_going);
        let evaluated = evaluated.map_err(|error| hosted.interrupted(error))?;
        self.change_pace(|pace| pace.record_playouts(leaves.len(), started.elapsed()));
        let mut gauge = hosted.rave.lock();
        self.leaves = evaluated.iter().map(|(mean, playouts)| Leaf::new(*mean, playouts, &mut gauge)).collect();
        let evaluation = |leaf: &Leaf| Evaluation { values: leaf.mean, visits: 1, nodes: (leaf.count as u32).max(1) };
        Ok(self.leaves.iter().map(evaluation).collect())
    }

    fn take_step(&mut self, leaf: usize, state: &State, step: Step) -> bool {
        let Leaf { count, mean, tallies: Some(tallies) } = &mut self.leaves[leaf] else { return false };
        let Some((player, id)) = taken(state, step) else { return false };
        tallies.insert(id, Tally { count: *count, sum: *count * mean.of(player).result, playout: 0 });
        true
    }

    fn tally(&self, leaf: usize, state: &State, step: Step) -> Option<(f32, f32)> {
        let leaf = &self.leaves[leaf];
        let tally = leaf.tallies.as_ref()?.get(&taken(state, step)?.1)?;
        // Playouts from one leaf are less telling than as many from different ones.
        let weight = 1.0 / leaf.count.sqrt();
        Some((tally.count * weight, tally.sum * weight))
    }

    fn score_rave(&mut self, expected: f32, found: f32) {
        self.hosted.rave.lock().add_trial(expected.into(), found.into());
    }
}
