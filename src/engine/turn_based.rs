//! A position of a game for two who move in turn.
