//! Opening a file that the user named.

use crate::transport::text::decoded;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

/// The most that one board or one game may take: as much as a message of the protocol.
pub(super) const LARGEST_ITEM: usize = 8 << 20;

/// Opens a text file in any usual encoding. `-` is standard input.
pub(super) fn open(path: &Path) -> Result<impl BufRead + use<>, String> {
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(|error| unreadable(path, error))?),
    };
    Ok(decoded(source))
}

pub(super) fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

pub(super) fn unreadable(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("cannot read {}: {cause}", name(path))
}
