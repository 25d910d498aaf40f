//! Measuring speed, strength and calibration: on fixed work, and within one run on fresh positions.

pub(crate) mod calibration;
pub(crate) mod latency;
pub(crate) mod proofs;
pub(crate) mod ratios;
mod run;
pub(crate) mod speed;
pub(crate) mod strength;
mod work;

pub(crate) use run::{Run, Settings};
