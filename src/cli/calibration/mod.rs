//! Comparing reported chances with real results, for `kibitzer bench calibration` and `kibitzer learn`.

mod bands;
mod likelihood;
mod self_play;

pub(super) use bands::{Band, bands, clustered_mean};
pub(super) use likelihood::maximise_likelihood;
pub(super) use self_play::{Played, Series, Turn};
