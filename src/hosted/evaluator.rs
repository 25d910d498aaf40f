//! What a leaf of a hosted game is worth: by the host's estimate, by a model, by playouts, or by a blend.

use super::choice::Measure;
use super::game::Hosted;
use super::move_values::MoveValues;
use super::pace::Pace;
use super::playouts::{Order, Playout};
use super::rave_gauge::RaveGauge;
use super::reach::Attempt;
use super::spread::Spread;
use super::state::State;
use super::{Node, Results};
use crate::games::{
    BatchPlan, Blend, Evaluation, Evaluator, Interrupted, KeepGoing, PlayerValues, Prospects, Rng, Step, Tallies, Visit,
};
use crate::model::Usage;
use crate::search::KeyHasher;
use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::sync::Arc;
use std::time::Instant;

/// RAVE's points for the highest result.
const FULL_POINTS: f32 = 1000.0;
/// A playout is too slow if a search could make fewer than this many. With dice or another number of players a tree
/// sees little, so without an estimate or a network the second number holds.
const MIN_PLAYOUTS: (f64, f64) = (24.0, 4.0);
/// The simulations of a batch do not learn from each other, which costs more where a policy makes them alike.
const MAX_GUIDED_BATCH: usize = 12;
/// A model knows what points are worth, so the margin is only to break its ties.
const GUIDED_MARGIN_WEIGHT: f32 = 0.1;
/// With hidden hands, more deals tell more than more playouts of one.
const MAX_PLAYOUTS_PER_DEAL: u32 = 2;
/// The playouts that evaluate a leaf of minimax.
const MINIMAX_PLAYOUTS: u32 = 4;

pub(super) fn for_mcts(hosted: &Hosted) -> impl Evaluator<State, Results> {
    Blend::new(Guesses { hosted, is_for_report: false }, hosted.guesses_share(), HostPlayouts::new(hosted, None))
}

/// For the leaves that the chosen [`Measure`] says nothing of.
pub(super) fn for_minimax(hosted: &Hosted) -> impl Evaluator<State, Results> {
    Blend::new(Guesses { hosted, is_for_report: false }, 0.0, HostPlayouts::new(hosted, Some(MINIMAX_PLAYOUTS)))
}

/// What can be said of a position at once: a model's values or else its `estimate`, and its `scores`.
pub(super) struct Guesses<'a> {
    pub hosted: &'a Hosted,
    /// A report must not change the search.
    pub is_for_report: bool,
}

impl Evaluator<State, Results> for Guesses<'_> {
    fn plan(&mut self) -> BatchPlan {
        let (hosted, spread) = (self.hosted, *self.hosted.spread.lock());
        let pace = if hosted.time.is_some() { *hosted.game.pace.lock() } else { Pace::default() };
        let (simulations, point) = match hosted.guide() {
            Some(_) => (pace.moves().min(MAX_GUIDED_BATCH), hosted.point(&spread) * GUIDED_MARGIN_WEIGHT),
            None => (pace.moves(), hosted.point(&spread)),
        };
        BatchPlan { simulations, playouts: 1, uses_rave: false, spread: spread.width(), point }
    }

    fn win_probability(&self, _: &State, Prospects { result, .. }: Prospects) -> f64 {
        self.hosted.guide().map_or(result.into(), |guide| guide.calibration.apply(result.into()))
    }

    fn evaluate(
        &mut self,
        leaves: &[&State],
        _: &mut Rng,
        _: KeepGoing,
        evaluations: &mut Vec<Evaluation<Results>>,
    ) -> Result<(), Interrupted> {
        let (hosted, mut spread) = (self.hosted, self.hosted.spread.lock());
        let is_alone = hosted.guesses_share() == 1.0 || hosted.experience.reach.lock().is_given_up();
        for State { node, .. } in leaves {
            let guess = match hosted.guide().filter(|_| node.move_count() > 0) {
                Some(guide) => node.with_opinion(guide, |opinion| {
                    Results::expected(
                        guide.model.link.values(opinion.outputs, guide.model.link.banked(&**node)),
                        hosted.players,
                    )
                }),
                None => node.guess().filter(|_| node.move_count() == 0 || !hosted.choice().is_estimate_useless),
            };
            let values = hosted.with_lead(node, guess.unwrap_or_else(|| node.par()));
            if is_alone && !self.is_for_report {
                spread.add(&values, hosted.analysed, hosted.players);
            }
            evaluations.push(Evaluation { values, visits: guess.is_some().into(), nodes: 1 });
        }
        Ok(())
    }
}

impl Hosted {
    /// As [`Spread::point`]. Where the results are the points, the margin adds nothing.
    fn point(&self, spread: &Spread) -> f32 {
        if self.is_for_points { 0.0 } else { spread.point() }
    }

    /// What [`Guesses`] count for in MCTS: half, unless a model does best alone, or playouts would have to be made move by move.
    pub fn guesses_share(&self) -> f32 {
        let is_alone = self.guide().is_some_and(|guide| guide.usage != Usage::Blend);
        if is_alone || !self.game.offers_playouts() { 1.0 } else { 0.5 }
    }

    /// Playouts from each position, as long as the search can afford. The last positions may get none.
    pub fn sample(
        &self,
        nodes: &[&Arc<Node>],
        count: usize,
        wants_moves: bool,
        rng: &mut Rng,
        keep_going: KeepGoing,
    ) -> Result<Vec<Vec<Playout>>, Interrupted> {
        let sees_far = self.is_duel() && !self.apprentice.findings.lock().defies_minimax;
        let has_good_guess = match &self.choice().measure {
            Measure::Model(guide) => guide.model.has_network(),
            measure => matches!(measure, Measure::Estimate),
        };
        let wanted = if sees_far || has_good_guess { MIN_PLAYOUTS.0 } else { MIN_PLAYOUTS.1 };
        let reach = &self.experience.reach;
        let nodes = &nodes[..reach.lock().admit(nodes.len())];
        while !nodes.is_empty() {
            let (limit, started, playouts) =
                (reach.lock().limit(self.time.is_some()), Instant::now(), nodes.len() * count);
            let lists = self.game.play_out(nodes, Order { count, wants_moves, limit }, rng, keep_going);
            let (each, of_move) =
                (started.elapsed().as_secs_f64() / playouts as f64, self.game.pace.lock().move_seconds());
            let costs = self.time.map(|time| (each * wanted / time.as_secs_f64(), each / of_move));
            let cut = lists.iter().flatten().flatten().filter(|playout| playout.is_cut).count();
            // A request that was given up still shows that playouts take at least so long.
            let is_telling = lists.is_ok() || costs.is_some_and(|costs| costs.0 > 2.0);
            if !(is_telling && reach.lock().record(Attempt { playouts, cut, costs })) {
                return lists.map_err(|error| self.interrupted(error));
            }
        }
        Ok(vec![])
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

impl<'a> HostPlayouts<'a> {
    /// Without a number of `playouts`, that follows the host's speed.
    fn new(hosted: &'a Hosted, playouts: Option<u32>) -> Self {
        let (count, is_fixed) = (playouts.unwrap_or(1), playouts.is_some());
        Self { hosted, count, is_fixed, leaves: vec![], taken: [0; Step::LIMIT], points: [0; Step::LIMIT] }
    }
}

type MoveTallies = HashMap<u64, Tally, BuildHasherDefault<KeyHasher>>;

#[derive(Clone, Copy, Default)]
struct Tally {
    count: u8,
    sum: f32,
    /// The last playout that counted, from 1. A move counts once in each.
    playout: usize,
}

fn tally_moves(playouts: &[Playout], gauge: &mut RaveGauge, values: &mut MoveValues) -> Option<MoveTallies> {
    let most = playouts.iter().flat_map(|playout| &playout.moves).map(Vec::len).sum();
    let mut tallies = MoveTallies::with_capacity_and_hasher(most, Default::default());
    for (playout, number) in playouts.iter().zip(1..) {
        let result = playout.result?;
        values.add_playout(&result.each);
        for &(player, label) in playout.moves.as_ref()? {
            let Tally { count, sum, playout: last } = tallies.entry(label).or_default();
            let is_repeat = std::mem::replace(last, number) == number;
            gauge.count_move(is_repeat);
            if !is_repeat {
                values.add_move(player, label, result.of(player).result);
                (*count, *sum) = (*count + 1, *sum + result.of(player).result);
            }
        }
    }
    Some(tallies)
}

impl Evaluator<State, Results> for HostPlayouts<'_> {
    fn plan(&mut self) -> BatchPlan {
        let (hosted, spread) = (self.hosted, *self.hosted.spread.lock());
        let pace = if hosted.time.is_some() { *hosted.game.pace.lock() } else { Pace::default() };
        let most = if hosted.game.description.has_hidden_hands() { MAX_PLAYOUTS_PER_DEAL } else { u32::MAX };
        self.count = if hosted.experience.reach.lock().is_given_up() { 1 } else { pace.playouts().min(most) };
        BatchPlan {
            simulations: pace.simulations(),
            playouts: self.count,
            uses_rave: hosted.uses_rave(),
            spread: spread.width(),
            point: hosted.point(&spread),
        }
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
        let wants_moves = !self.is_fixed && hosted.uses_rave();
        let mut lists = hosted.sample(&nodes, self.count as usize, wants_moves, rng, keep_going)?;
        if !self.is_fixed && hosted.time.is_some() {
            hosted.game.pace.lock().record_playouts(leaves.len(), started.elapsed());
        }
        lists.resize_with(leaves.len(), Vec::new);
        let (mut spread, players) = (hosted.spread.lock(), hosted.players);
        for (node, playouts) in nodes.iter().zip(&lists) {
            let (mut values, mut count) = (Results::EVEN, 0.0);
            for Playout { result, scores, .. } in playouts {
                // Where all games end far below an even share, that would make one that was cut short look like a triumph.
                let mut endings = hosted.experience.endings.lock();
                result.inspect(|result| endings.add(result, hosted.analysed, players));
                let result = result.unwrap_or_else(|| endings.confine(node.par()));
                // Where a host tells no final scores, the lead so far is the best guess.
                let result = match scores.as_ref().filter(|_| !hosted.is_for_points) {
                    Some(scores) => result.with_scores(Some(scores), hosted.analysed, players),
                    None => hosted.with_lead(node, result),
                };
                spread.add(&result, hosted.analysed, players);
                count += 1.0;
                values = if count == 1.0 { result.estimated() } else { values.shifted(values, result, 1.0 / count) };
            }
            evaluations.push(Evaluation { values, visits: (count > 0.0).into(), nodes: count as u32 });
        }
        if !self.is_fixed {
            let (mut gauge, mut values) = (hosted.experience.rave.lock(), hosted.experience.move_values.lock());
            self.leaves = lists
                .iter()
                .map(|playouts| tally_moves(playouts, &mut gauge, &mut values).filter(|_| !playouts.is_empty()))
                .collect();
        }
        Ok(())
    }

    fn tallies(&mut self, Visit { leaf, player, step, labels, result, trial, .. }: Visit) -> Option<Tallies<'_>> {
        (!self.hosted.is_for_points).then_some(())?;
        let (step, mut weight) = (usize::from(step.0), 1.0);
        let (floor, top) = self.hosted.spread.lock().range_of(player);
        let (floor, top) = (floor.min(result), top.max(result));
        let points = |sum: f32, count: u8| (FULL_POINTS * (sum - floor * f32::from(count)) / (top - floor)) as u16;
        self.taken.fill(0);
        (self.taken[step], self.points[step]) = (1, points(result, 1));
        if let Some((tallies, &label)) = leaf.and_then(|leaf| self.leaves[leaf].as_mut()).zip(labels.get(step)) {
            tallies.insert(label, Tally { count: self.count as u8, sum: self.count as f32 * result, playout: 0 });
            for (step, tally) in labels.iter().enumerate().filter_map(|(step, label)| Some((step, tallies.get(label)?)))
            {
                (self.taken[step], self.points[step]) = (tally.count, points(tally.sum, tally.count));
            }
            let rave = &self.hosted.experience.rave;
            trial.inspect(|&(expected, found)| rave.lock().add_trial(expected.into(), found.into()));
            // Playouts from one leaf are less telling than as many from different ones.
            weight /= (self.count as f32).sqrt();
        }
        let weights = (weight, weight * (top - floor) / FULL_POINTS);
        Some(Tallies { taken: &self.taken, points: &self.points, weights, floor })
    }
}
