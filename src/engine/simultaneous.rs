//! A position of a simultaneous game.
