//! A game-analysis daemon for territory games.

#[cfg(feature = "cli")]
mod cli;
mod cpu;
mod engine;
mod games;
mod input;
#[cfg(feature = "cli")]
mod protocol;
mod search;
#[cfg(feature = "cli")]
mod transport;

#[cfg(fuzzing)]
pub use cli::fuzzing;
#[cfg(feature = "cli")]
pub use cli::run;
pub use engine::registry::Registry;
pub use games::{ContractError, Description, Game, Move, Player, Playouts, Rng, Step, Steps, Value, check_game};
pub use input::{IllegalMove, InputError};
