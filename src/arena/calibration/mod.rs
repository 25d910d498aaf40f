//! Comparing reported chances with real results, for `kibitzer bench calibration` and `kibitzer learn`.

mod bands;
mod likelihood;
mod self_play;

pub(crate) use bands::{Band, bands, clustered_mean};
pub(crate) use likelihood::maximise_likelihood;
pub(crate) use self_play::{Played, Series, Turn};
