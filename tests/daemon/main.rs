//! Tests of the real binary, through the protocol. `KIBITZER_BIN` names another build to test.
//!
//! None depends on the machine's speed. The ignored ones are the long runs that `docs/limits.md` reports.

mod access;
mod analysis;
mod bad_input;
mod compiled_in;
mod faults;
mod figures;
mod framing;
mod hosted;
mod load;
mod logging;
mod memory;
mod network;
mod nginx;
mod ordering;
mod piping;
mod playback;
mod races;
mod random_games;
mod rectangle;
mod replay;
mod support;
mod times;
mod transcripts;
mod vectors;
mod waiting;
