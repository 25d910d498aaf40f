//! Playing one game by UGI or GTP. Each protocol is a thin layer on a [`shell::Shell`].

pub(crate) mod gtp;
pub(crate) mod shell;
pub(crate) mod ugi;
