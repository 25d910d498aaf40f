//! Hexagonal convolution by Winograd's minimal filtering, F(2×2, 3×3).
//!
//! A hexagonal kernel is a 3×3 one without two opposite corners, so two of the 16 products vanish. A tile of four cells
//! then costs 14 matrix products in place of 28. The file holds the weights already transformed.

use super::dense::{Activation, Row, ShortsOf, Sums, load, multiply, store};
use super::format::Layer;
use super::tiling::{MAX_TILES, Tile};
use crate::cpu::{Ints, Kernel, LANES, Shorts, Vectors, each};

/// The products of a tile: a 4×4 square in reading order, without its first and last.
const PRODUCTS: usize = 14;
/// An odd distance between the products of a tile spreads them over the sets of the cache.
const STRIDE: usize = MAX_TILES | 1;

/// A row for each cell, such that any `u8` is an index.
pub(super) type Board = [Row; 256];

#[repr(C, align(64))]
pub(super) struct Workspace {
    transformed: [[Row; STRIDE]; PRODUCTS],
    products: [[Sums; STRIDE]; PRODUCTS],
}

impl Workspace {
    pub fn new() -> Self {
        Self { transformed: [[[0; _]; _]; _], products: [[[0; _]; _]; _] }
    }

    /// Lends its space to a dense layer.
    pub fn sums(&mut self) -> &mut [Sums] {
        self.products.as_flattened_mut()
    }
}

pub(super) struct Convolution<'a> {
    pub layer: Layer,
    pub tiles: &'a [Tile],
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
        let Convolution { layer, tiles, inputs, outputs, pooled_bias, workspace } = self;
        let Workspace { transformed, products } = workspace;
        assert!(tiles.len() <= MAX_TILES);
        for (at, tile) in tiles.iter().enumerate() {
            for group in 0..(2 * layer.pairs).div_ceil(LANES) {
                let square = transform_inputs::<ShortsOf<V>>(tile, inputs, group);
                for product in 0..PRODUCTS {
                    store(square[(product + 1) / 4][(product + 1) % 4], &mut transformed[product][at], group);
                }
            }
        }
        for index in 0..layer.groups {
            let group = layer.group(index);
            for product in 0..PRODUCTS {
                let weights = &group.weights[product * layer.pairs..][..layer.pairs];
                multiply::<V::Ints, _>(&transformed[product][..tiles.len()], weights, &mut products[product]);
            }
            let (bias, activation) = (V::Ints::from_line(group.bias), Activation::new(&layer, &group));
            for (at, tile) in tiles.iter().enumerate() {
                let sums = transform_products(products, at, bias);
                for i in 0..4 {
                    let row = &mut outputs[usize::from(tile.outputs[i / 2][i % 2])];
                    store(activation.apply(sums[i], load(pooled_bias.unwrap_or(row), index)), row, index);
                }
            }
        }
    }
}

/// The input transform, BᵀdB. Each result adds up four activations, which their ceiling keeps within an `i16`.
#[inline(always)]
fn transform_inputs<S: Shorts>(tile: &Tile, inputs: &Board, group: usize) -> [[S; 4]; 4] {
    #[inline(always)]
    fn transform<S: Shorts>([a, b, c, d]: [S; 4]) -> [S; 4] {
        [a.sub(c), b.add(c), c.sub(b), b.sub(d)]
    }
    #[inline(always)]
    fn column<S: Shorts>(tile: &Tile, inputs: &Board, group: usize, x: usize) -> [S; 4] {
        transform(each!([S::load(&[0; LANES]); 4], |y| load(&inputs[usize::from(tile.inputs[y][x])], group)))
    }
    let (a, b) = (column(tile, inputs, group, 0), column(tile, inputs, group, 1));
    let (c, d) = (column(tile, inputs, group, 2), column(tile, inputs, group, 3));
    each!([a; 4], |y| transform([a[y], b[y], c[y], d[y]]))
}

/// The output transform, AᵀmA, plus the bias. The terms may wrap, as the weights' scale makes the results fit.
#[inline(always)]
fn transform_products<I: Ints>(products: &[[Sums; STRIDE]; PRODUCTS], tile: usize, bias: I) -> [I; 4] {
    #[inline(always)]
    fn transform<I: Ints>([a, b, c, d]: [I; 4]) -> [I; 2] {
        [a.add(b).add(c), b.sub(c).sub(d)]
    }
    #[inline(always)]
    fn row<I: Ints>(products: &[[Sums; STRIDE]; PRODUCTS], tile: usize, y: usize) -> [I; 2] {
        let zero = I::load(&[0; LANES]);
        transform(each!([zero; 4], |x| match 4 * y + x {
            place @ 1..=PRODUCTS => I::load(&products[place - 1][tile]),
            _ => zero,
        }))
    }
    let [a, b, c, d]: [[I; 2]; 4] =
        [row(products, tile, 0), row(products, tile, 1), row(products, tile, 2), row(products, tile, 3)];
    let (left, right) = (transform([a[0], b[0].add(bias), c[0], d[0]]), transform([a[1], b[1].add(bias), c[1], d[1]]));
    [left[0], right[0], left[1], right[1]]
}
