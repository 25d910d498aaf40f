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
    let folder = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    let mut entries = vec![];
    for (url, source) in SOURCES {
        if Path::new(source).exists() {
            println!("cargo::rerun-if-changed={source}");
        }
        list(url, &folder("CARGO_MANIFEST_DIR").join(source), &mut entries)?;
    }
    entries.sort();
    fs::write(folder("OUT_DIR").join("board.rs"), format!("&[{}]", entries.join(",\n")))
}

fn list(url: &str, path: &Path, entries: &mut Vec<String>) -> io::Result<()> {
    if path.is_file() {
        entries.push(format!("({url:?}, include_bytes!({:?}))", path.to_string_lossy()));
    } else if path.is_dir() {
        for entry in fs::read_dir(path)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if !name.starts_with('.') {
                list(&format!("{url}/{name}"), &path.join(name), entries)?;
            }
        }
    }
    Ok(())
}
