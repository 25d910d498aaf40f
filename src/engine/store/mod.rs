//! Kept results.
