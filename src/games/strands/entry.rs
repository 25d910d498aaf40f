//! Strands's entry in the registry.
