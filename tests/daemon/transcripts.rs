//! Each `tests/transcripts/NAME.jsonl` is piped through the binary, and its recording is the snapshot `NAME.snap`.
//!
//! To add a test, add a request file. To accept new output: `INSTA_UPDATE=always cargo test --test daemon transcripts`.

use crate::support::*;
use std::fs;
use std::path::{Path, PathBuf};

/// The name and the text of each request file.
pub fn scripts() -> Vec<(String, String)> {
    let paths = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| (path.file_stem().unwrap().display().to_string(), fs::read_to_string(path).unwrap());
    let mut scripts: Vec<_> = paths.filter(|path| path.extension() == Some("jsonl".as_ref())).map(read).collect();
    assert!(!scripts.is_empty());
    scripts.sort();
    scripts
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/transcripts")
}

#[test]
fn match_their_snapshots_and_replay() {
    for (name, script) in scripts() {
        let output = run(&["serve", "--deterministic", "--record", "-"], script);
        assert!(output.status.success(), "{name}");
        let recording = String::from_utf8(output.stderr).unwrap();
        let received = recording.lines().filter_map(|line| line.strip_prefix("< ").or(line.strip_prefix("! ")));
        assert!(received.eq(str::from_utf8(&output.stdout).unwrap().lines()), "{name}: the recording is not stdout");
        let snapshot = folder().join(format!("{name}.snap"));
        insta::with_settings!({snapshot_path => folder(), prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, recording);
        });
        let replayed = run(&["replay", snapshot.to_str().unwrap()], "");
        assert!(replayed.status.success(), "{}", String::from_utf8_lossy(&replayed.stdout));
    }
}
