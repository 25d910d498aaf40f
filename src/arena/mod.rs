//! Engines playing games: matches between them, self-play, and the statistics of the results.

pub(crate) mod adjudication;
pub(crate) mod calibration;
pub(crate) mod dice;
mod driver;
mod duel;
pub(crate) mod entrant;
pub(crate) mod game_spec;
pub(crate) mod openings;
pub(crate) mod record;
mod referee;
mod schedule;
mod seat;
pub(crate) mod statistics;
pub(crate) mod tally;
pub(crate) mod trace;

pub(crate) use duel::Duel;
pub(crate) use entrant::Entrant;
pub(crate) use referee::PlayedGame;
pub(crate) use schedule::{Schedule, workers};
