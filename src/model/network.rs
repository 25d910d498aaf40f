//! The network: a wide layer over all that a position holds, and a narrow one at each cell of its board, which every
//! cell shares. Both feed one hidden layer, from which come the outputs and the policy.

use super::anchors::Anchors;
use super::plane::EDGE;
use super::row::{self, Row};
use super::sites::{self, Sites};
use super::{Features, Layout, MAX_PLAYERS, Values};
use crate::cpu::{Floats, Isa, Kernel, LANES, Vectors};
use crate::games::{Rng, mix};
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// The widths of the layers, in vectors. The hidden layer is as wide as a site.
pub(super) const WIDE: usize = 8;
pub(super) const NARROW: usize = 2;
/// The most tokens and names that have rows. The first to come get them.
pub(super) const MAX_KEYS: (usize, usize) = (6000, 8000);
/// Whole numbers up to this size each have a token. Others have four to each doubling.
const EXACT_NUMBERS: f32 = 64.0;
/// All moves together, and all sites together, count as about so many tokens, however many they are.
const MOVES_INPUT: f32 = 2.0;
const SITES_INPUT: f32 = 2.5;
/// The size of the random weights that the wide and hidden layers start with, and the same for the others.
const FIRST_WEIGHTS: (f32, f32) = (0.15, 0.1);

/// The rows of hashes, counted from 0 in the order in which they came.
#[derive(Clone, Default)]
pub(super) struct Keys {
    rows: HashMap<u32, u32, BuildHasherDefault<Spreader>>,
    pub order: Vec<u32>,
}

#[derive(Default)]
struct Spreader(u64);

impl Hasher for Spreader {
    fn write(&mut self, _: &[u8]) {
        unreachable!("keys are words");
    }

    #[inline(always)]
    fn write_u32(&mut self, key: u32) {
        self.0 = u64::from(key) << 32 | u64::from(key);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

impl Keys {
    #[inline(always)]
    pub fn row(&self, key: u32) -> Option<u32> {
        self.rows.get(&key).copied()
    }

    /// Whether it is new, and there was room for it.
    pub fn add(&mut self, key: u32, most: usize) -> bool {
        let is_new = self.order.len() < most && !self.rows.contains_key(&key);
        if is_new {
            self.rows.insert(key, self.order.len() as u32);
            self.order.push(key);
        }
        is_new
    }
}

#[derive(Clone)]
pub(crate) struct Network {
    pub(super) geometry: Sites,
    pub(super) tokens: Keys,
    pub(super) names: Keys,
    pub(super) anchors: Vec<Anchors>,
    pub(super) sites: Vec<Row<NARROW>>,
    /// The bias, each of the numbers, and then each token.
    pub(super) wide: Vec<Row<WIDE>>,
    /// For each lane of the wide layer and of the sites' sum, and then the bias.
    pub(super) hidden: Vec<Row<NARROW>>,
    /// For each hidden lane, of which the last is always 1.
    pub(super) outputs: Vec<Row<1>>,
    /// What a move reads of the sites at its anchors, and then what each name reads of the hidden layer.
    pub(super) policy: Vec<Row<NARROW>>,
}

/// One position's way through the network.
pub(crate) struct Pass {
    pub(super) wide_rows: Vec<(u32, f32)>,
    pub(super) site_rows: Vec<u32>,
    /// For each move, its name's number if it has one.
    pub(super) names: Vec<Option<u32>>,
    pub(super) sites: Vec<Row<NARROW>>,
    pub(super) joined: Row<{ WIDE + NARROW }>,
    pub(super) hidden: Row<NARROW>,
    pub(super) log_odds: Vec<f32>,
    mobility: Vec<u8>,
    work: sites::Work,
}

impl Default for Pass {
    fn default() -> Self {
        let (wide_rows, site_rows, names, sites, log_odds, mobility, work) = Default::default();
        let (joined, hidden) = ([Floats::ZERO; WIDE + NARROW], [Floats::ZERO; NARROW]);
        Self { wide_rows, site_rows, names, sites, joined, hidden, log_odds, mobility, work }
    }
}

/// Every token of a position, with its input. Moves are listed apart.
#[inline(always)]
fn for_each_token(layout: &Layout, features: &Features, mut visit: impl FnMut(u32, f32)) {
    let token = |kind: u64, place: usize, value: u32| mix(kind << 56 | (place as u64) << 32, value.into()) as u32;
    let count = features.moves.len() as f32;
    for (slot, &number) in features.numbers.iter().chain([&count]).enumerate().skip(layout.players) {
        let is_exact = number.abs() <= EXACT_NUMBERS && number == f32::from(number as i8);
        visit(token(1, slot, if is_exact { number.to_bits() } else { number.to_bits() >> 21 }), 1.0);
    }
    for (cell, &code) in features.cells.iter().enumerate() {
        if code > EDGE + 1 {
            visit(token(2, cell, code.into()), 1.0);
        }
    }
    for &token in &features.tokens {
        visit(token, 1.0);
    }
    let share = (MOVES_INPUT / count.sqrt()).min(1.0);
    for &name in &features.moves {
        visit(name, share);
    }
}

impl Network {
    pub fn new(layout: &Layout, rng: &mut Rng) -> Self {
        let geometry = Sites::new(layout);
        let site = |row| row::random(if geometry.is_ray(row) { 0.0 } else { FIRST_WEIGHTS.1 }, rng);
        let (sites, (tokens, names, anchors)) = ((0..geometry.row_count).map(site).collect(), Default::default());
        Self {
            sites,
            wide: (0..=layout.scales.len()).map(|_| row::random(FIRST_WEIGHTS.0, rng)).collect(),
            hidden: (0..=(WIDE + NARROW) * LANES).map(|_| row::random(FIRST_WEIGHTS.0, rng)).collect(),
            outputs: (0..NARROW * LANES).map(|_| row::random(FIRST_WEIGHTS.1, rng)).collect(),
            policy: vec![row::random(FIRST_WEIGHTS.1, rng)],
            geometry,
            tokens,
            names,
            anchors,
        }
    }

    /// The same with rows for these tokens and names.
    pub(super) fn with_keys(mut self, tokens: Keys, names: Keys, anchors: Vec<Anchors>) -> Self {
        self.wide.resize(self.wide.len() + tokens.order.len(), [Floats::ZERO; WIDE]);
        self.policy.resize(1 + names.order.len(), [Floats::ZERO; NARROW]);
        Self { tokens, names, anchors, ..self }
    }

    /// Gives rows to what is new in a position.
    pub(super) fn grow(&mut self, layout: &Layout, features: &Features) {
        for_each_token(layout, features, |token, _| {
            self.wide.extend(self.tokens.add(token, MAX_KEYS.0).then_some([Floats::ZERO; WIDE]));
        });
        for _ in features.moves.iter().filter(|&&name| self.names.add(name, MAX_KEYS.1)) {
            self.policy.push([Floats::ZERO; NARROW]);
            self.anchors.push(Anchors::default());
        }
    }

    pub(super) fn forward(&self, layout: &Layout, features: &Features, pass: &mut Pass) -> Values {
        self.list_rows(layout, features, pass);
        Isa::chosen().run(Forward { network: self, features, pass })
    }

    fn list_rows(&self, layout: &Layout, features: &Features, pass: &mut Pass) {
        pass.wide_rows.clear();
        pass.wide_rows.push((0, 1.0));
        for ((number, (mean, factor)), row) in features.numbers.iter().zip(&layout.scales).zip(1..) {
            // Good play reaches numbers far beyond those of random games.
            let input = (number - mean) * factor;
            pass.wide_rows.extend((input != 0.0).then(|| (row, input / (1.0 + 0.25 * input.abs()).sqrt())));
        }
        let first = 1 + layout.scales.len() as u32;
        for_each_token(layout, features, |token, input| {
            pass.wide_rows.extend(self.tokens.row(token).map(|row| (first + row, input)));
        });
        pass.names.clear();
        pass.names.extend(features.moves.iter().map(|&name| self.names.row(name)));
        pass.mobility.clear();
        pass.mobility.resize(self.geometry.live.len(), 0);
        for site in pass.names.iter().flatten().flat_map(|&name| self.sites_of(name)) {
            pass.mobility[site] = pass.mobility[site].saturating_add(1);
        }
    }

    /// The sites of a name's anchors.
    #[inline(always)]
    pub(super) fn sites_of(&self, name: u32) -> impl Iterator<Item = usize> {
        self.anchors[name as usize]
            .cells()
            .filter_map(|cell| self.geometry.site_of.get(cell).copied()?.map(usize::from))
    }

    /// What each site counts for in their sum.
    pub(super) fn pooling(&self) -> f32 {
        SITES_INPUT / (self.geometry.live.len().max(1) as f32).sqrt()
    }

    /// The log-odds of the moves, after [`Network::forward`].
    pub(super) fn policy<'a>(&self, pass: &'a mut Pass) -> &'a [f32] {
        Isa::chosen().run(Policy { network: self, pass });
        &pass.log_odds
    }
}

struct Forward<'a> {
    network: &'a Network,
    features: &'a Features,
    pass: &'a mut Pass,
}

impl Kernel for Forward<'_> {
    type Output = Values;

    #[inline(always)]
    fn run<V: Vectors>(self) -> Values {
        let Self { network, features, pass } = self;
        let (mut wide, mut pool) = ([Floats::ZERO; WIDE], [Floats::ZERO; NARROW]);
        for &(row, input) in &pass.wide_rows {
            row::add_scaled::<V, _>(&mut wide, &network.wide[row as usize], input);
        }
        network.geometry.list(features, &pass.mobility, &mut pass.work, &mut pass.site_rows);
        pass.sites.clear();
        for rows in pass.site_rows.chunks_exact(network.geometry.rows_per_site()) {
            let mut site = [Floats::ZERO; NARROW];
            for &row in rows {
                row::add::<V, _>(&mut site, &network.sites[row as usize]);
            }
            site = row::gated::<V, _>(site, &site);
            row::add::<V, _>(&mut pool, &site);
            pass.sites.push(site);
        }
        pass.joined[..WIDE].copy_from_slice(&row::gated::<V, _>(wide, &wide));
        // Two sums go side by side, so that neither waits for its own last addition.
        let (mut hidden, mut odd) = (network.hidden[(WIDE + NARROW) * LANES], [Floats::ZERO; NARROW]);
        let mut mean = [Floats::ZERO; NARROW];
        row::add_scaled::<V, _>(&mut mean, &pool, network.pooling());
        pass.joined[WIDE..].copy_from_slice(&mean);
        for (inputs, rows) in pass.joined.iter().zip(network.hidden.as_chunks::<LANES>().0) {
            for lane in (0..LANES).step_by(2) {
                row::add_scaled::<V, _>(&mut hidden, &rows[lane], inputs.0[lane]);
                row::add_scaled::<V, _>(&mut odd, &rows[lane + 1], inputs.0[lane + 1]);
            }
        }
        row::add::<V, _>(&mut hidden, &odd);
        pass.hidden = row::gated::<V, _>(hidden, &hidden);
        row::set_lane(&mut pass.hidden, NARROW * LANES - 1, 1.0);
        let mut outputs = [Floats::ZERO];
        for (lane, weights) in network.outputs.iter().enumerate() {
            row::add_scaled::<V, _>(&mut outputs, weights, row::lane(&pass.hidden, lane));
        }
        *outputs[0].0.first_chunk::<MAX_PLAYERS>().expect("a vector has a lane for each player")
    }
}

struct Policy<'a> {
    network: &'a Network,
    pass: &'a mut Pass,
}

impl Kernel for Policy<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let Self { network, pass } = self;
        pass.log_odds.clear();
        for &name in &pass.names {
            let Some(name) = name else {
                pass.log_odds.push(0.0);
                continue;
            };
            let mut sites = [Floats::ZERO; NARROW];
            for site in network.sites_of(name) {
                row::add::<V, _>(&mut sites, &pass.sites[site]);
            }
            pass.log_odds.push(
                row::dot::<V, _>(&sites, &network.policy[0])
                    + row::dot::<V, _>(&pass.hidden, &network.policy[1 + name as usize]),
            );
        }
    }
}
