//! Opening a file that the user named.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// `-` is standard input.
pub(super) fn open(path: &Path) -> Result<Box<dyn Read>, String> {
    Ok(match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(|error| unreadable(path, error))?),
    })
}

pub(super) fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

pub(super) fn unreadable(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("cannot read {}: {cause}", name(path))
}
