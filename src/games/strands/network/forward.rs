//! The forward pass: a stem, residual blocks with pooled biases, and the heads.

use super::convolution::{Board, Convolution, Workspace};
use super::dense::{Dense, Pool, Row, Sums};
use super::format::{CHANNELS, Layers};
use super::neighbours::{MAX_CELLS, readers};
use crate::cpu::Isa;

#[repr(C, align(64))]
pub(super) struct Activations {
    trunk: Board,
    inner: Board,
    sums: [Sums; MAX_CELLS],
    workspace: Workspace,
}

/// The activations of the last layers.
pub(super) struct Heads<'a> {
    /// For each cell, the policy logit and the ownership logit.
    pub cells: &'a [Row],
    /// The value before its tanh, the logit of a win, and a tenth of the lead.
    pub scalars: Row,
}

impl Activations {
    pub fn new() -> Self {
        Self { trunk: [[0; _]; _], inner: [[0; _]; _], sums: [[0; _]; _], workspace: Workspace::new() }
    }

    /// Runs `layers` on the inputs of a board's cells, unless `keep_going` refuses before one of the blocks.
    pub fn forward<const N: usize>(
        &mut self,
        isa: Isa,
        mut layers: Layers,
        side: usize,
        inputs: &[[i16; N]],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Option<Heads<'_>> {
        let Self { trunk, inner, sums, workspace } = self;
        let (readers, cells, stem) = (readers(side), inputs.len(), layers.read());
        let pool = |trunk: &Board| [isa.run(Pool { cells: &trunk[..cells], groups: stem.groups })];
        isa.run(Dense { layer: stem, inputs, outputs: trunk, sums });
        for _ in 0..layers.blocks {
            if !keep_going() {
                return None;
            }
            let mut bias = [[0; CHANNELS]];
            isa.run(Dense { layer: layers.read(), inputs: &pool(trunk), outputs: &mut bias, sums });
            let (first, second, pooled_bias) = (layers.read(), layers.read(), Some(&bias[0]));
            isa.run(Convolution { layer: first, readers, inputs: trunk, outputs: inner, pooled_bias, workspace });
            isa.run(Convolution {
                layer: second,
                readers,
                inputs: inner,
                outputs: trunk,
                pooled_bias: None,
                workspace,
            });
        }
        let (mut hidden, mut scalars) = ([[0; CHANNELS]], [[0; CHANNELS]]);
        isa.run(Dense { layer: layers.read(), inputs: &trunk[..cells], outputs: inner, sums });
        isa.run(Dense { layer: layers.read(), inputs: &pool(trunk), outputs: &mut hidden, sums });
        isa.run(Dense { layer: layers.read(), inputs: &hidden, outputs: &mut scalars, sums });
        Some(Heads { cells: &inner[..cells], scalars: scalars[0] })
    }
}
