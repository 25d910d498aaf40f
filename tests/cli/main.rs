//! The command line and the store, through the real binary.

mod analyse;
mod batch;
mod bench;
mod escapes;
mod files;
mod gtp;
mod help;
mod layers;
mod matches;
mod option_names;
mod review;
mod store;
mod store_sharing;
mod store_upgrades;
mod support;
mod text_games;
mod ugi;
mod ugi_seat;
mod written_files;
