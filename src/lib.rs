//! A game-analysis daemon for territory games.

mod cli;
mod cpu;
mod engine;
mod games;
mod input;
mod protocol;
mod search;
mod transport;

#[cfg(fuzzing)]
pub use cli::fuzzing;
pub use cli::run;
pub use engine::registry::Registry;
pub use games::{Description, Game, Move, Player, Playouts, Rng, Step, Steps, Value};
pub use input::{IllegalMove, InputError};
