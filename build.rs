//! Lists the web board's files, so that the binary embeds whatever the folder holds.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The path that each file or folder is served at, and where it is.
const SOURCES: [(&str, &str); 3] = [
    ("/index.html", "clients/web/index.html"),
    ("/src", "clients/web/src"),
    ("/kibitzer.js", "clients/js/kibitzer.js"),
];

fn main() -> io::Result<()> {
    let mut entries = vec![];
    for (url, source) in SOURCES {
        if Path::new(source).exists() {
            println!("cargo::rerun-if-changed={source}");
        }
        list(url, source, &mut entries)?;
    }
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("board.rs"), format!("&[{}]", entries.join(",\n")))
}

/// `source` stays relative, since cargo keeps this list when the checkout moves.
fn list(url: &str, source: &str, entries: &mut Vec<String>) -> io::Result<()> {
    let path = Path::new(source);
    if path.is_file() {
        entries.push(format!(r#"({url:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {source:?})))"#));
    } else if path.is_dir() {
        for entry in fs::read_dir(path)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if !name.starts_with('.') {
                list(&format!("{url}/{name}"), &format!("{source}/{name}"), entries)?;
            }
        }
    }
    Ok(())
}
