//! A residual network that evaluates positions, in integers. See `docs/strands-network.md`.

mod convolution;
mod dense;
mod features;
mod format;
mod forward;
mod neighbours;
#[cfg(test)]
mod reference;
mod self_play;
#[cfg(test)]
mod tests;

use super::game::{State, Strands};
use features::{Extract, Features};
use format::{Aligned, Layers, ONE};
use forward::Activations;
use neighbours::MAX_CELLS;
pub(crate) use self_play::start_self_play;

// A static, so that the binary holds one copy of the file.
static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!("network.bin"));

#[derive(Clone, Copy)]
pub(super) struct Network(Layers);

/// One thread's working memory, about 100 KB. It serves any board.
pub(super) struct Scratch {
    features: Box<[Features; MAX_CELLS]>,
    activations: Box<Activations>,
}

/// The network's estimates, all for the mover.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Output {
    /// The logit of placing the next stone on each cell, by the cell's bit. Only legal cells are trained.
    pub policy: [f32; 256],
    /// The logit of the mover's ending up with each cell. Only empty cells are trained.
    pub ownership: [f32; 256],
    /// From -1 to 1: the expectation of `0.7 * result + 0.3 * tanh(lead / 10)`, for a result of -1, 0 or 1.
    pub value: f32,
    /// The probability of a win, with a draw as half of one.
    pub win: f32,
    /// The final lead of the mover's largest group, in stones.
    pub lead: f32,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { features: Box::new([[0; _]; _]), activations: Box::new(Activations::new()) }
    }
}

impl Network {
    /// Trained as 8 blocks of 64 channels.
    pub const SHIPPED: Self = Self(Layers::new(FILE));

    /// Evaluates a position, in or between turns. Asks `keep_going` before each block, and gives up if it refuses.
    pub fn evaluate<const W: usize>(
        &self,
        game: &Strands<W>,
        state: &State<W>,
        scratch: &mut Scratch,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Option<Output> {
        let features = &mut scratch.features[..game.all.size() as usize];
        game.isa.run(Extract(game, state, features));
        let heads = scratch.activations.forward(game.isa, self.0, game.layout.side(), features, keep_going)?;
        let real = |activation: i16| f32::from(activation) / ONE;
        let mut output = Output {
            policy: [0.0; 256],
            ownership: [0.0; 256],
            value: libm::tanhf(real(heads.scalars[0])),
            win: 1.0 / (1.0 + libm::expf(-real(heads.scalars[1]))),
            lead: 10.0 * real(heads.scalars[2]),
        };
        for (cell, row) in game.all.zip(heads.cells) {
            (output.policy[cell], output.ownership[cell]) = (real(row[0]), real(row[1]));
        }
        Some(output)
    }
}
