//! Strands, by Nick Bentley.

mod abstract_play;
pub(crate) mod entry;
mod evaluator;
mod game;
mod hex;
mod layout;
mod learning;
mod network;
mod notation;
mod odds;
mod ordering;
mod patterns;
mod playout;
mod policy;
mod random_layout;
mod reader;
mod scoring;
mod setup;
mod turns;
mod weights;

use super::GameVisitor;
use crate::cpu::Isa;
use crate::input::InputError;
use game::Strands;
pub(crate) use learning::learn_weights;
pub(crate) use network::start_self_play;
use serde_json::Value;
use setup::{Setup, StrandsPosition, StrandsRules};

/// Reads a Setup's `rules` and `position`, and gives `visitor` the game on the smallest bitboard that fits.
pub(crate) fn load<V: GameVisitor>(
    rules: &Value,
    position: &Value,
    isa: Isa,
    visitor: V,
) -> Result<V::Output, InputError> {
    let setup = Setup::read(rules, position)?;
    Ok(if setup.layout.side() <= 6 {
        let (game, state) = Strands::<2>::new(setup, isa);
        visitor.visit(game, game::StrandsHooks, state)
    } else {
        let (game, state) = Strands::<4>::new(setup, isa);
        visitor.visit(game, game::StrandsHooks, state)
    })
}

pub(crate) fn schemas(generator: &mut schemars::SchemaGenerator) -> [schemars::Schema; 2] {
    [generator.subschema_for::<StrandsRules>(), generator.subschema_for::<StrandsPosition>()]
}
