//! What must hold for any bytes given to each of our parsers. `tests/fuzz/` and the seeded tests run the same checks.

mod files;
mod hosts;
#[cfg(test)]
mod tests;
mod text_protocols;

pub use crate::transport::fuzzing::{envelopes, headers, lines};
pub use files::{boards, moves, records, transcripts};
pub use hosts::hosts;
pub use text_protocols::{gtp, ugi};
