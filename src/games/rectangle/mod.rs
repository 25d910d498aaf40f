//! Rectangle.
