//! `serve --record` and `replay`.

use crate::support::*;
use serde_json::json;
use std::fs;
use tempfile::{NamedTempFile, TempPath};

struct Recording(TempPath);

impl Recording {
    fn new(text: impl AsRef<[u8]>) -> Self {
        let path = NamedTempFile::new().unwrap().into_temp_path();
        fs::write(&path, text).unwrap();
        Self(path)
    }

    /// A deterministic session with a position and a search.
    fn sample() -> Self {
        let recording = Self::new("");
        let script = format!("{}\nuci\n{:#}\n", request(1, "setPosition", tiny()), request(2, "analyse", json!({})));
        run(&["serve", "--deterministic", "--hash-mb", "1", "--record", recording.path()], script);
        recording
    }

    fn path(&self) -> &str {
        self.0.to_str().unwrap()
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.0).unwrap()
    }

    #[track_caller]
    fn assert_replay(&self, options: &[&str], status: i32) -> String {
        let output = run(&[&["replay", self.path()], options].concat(), "");
        let report = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{report}");
        report
    }
}

#[test]
fn a_difference_is_shown_and_an_update_accepts_it() {
    let original = Recording::sample().text() + "# a comment\n";
    Recording::new(&original).assert_replay(&[], 0);
    let changed = Recording::new(original.replace("\"over\":false", "\"over\":true"));
    changed.assert_replay(&["--ignore-search"], 1);
    let report = changed.assert_replay(&[], 1);
    assert!(
        report.contains(":3: > ") && report.contains("-    \"over\": true") && report.contains("+    \"over\": false")
    );
    changed.assert_replay(&["--update"], 0);
    assert_eq!(changed.text(), original);
}

#[test]
fn ignoring_the_search_survives_another_engine_but_not_a_lost_answer() {
    let text = Recording::sample().text();
    let stronger =
        Recording::new(text.replace("\"nodes\":", "\"nodes\":7").replace("\"bestMove\":\"", "\"bestMove\":\"7"));
    assert!(stronger.assert_replay(&[], 1).contains("--ignore-search passes"));
    stronger.assert_replay(&["--ignore-search"], 0);
    Recording::new(text.replace("\"params\": {}", "\"params\": {\"depth\":0}")).assert_replay(&["--ignore-search"], 1);
}

#[test]
fn live_sessions_replay_even_if_their_searches_were_cut_short() {
    let recording = Recording::new("");
    let server = Server::start(&["--record", recording.path()]);
    let (mut first, mut second) = (server.connect(), server.connect());
    first.call("initialize", json!({}));
    first.call("setPosition", vast(0));
    second.call("setPosition", tiny());
    let searches = [first.start(lengthy()), first.send("perft", json!({"depth": 50}))];
    server.post(&request(1, "analyse", infinite()));
    first.call("stop", json!({}));
    searches.into_iter().for_each(|search| _ = first.result(search));
    second.call("analyse", json!({}));
    second.start(lengthy());
    second.send("analyse", lengthy());
    second.call("getPosition", json!({}));
    drop(server);
    let text = recording.text();
    // The kill may have come in the middle of a line.
    fs::write(recording.path(), &text[..=text.rfind('\n').unwrap()]).unwrap();
    recording.assert_replay(&["--ignore-search"], 0);
    recording.assert_replay(&["--update"], 0);
    recording.assert_replay(&[], 0);
}

#[test]
fn a_transcript_is_read_however_it_was_saved_or_the_line_is_named() {
    let text = Recording::sample().text();
    for saved in [utf16(&text.replace('\n', "\r\n")), format!("\u{feff}{}", text.replace('\n', " \n\n")).into()] {
        Recording::new(saved).assert_replay(&[], 0);
    }
    let faults = [
        (text.replacen("< {", "< {{", 1).into_bytes(), "line 4: invalid JSON"),
        (text.replacen("> ", "", 1).into(), "line 3: expected"),
        ([text.as_bytes().split_at(24).0, b"# caf\xe9"].concat(), "line 2: invalid UTF-8"),
        (text.replace("transcript 1", "transcript 2").into(), "format 2"),
        (IS_READY.into(), "serve --record"),
    ];
    for (saved, cause) in faults {
        let recording = Recording::new(&saved);
        assert!(recording.assert_replay(&["--update"], 2).contains(cause), "{cause}");
        assert_eq!(fs::read(recording.path()).unwrap(), saved);
    }
}

#[test]
fn recording_never_overwrites_another_kind_of_file() {
    let notes = Recording::new("my notes");
    assert!(!run(&["serve", "--record", notes.path()], IS_READY).status.success());
    assert_eq!(notes.text(), "my notes");
}
