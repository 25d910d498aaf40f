//! Rows of weights, and the few things that a network does with them.

use crate::cpu::{Arithmetic, Floats, LANES, Vectors};
use crate::games::Rng;

pub(super) type Row<const N: usize> = [Floats; N];

pub(super) fn random<const N: usize>(size: f32, rng: &mut Rng) -> Row<N> {
    [(); N].map(|()| Floats([(); LANES].map(|()| size * (2.0 * rng.fraction() as f32 - 1.0))))
}

#[inline(always)]
pub(super) fn add<V: Vectors, const N: usize>(sum: &mut Row<N>, row: &Row<N>) {
    for part in 0..N {
        sum[part] = V::Floats::add(sum[part], row[part]);
    }
}

#[inline(always)]
pub(super) fn add_scaled<V: Vectors, const N: usize>(sum: &mut Row<N>, row: &Row<N>, factor: f32) {
    for part in 0..N {
        sum[part] = V::Floats::add(sum[part], V::Floats::mul(row[part], Floats::splat(factor)));
    }
}

#[inline(always)]
pub(super) fn dot<V: Vectors, const N: usize>(one: &Row<N>, other: &Row<N>) -> f32 {
    let mut sum = V::Floats::mul(one[0], other[0]);
    for part in 1..N {
        sum = V::Floats::add(sum, V::Floats::mul(one[part], other[part]));
    }
    sum.sum()
}

/// Zeroes the lanes in which `gate` is not positive. With the row itself as the gate, that is ReLU.
#[inline(always)]
pub(super) fn gated<V: Vectors, const N: usize>(mut row: Row<N>, gate: &Row<N>) -> Row<N> {
    for part in 0..N {
        row[part] = V::Floats::where_positive(row[part], gate[part]);
    }
    row
}

#[inline(always)]
pub(super) fn lane<const N: usize>(row: &Row<N>, index: usize) -> f32 {
    row[index / LANES].0[index % LANES]
}

#[inline(always)]
pub(super) fn set_lane<const N: usize>(row: &mut Row<N>, index: usize, value: f32) {
    row[index / LANES].0[index % LANES] = value;
}
