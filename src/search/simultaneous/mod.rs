//! Search for games in which all players move at once.
