//! Fill's entry in the registry.
