//! Fitting a model to the latest positions of self-play.

use super::network::{NARROW, WIDE};
use super::optimiser::Optimiser;
use super::row::{self, Row};
use super::self_play::{Sample, shares};
use super::{MAX_PLAYERS, Model, Network, Pass, Values};
use crate::cpu::{Floats, Isa, Kernel, LANES, Vectors};
use crate::games::Rng;
use std::collections::VecDeque;

const BATCH: usize = 64;
/// How often each sample is learned from, if there is time.
const REUSE: f32 = 8.0;
const REPLAY_BYTES: usize = 48 << 20;
/// The first and the last size of a step.
const RATES: (f32, f32) = (0.003, 0.0002);
/// What each part's steps are multiplied by.
const LINEAR_PACE: f32 = 5.0;
const INPUT_PACE: f32 = 0.7;
const HIDDEN_PACE: f32 = 0.5;
const POLICY_PACE: f32 = 1.5;
/// Early games are soon outgrown, so it keeps only `.0` samples and the latest of `.1` parts of all that have come.
const WINDOW: (usize, usize) = (2000, 4);
/// The policy's part of the loss, beside the values'.
const POLICY_WEIGHT: f32 = 0.25;

pub(crate) struct Trainer {
    pub model: Model,
    replay: VecDeque<Sample>,
    bytes: usize,
    seen: usize,
    /// The samples that are still to be learned from.
    owed: f32,
    rng: Rng,
    pass: Pass,
    optimisers: Optimisers,
    ties: Vec<Vec<u32>>,
    /// For each row of the sites, its place in `ties`.
    tie_of: Vec<Option<u32>>,
}

#[derive(Default)]
struct Optimisers {
    sites: Optimiser<NARROW>,
    ties: Optimiser<NARROW>,
    wide: Optimiser<WIDE>,
    hidden: Optimiser<NARROW>,
    outputs: Optimiser<1>,
    policy: Optimiser<NARROW>,
    /// The gradient at each site.
    at_sites: Vec<Row<NARROW>>,
}

impl Trainer {
    /// Gives the model a network, if it has none.
    pub fn new(mut model: Model, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let network = model.network.get_or_insert_with(|| Network::new(&model.layout, &mut rng));
        let (ties, mut tie_of) = (network.geometry.ties(), vec![None; network.sites.len()]);
        ties.iter().zip(0..).for_each(|(rows, tie)| rows.iter().for_each(|&row| tie_of[row as usize] = Some(tie)));
        let (replay, pass, optimisers) = Default::default();
        Self { model, replay, bytes: 0, seen: 0, owed: 0.0, rng, pass, optimisers, ties, tie_of }
    }

    pub fn add(&mut self, samples: Vec<Sample>) {
        let Model { layout, network: Some(network), .. } = &mut self.model else { return };
        for sample in samples {
            network.grow(layout, &sample.features);
            if let Some((name, changed)) =
                sample.played.as_ref().and_then(|(name, cells)| Some((network.names.row(*name)?, cells)))
            {
                network.anchors[name as usize].observe(changed);
            }
            (self.bytes, self.seen, self.owed) = (self.bytes + sample.bytes(), self.seen + 1, self.owed + REUSE);
            self.replay.push_back(sample);
        }
        while self.bytes > REPLAY_BYTES || self.replay.len() > WINDOW.0 + self.seen / WINDOW.1 {
            self.bytes -= self.replay.pop_front().map_or(0, |sample| sample.bytes());
        }
        self.owed = self.owed.min(4.0 * self.replay.len() as f32);
    }

    /// Learns from a batch, unless none is owed. `progress` runs from 0 to 1 over the whole of the training.
    pub fn step(&mut self, progress: f32) -> bool {
        if self.owed < BATCH as f32 {
            return false;
        }
        self.owed -= BATCH as f32;
        let rate = RATES.0 + (RATES.1 - RATES.0) * progress.clamp(0.0, 1.0);
        let players = self.model.layout.players;
        let Self { model, pass, optimisers, ties, tie_of, .. } = self;
        let Some(network) = &model.network else { return false };
        optimisers.resize(network, ties.len());
        for _ in 0..BATCH {
            let sample = &self.replay[self.rng.below(self.replay.len())];
            let values = model.link.unbounded(model.outputs_of(&sample.features, pass), sample.banked, players);
            let errors = model.link.errors(values, sample.target, players);
            model.linear.step(&model.layout, &sample.features, errors, LINEAR_PACE * rate);
            let Some(network) = &model.network else { return false };
            let moves =
                if sample.policy.is_empty() { vec![] } else { policy_errors(network.policy(pass), &sample.policy) };
            Isa::chosen().run(Backward { network, pass, errors, moves: &moves, optimisers });
        }
        let Some(network) = &mut model.network else { return false };
        Isa::chosen().run(Update { network, optimisers, ties, tie_of, rate });
        true
    }
}

/// The slope of the loss by the log-odds of each move that was tried. Others have no part in it.
fn policy_errors(log_odds: &[f32], targets: &[(u16, f32)]) -> Vec<(usize, f32)> {
    let tried = Vec::from_iter(targets.iter().map(|&(index, _)| log_odds[usize::from(index)]));
    let pairs = targets.iter().zip(shares(&tried, 1.0));
    pairs.map(|(&(index, wanted), share)| (index.into(), POLICY_WEIGHT * (share - wanted))).collect()
}

impl Optimisers {
    fn resize(&mut self, network: &Network, ties: usize) {
        self.sites.resize(network.sites.len());
        self.ties.resize(ties);
        self.wide.resize(network.wide.len());
        self.hidden.resize(network.hidden.len());
        self.outputs.resize(network.outputs.len());
        self.policy.resize(network.policy.len());
    }
}

struct Backward<'a> {
    network: &'a Network,
    pass: &'a Pass,
    errors: Values,
    moves: &'a [(usize, f32)],
    optimisers: &'a mut Optimisers,
}

impl Kernel for Backward<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let Self { network, pass, errors, moves, optimisers } = self;
        let (mut at_outputs, mut at_hidden) = ([Floats::ZERO], [Floats::ZERO; NARROW]);
        at_outputs[0].0[..MAX_PLAYERS].copy_from_slice(&errors);
        for (lane, weights) in network.outputs.iter().enumerate() {
            optimisers.outputs.add::<V>(lane as u32, &at_outputs, row::lane(&pass.hidden, lane));
            row::set_lane(&mut at_hidden, lane, row::dot::<V, _>(weights, &at_outputs));
        }
        optimisers.at_sites.clear();
        optimisers.at_sites.resize(pass.sites.len(), [Floats::ZERO; NARROW]);
        for &(index, error) in moves {
            let Some(name) = pass.names[index] else { continue };
            optimisers.policy.add::<V>(1 + name, &pass.hidden, error);
            row::add_scaled::<V, _>(&mut at_hidden, &network.policy[1 + name as usize], error);
            for site in network.sites_of(name) {
                optimisers.policy.add::<V>(0, &pass.sites[site], error);
                row::add_scaled::<V, _>(&mut optimisers.at_sites[site], &network.policy[0], error);
            }
        }
        at_hidden = row::gated::<V, _>(at_hidden, &pass.hidden);
        row::set_lane(&mut at_hidden, NARROW * LANES - 1, 0.0);
        let (mut at_wide, mut at_pool) = ([Floats::ZERO; WIDE], [Floats::ZERO; NARROW]);
        optimisers.hidden.add::<V>(((WIDE + NARROW) * LANES) as u32, &at_hidden, 1.0);
        for lane in 0..(WIDE + NARROW) * LANES {
            let input = row::lane(&pass.joined, lane);
            if input > 0.0 {
                optimisers.hidden.add::<V>(lane as u32, &at_hidden, input);
                let slope = row::dot::<V, _>(&network.hidden[lane], &at_hidden);
                match lane.checked_sub(WIDE * LANES) {
                    None => row::set_lane(&mut at_wide, lane, slope),
                    Some(lane) => row::set_lane(&mut at_pool, lane, slope),
                }
            }
        }
        for &(row, input) in &pass.wide_rows {
            optimisers.wide.add::<V>(row, &at_wide, input);
        }
        let pooling = network.pooling();
        for (site, rows) in pass.site_rows.chunks_exact(network.geometry.rows_per_site()).enumerate() {
            let mut gradient = optimisers.at_sites[site];
            row::add_scaled::<V, _>(&mut gradient, &at_pool, pooling);
            gradient = row::gated::<V, _>(gradient, &pass.sites[site]);
            for &row in rows {
                optimisers.sites.add::<V>(row, &gradient, 1.0);
            }
        }
    }
}

struct Update<'a> {
    network: &'a mut Network,
    optimisers: &'a mut Optimisers,
    ties: &'a [Vec<u32>],
    tie_of: &'a [Option<u32>],
    rate: f32,
}

impl Kernel for Update<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let Self { network, optimisers, ties, tie_of, rate } = self;
        while let Some((row, gradient, step)) = optimisers.sites.next::<V>() {
            row::add_scaled::<V, _>(&mut network.sites[row], &step, -rate * INPUT_PACE);
            if let Some(tie) = tie_of[row] {
                optimisers.ties.add::<V>(tie, &gradient, 1.0);
            }
        }
        while let Some((tie, _, step)) = optimisers.ties.next::<V>() {
            for &row in &ties[tie] {
                row::add_scaled::<V, _>(&mut network.sites[row as usize], &step, -rate);
            }
        }
        optimisers.wide.update::<V>(&mut network.wide, rate * INPUT_PACE);
        optimisers.hidden.update::<V>(&mut network.hidden, rate * HIDDEN_PACE);
        optimisers.outputs.update::<V>(&mut network.outputs, rate * HIDDEN_PACE);
        optimisers.policy.update::<V>(&mut network.policy, rate * POLICY_PACE);
    }
}
