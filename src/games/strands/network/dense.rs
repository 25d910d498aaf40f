//! The layers that need no geometry: dense layers and pooling.

use super::format::{CHANNELS, Group, Layer};
use crate::cpu::{Ints, Kernel, LANES, Line, Shorts, Vectors};

/// The activations of one cell.
pub(super) type Row = [i16; CHANNELS];
pub(super) type Sums = [i32; LANES];
pub(super) type ShortsOf<V> = <<V as Vectors>::Ints as Ints>::Shorts;

/// One group of `LANES` channels of a row.
#[inline(always)]
pub(super) fn load<S: Shorts>(row: &Row, group: usize) -> S {
    S::load(&row.as_chunks().0[group])
}

#[inline(always)]
pub(super) fn store<S: Shorts>(shorts: S, row: &mut [i16], group: usize) {
    shorts.store(&mut row.as_chunks_mut().0[group]);
}

/// Sets each of `sums` to the product of a row and the matrix `weights`, which has a line for each pair of inputs.
#[inline(always)]
fn multiply<I: Ints, const N: usize>(rows: &[[i16; N]], weights: &[Line], sums: &mut [Sums]) {
    // The sums of six rows, with their operands, fill the 16 registers of AVX2 or the 32 of NEON.
    let done = if I::FIT_SIX { multiply_by::<I, N, 6>(rows, weights, sums) } else { 0 };
    let done = done + multiply_by::<I, N, 3>(&rows[done..], weights, &mut sums[done..]);
    multiply_by::<I, N, 1>(&rows[done..], weights, &mut sums[done..]);
}

/// Multiplies `ROWS` rows at a time, for as long as that many are left. Returns the number of rows done.
#[inline(always)]
fn multiply_by<I: Ints, const N: usize, const ROWS: usize>(
    rows: &[[i16; N]],
    weights: &[Line],
    sums: &mut [Sums],
) -> usize {
    assert!(weights.len() <= N / 2);
    let (chunks, sums) = (rows.as_chunks::<ROWS>().0, sums.as_chunks_mut::<ROWS>().0);
    for (chunk, rows) in chunks.iter().enumerate() {
        let (mut totals, mut pair) = ([I::load(&[0; LANES]); ROWS], 0);
        while pair < weights.len() {
            for i in 0..ROWS {
                totals[i] = totals[i].add_dot(&weights[pair], rows[i].as_chunks().0[pair]);
            }
            pair += 1;
        }
        for i in 0..ROWS {
            totals[i].store(&mut sums[chunk][i]);
        }
    }
    chunks.len() * ROWS
}

/// Requantisation and the activation function: a ReLU with a floor for each channel, and a ceiling.
pub(super) struct Activation<I: Ints> {
    shift: u32,
    floor: I::Shorts,
    ceiling: I::Shorts,
}

impl<I: Ints> Activation<I> {
    #[inline(always)]
    pub fn new(layer: &Layer, group: &Group) -> Self {
        let (floor, ceiling) = (I::from_line(group.floor).narrow(), Shorts::splat(layer.ceiling));
        Self { shift: layer.shift, floor, ceiling }
    }

    /// `sum` includes the bias, and `addend` is on the scale of activations.
    #[inline(always)]
    pub fn apply(&self, sum: I, addend: I::Shorts) -> I::Shorts {
        sum.shr(self.shift).narrow().add(addend).lane_max(self.floor).lane_min(self.ceiling)
    }
}

/// A fully connected layer, applied to each row of `inputs`.
pub(super) struct Dense<'a, const N: usize> {
    pub layer: Layer,
    pub inputs: &'a [[i16; N]],
    pub outputs: &'a mut [Row],
    /// Working space, with room for every row.
    pub sums: &'a mut [Sums],
}

impl<const N: usize> Kernel for Dense<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let Dense { layer, inputs, outputs, sums } = self;
        for index in 0..layer.groups {
            let group = layer.group(index);
            let (bias, activation) = (V::Ints::from_line(group.bias), Activation::new(&layer, &group));
            multiply::<V::Ints, N>(inputs, group.weights, sums);
            for row in 0..inputs.len() {
                let sum = V::Ints::load(&sums[row]).add(bias);
                store(activation.apply(sum, Shorts::splat(0)), &mut outputs[row], index);
            }
        }
    }
}

/// Global pooling: each channel's sum over the cells divided by 64, and then each channel's maximum.
pub(super) struct Pool<'a> {
    pub cells: &'a [Row],
    pub groups: usize,
}

impl Kernel for Pool<'_> {
    type Output = [i16; 2 * CHANNELS];

    #[inline(always)]
    fn run<V: Vectors>(self) -> Self::Output {
        let mut pooled = [0; 2 * CHANNELS];
        for group in 0..self.groups {
            // Starting at half the divisor rounds to the nearest.
            let (mut sum, mut maximum) = (V::Ints::load(&[32; LANES]), ShortsOf::<V>::splat(0));
            for row in self.cells {
                let activations = load(row, group);
                (sum, maximum) = (sum.add(Ints::widen(activations)), maximum.lane_max(activations));
            }
            store(sum.shr(6).narrow(), &mut pooled, group);
            store(maximum, &mut pooled, self.groups + group);
        }
        pooled
    }
}
