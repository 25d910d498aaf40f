//! What a host can say of a leaf: its estimate, its playouts, or a blend of the two.

use super::game::Hosted;
use super::pace::Pace;
use super::playouts::Playout;
use super::rave_gauge::RaveGauge;
use super::state::State;
use super::{HostedGame, Results};
use crate::games::{
    BatchPlan, Blend, Evaluation, Evaluator, Interrupted, KeepGoing, PlayerValues, Rng, Step, Tallies, Visit,
};
use crate::search::KeyHasher;
use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::time::Instant;

/// RAVE's points for a result of 1.
const FULL_POINTS: f32 = 1000.0;

/// An estimate counts for half, and where playouts would have to be made move by move, it takes their place.
/// Without a number of `playouts`, that follows the host's speed.
pub(super) fn blend(hosted: &Hosted, playouts: Option<u32>) -> impl Evaluator<State, Results> {
    let (taken, points) = ([0; Step::LIMIT], [0; Step::LIMIT]);
    let slow = HostPlayouts {
        hosted,
        is_fixed: playouts.is_some(),
        count: playouts.unwrap_or(1),
        leaves: vec![],
        taken,
        points,
    };
    Blend::new(Estimates(&hosted.game), if hosted.game.offers_playouts() { 0.5 } else { 1.0 }, slow)
}

/// The `estimate` that came with each position.
pub(super) struct Estimates<'a>(pub &'a HostedGame);

impl Evaluator<State, Results> for Estimates<'_> {
    fn evaluate(
        &mut self,
        leaves: &[&State],
        _: &mut Rng,
        _: KeepGoing,
        evaluations: &mut Vec<Evaluation<Results>>,
    ) -> Result<(), Interrupted> {
        let visits = |leaf: &State| leaf.node.estimate.is_some().into();
        evaluations.extend(leaves.iter().map(|leaf| Evaluation {
            values: self.0.guess(&leaf.node),
            visits: visits(leaf),
            nodes: 1,
        }));
        Ok(())
    }
}

struct HostPlayouts<'a> {
    hosted: &'a Hosted,
    /// From each leaf. A fixed number is for minimax, which has no use for RAVE.
    count: u32,
    is_fixed: bool,
    /// For each leaf of the last batch whose playouts came with their moves: those, by their labels.
    leaves: Vec<Option<MoveTallies>>,
    taken: [u8; Step::LIMIT],
    points: [u16; Step::LIMIT],
}

type MoveTallies = HashMap<u64, Tally, BuildHasherDefault<KeyHasher>>;

#[derive(Clone, Copy, Default)]
struct Tally {
    count: u8,
    sum: f32,
    /// The last playout that counted, from 1. A move counts once in each.
    playout: usize,
}

fn tally_moves(playouts: &[Playout], gauge: &mut RaveGauge) -> Option<MoveTallies> {
    let mut tallies = MoveTallies::default();
    for (playout, number) in playouts.iter().zip(1..) {
        for &(player, label) in playout.moves.as_ref()? {
            let Tally { count, sum, playout: last } = tallies.entry(label).or_default();
            let is_repeat = std::mem::replace(last, number) == number;
            gauge.count_move(is_repeat);
            if !is_repeat {
                (*count, *sum) = (*count + 1, *sum + playout.result.of(player).result);
            }
        }
    }
    Some(tallies)
}

impl Evaluator<State, Results> for HostPlayouts<'_> {
    fn plan(&mut self) -> BatchPlan {
        let pace = if self.hosted.is_paced { *self.hosted.game.pace.lock() } else { Pace::default() };
        self.count = pace.playouts();
        BatchPlan { simulations: pace.simulations(), playouts: self.count, uses_rave: self.hosted.rave.lock().helps() }
    }

    fn evaluate(
        &mut self,
        leaves: &[&State],
        rng: &mut Rng,
        keep_going: KeepGoing,
        evaluations: &mut Vec<Evaluation<Results>>,
    ) -> Result<(), Interrupted> {
        let (hosted, started) = (self.hosted, Instant::now());
        let nodes: Vec<_> = leaves.iter().map(|state| &state.node).collect();
        let wants_moves = !self.is_fixed && hosted.rave.lock().helps();
        let lists = hosted.game.play_out(&nodes, self.count as usize, wants_moves, rng, keep_going);
        let lists = lists.map_err(|error| hosted.interrupted(error))?;
        let add =
            |mean: Results, (each, count): (&Playout, u16)| mean.shifted(mean, each.result, 1.0 / f32::from(count));
        let mean = |playouts: &Vec<Playout>| playouts.iter().zip(1..).fold(Results::EVEN, add);
        evaluations.extend(lists.iter().map(|playouts| Evaluation {
            values: mean(playouts),
            visits: 1,
            nodes: self.count,
        }));
        if !self.is_fixed {
            if hosted.is_paced {
                hosted.game.pace.lock().record_playouts(leaves.len(), started.elapsed());
            }
            let mut gauge = hosted.rave.lock();
            self.leaves = lists.iter().map(|playouts| tally_moves(playouts, &mut gauge)).collect();
        }
        Ok(())
    }

    fn tallies(&mut self, Visit { leaf, step, labels, result, trial, .. }: Visit) -> Option<Tallies<'_>> {
        let (step, mut weight) = (usize::from(step.0), 1.0);
        self.taken.fill(0);
        (self.taken[step], self.points[step]) = (1, (FULL_POINTS * result) as u16);
        if let Some((tallies, &label)) = leaf.and_then(|leaf| self.leaves[leaf].as_mut()).zip(labels.get(step)) {
            tallies.insert(label, Tally { count: self.count as u8, sum: self.count as f32 * result, playout: 0 });
            for (step, tally) in labels.iter().enumerate().filter_map(|(step, label)| Some((step, tallies.get(label)?)))
            {
                (self.taken[step], self.points[step]) = (tally.count, (FULL_POINTS * tally.sum) as u16);
            }
            trial.inspect(|&(expected, found)| self.hosted.rave.lock().add_trial(expected.into(), found.into()));
            // Playouts from one leaf are less telling than as many from different ones.
            weight /= (self.count as f32).sqrt();
        }
        Some(Tallies { taken: &self.taken, points: &self.points, weights: (weight, weight / FULL_POINTS) })
    }
}
