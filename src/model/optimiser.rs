//! RMSProp for a table of which a batch touches only some rows.

use super::row::{self, Row};
use crate::cpu::{Arithmetic, Floats, Vectors};

/// A row's mean square follows about this many of its latest steps.
const WINDOW: u16 = 500;
/// A row's first steps rest on little, so they reach half their length only after so many.
const WARM_UP: f32 = 4.0;
/// Gradients whose squares are below this take smaller steps. It also keeps the means clear of subnormal numbers.
const FLOOR: f32 = 1e-5;

#[derive(Default)]
pub(super) struct Optimiser<const N: usize> {
    gradients: Vec<Row<N>>,
    squares: Vec<Row<N>>,
    /// For each row: its steps so far, up to the window, and whether it is among `touched`.
    states: Vec<(u16, bool)>,
    touched: Vec<u32>,
}

impl<const N: usize> Optimiser<N> {
    pub fn resize(&mut self, rows: usize) {
        self.gradients.resize(rows, [Floats::ZERO; N]);
        self.squares.resize(rows, [Floats::ZERO; N]);
        self.states.resize(rows, (0, false));
    }

    #[inline(always)]
    pub fn add<V: Vectors>(&mut self, row: u32, gradient: &Row<N>, factor: f32) {
        if !std::mem::replace(&mut self.states[row as usize].1, true) {
            self.touched.push(row);
        }
        row::add_scaled::<V, _>(&mut self.gradients[row as usize], gradient, factor);
    }

    /// Takes a touched row, with its gradient and the step to make against that, of about 1 in each lane.
    #[inline(always)]
    pub fn next<V: Vectors>(&mut self) -> Option<(usize, Row<N>, Row<N>)> {
        let row = self.touched.pop()? as usize;
        let (steps, gradient) =
            ((self.states[row].0 + 1).min(WINDOW), std::mem::replace(&mut self.gradients[row], [Floats::ZERO; N]));
        let (weight, trust, mut step) =
            (1.0 / f32::from(steps), f32::from(steps) / (f32::from(steps) + WARM_UP), [Floats::ZERO; N]);
        self.states[row] = (steps, false);
        let (mut squares, mut roots) = ([Floats::ZERO; N], gradient);
        for part in 0..N {
            squares[part] = V::Floats::add(V::Floats::mul(gradient[part], gradient[part]), Floats::splat(FLOOR));
            squares[part] = V::Floats::mul(squares[part], Floats::splat(weight));
        }
        row::add_scaled::<V, _>(&mut squares, &self.squares[row], 1.0 - weight);
        for part in 0..N {
            roots[part] = V::Floats::over_root(gradient[part], squares[part]);
        }
        self.squares[row] = squares;
        row::add_scaled::<V, _>(&mut step, &roots, trust);
        Some((row, gradient, step))
    }

    #[inline(always)]
    pub fn update<V: Vectors>(&mut self, rows: &mut [Row<N>], rate: f32) {
        while let Some((row, _, step)) = self.next::<V>() {
            row::add_scaled::<V, _>(&mut rows[row], &step, -rate);
        }
    }
}
