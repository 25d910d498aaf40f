//! Hexagonal convolution of sparse activations.
//!
//! Over half of all activations are zero. So each cell multiplies only its active channels, by the weights of all seven
//! taps, and adds the products to the sums of the cells that read it.

use super::dense::{Activation, Row, ShortsOf, load, store};
use super::format::Layer;
use super::neighbours::{MAX_CELLS, Readers, TAPS};
use crate::cpu::{HalfLine, Ints, Kernel, LANES, Shorts, Vectors, each};

/// An activation up to this counts as zero. That saves a fifteenth of the work, and moves `value` by 0.003 on average.
const FAINT: i16 = 8;
/// Brings an activation at its ceiling to the top of an `i16`, since a product loses its low half.
const GAIN: i16 = 8;

pub(super) type Board = [Row; MAX_CELLS];

#[repr(C, align(64))]
pub(super) struct Workspace {
    factors: Board,
    /// Any `u8` is an index.
    sums: [[i16; LANES]; 256],
    /// For each cell, a bit for each active channel.
    active: [u64; MAX_CELLS],
}

impl Workspace {
    pub fn new() -> Self {
        Self { factors: [[0; _]; _], sums: [[0; _]; _], active: [0; _] }
    }
}

pub(super) struct Convolution<'a> {
    pub layer: Layer,
    pub readers: &'a [Readers],
    pub inputs: &'a Board,
    pub outputs: &'a mut Board,
    /// Added to every cell before the activation. Without it, the cell's old output is: a residual connection.
    pub pooled_bias: Option<&'a Row>,
    pub workspace: &'a mut Workspace,
}

impl Kernel for Convolution<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let Convolution { layer, readers, inputs, outputs, pooled_bias, workspace } = self;
        let Workspace { factors, sums, active } = workspace;
        let (cells, channels) = (readers.len(), u64::MAX >> (64 - 2 * layer.pairs));
        for cell in 0..cells {
            active[cell] = active_channels::<ShortsOf<V>>(&inputs[cell]) & channels;
            factors[cell] = each!(inputs[cell], |channel| inputs[cell][channel].wrapping_mul(GAIN));
        }
        // One group's weights stay in the first cache while all cells use them.
        for index in 0..layer.groups {
            let group = layer.group(index);
            let weights = group.weights.as_flattened().as_chunks().0.as_chunks().0;
            sums[..cells].fill([0; LANES]);
            for cell in 0..cells {
                let products = multiply::<ShortsOf<V>>(&factors[cell], active[cell], weights, cell as u32 % 2);
                for tap in 0..TAPS {
                    let sum = &mut sums[usize::from(readers[cell][tap])];
                    products[tap].add(Shorts::load(sum)).store(sum);
                }
            }
            let (bias, activation) = (V::Ints::from_line(group.bias), Activation::new(&layer, &group));
            for cell in 0..cells {
                let (sum, row) = (V::Ints::widen(Shorts::load(&sums[cell])).add(bias), &mut outputs[cell]);
                store(activation.apply(sum, load(pooled_bias.unwrap_or(row), index)), row, index);
            }
        }
    }
}

#[inline(always)]
fn active_channels<S: Shorts>(row: &Row) -> u64 {
    let mut active = 0;
    for group in 0..row.len() / LANES {
        active |= u64::from(load::<S>(row, group).lanes_above(S::splat(FAINT))) << (group * LANES);
    }
    active
}

/// What a cell adds to the reader of each tap.
#[inline(always)]
fn multiply<S: Shorts>(factors: &Row, mut active: u64, weights: &[[HalfLine; TAPS]], parity: u32) -> [S; TAPS] {
    // Each product is rounded down, by half a unit on average. Every other cell rounds up the half that is left over.
    let mut products = [S::splat(((active.count_ones() + parity) / 2) as i16); TAPS];
    while active != 0 {
        let channel = active.trailing_zeros() as usize;
        let (factor, weights) = (S::splat(factors[channel]), &weights[channel]);
        products = each!(products, |tap| products[tap].add_product(&weights[tap], factor));
        active &= active - 1;
    }
    products
}
