//! Rectangle, from Columbia University's course W4444: robots paint outlines on a grid, all moving at once.

mod board;
mod chasers;
mod closing;
pub(crate) mod entry;
mod game;
mod geometry;
mod line;
mod memory;
mod notation;
mod odds;
mod open_cells;
mod planning;
mod review;
mod rules;
mod scripts;
mod setup;
mod state;
#[cfg(test)]
mod tests;
mod trail;

pub(crate) use chasers::Thresholds;
pub(crate) use planning::Insights;
pub(crate) use rules::Rules;
pub(crate) use setup::Layout;
pub(crate) use state::State;

pub(crate) const ALGORITHMS: &[&str] =
    &["auto", "minimax", "mcts", "random", "bigSquare", "rollback", "chaser", "scatter"];
