//! A game-analysis daemon for territory games.

mod cpu;
mod engine;
mod games;
mod input;
mod search;

pub use engine::registry::Registry;
pub use games::{Description, Game, Move, Player, Playouts, Rng, Step, Steps, Value};
pub use input::{IllegalMove, InputError};
