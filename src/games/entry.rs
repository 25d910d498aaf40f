//! What a game declares about itself.
