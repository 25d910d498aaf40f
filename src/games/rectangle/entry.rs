//! Rectangle's entry in the registry.
