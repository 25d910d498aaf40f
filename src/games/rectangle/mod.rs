//! Rectangle, from Columbia University's course W4444: robots paint outlines on a grid, all moving at once.

mod board;
mod chasers;
mod closing;
mod geometry;
mod line;
mod notation;
mod open_cells;
mod rules;
mod setup;
mod state;
mod trail;

pub(crate) use chasers::{Thresholds, chases};
pub(crate) use geometry::{Cell, Heading};
pub(crate) use notation::Orders;
pub(crate) use rules::Rules;
pub(crate) use setup::Layout;
pub(crate) use state::State;
