//! Fill Battle and Filler.

mod blocking_bound;
mod board;
mod colors;
pub(crate) mod entry;
mod evaluation;
mod game;
mod generator;
mod greedy_bound;
mod interleaved;
mod kernels;
mod odds;
mod playout;
mod reader;
mod rules;
#[cfg(feature = "cli")]
mod screenshot;
mod setup;
mod siblings;
mod size;
mod successors;
mod target;

use super::GameVisitor;
use crate::cpu::Isa;
use crate::input::InputError;
use game::Fill;
use rules::{FillRules, Rules};
use serde_json::Value;
use setup::{FillPosition, Grid};
use size::{Rows16, Rows21, Rows32, Rows64, TwoWords, Word};

/// Reads a Setup's `rules` and `position`, and gives `visitor` the game on the smallest bitboard that fits.
pub(crate) fn load<V: GameVisitor>(
    rules: &Value,
    position: &Value,
    isa: Isa,
    visitor: V,
) -> Result<V::Output, InputError> {
    let rules = Rules::read(rules)?;
    let grid = Grid::read(position, &rules)?;
    macro_rules! visit_on {
        ($size:ty) => {{
            let (game, state) = Fill::<$size>::new(rules, &grid, isa);
            visitor.visit(game, game::FillHooks, state)
        }};
    }
    Ok(match (grid.width * grid.height, grid.width.max(grid.height)) {
        (..=64, _) => visit_on!(Word),
        (_, ..64) if grid.width * grid.height.div_ceil(2) <= 64 => visit_on!(TwoWords),
        (_, ..=16) => visit_on!(Rows16),
        _ if grid.width <= interleaved::PITCH && grid.height <= interleaved::MAX_ROWS => visit_on!(Rows21),
        (_, ..=32) => visit_on!(Rows32),
        _ => visit_on!(Rows64),
    })
}

pub(crate) fn schemas(generator: &mut schemars::SchemaGenerator) -> [schemars::Schema; 2] {
    [generator.subschema_for::<FillRules>(), generator.subschema_for::<FillPosition>()]
}
