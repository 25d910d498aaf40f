//! What the commands write never destroys or garbles what was there, and a failed write is reported.

use crate::support::*;
use serde_json::json;
use std::fs;
use std::path::Path;
use std::process::Command;

const MATCH: &str = "match fill --size 4 --each depth=1,hash=1 -j 1";
const IS_READY: &str = r#"{"jsonrpc":"2.0","id":"é","method":"isReady"}"#;

fn in_folder(folder: &Path, arguments: &str) -> Command {
    let mut command = kibitzer(arguments);
    command.current_dir(folder);
    command
}

/// As [`in_folder`], where no file may grow beyond about a KiB.
#[cfg(unix)]
fn on_small_disk(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -f 2; exec \"$0\" {arguments}"), BINARY]).current_dir(folder);
    command
}

fn text(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn games_are_added_on_lines_of_their_own_in_the_files_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let (path, arguments) = (folder.path().join("g"), format!("{MATCH} -n 2 --seed 1"));
    let games = run(&mut kibitzer(&format!("{arguments} -o -")), "").succeeded().out;
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let setup = "# mine\r\n{\r\n  \"game\": \"strands\"\r\n}\r\n";
    for before in ["# my games", &games, games.trim_end(), &games[..games.len() - 30], &games[..4], setup] {
        for encode in encodings {
            fs::write(&path, encode(before)).unwrap();
            run(&mut in_folder(folder.path(), &format!("{arguments} -o g")), "").succeeded();
            let gap = if before.ends_with('\n') { "" } else { "\n" };
            assert!(fs::read(&path).unwrap() == encode(&format!("{before}{gap}{games}")), "{before}");
        }
    }
}

#[test]
fn a_file_of_another_kind_is_refused_before_any_game() {
    let folder = tempfile::tempdir().unwrap();
    let store = fs::read(sample("store-v1.sqlite")).unwrap();
    let others = ["# notes\nhello", "# kibitzer transcript 1\n", IS_READY, "[]", "{\0\"\0g\0", "012\n120\n"];
    for before in others.map(str::as_bytes).into_iter().chain([&store[..]]) {
        fs::write(folder.path().join("g"), before).unwrap();
        // An engine that cannot start would be the error, had a game begun.
        run(&mut in_folder(folder.path(), &format!("{MATCH} -e cmd=./missing -o g")), "")
            .failed_with("other than games");
        assert_eq!(fs::read(folder.path().join("g")).unwrap(), before);
    }
}

#[test]
fn matches_can_share_a_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("g"), "# ours").unwrap();
    let matches = [(); 3].map(|()| spawn(&mut in_folder(folder.path(), &format!("{MATCH} -n 40 -o g"))));
    matches.into_iter().for_each(|child| drop(finish(child).succeeded()));
    assert_eq!(json_lines(text(folder.path(), "g").strip_prefix("# ours\n").unwrap()).len(), 120);
}

#[cfg(unix)]
#[test]
fn a_full_disk_ends_a_match_with_its_report_and_every_game() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run(&mut on_small_disk(folder.path(), &format!("{MATCH} -n 100 --json -o g")), "");
    let unsaved = ran.err.lines().filter(|line| line.starts_with("{\"game\"")).count();
    let saved = json_lines(&text(folder.path(), "g")).len();
    assert_eq!((unsaved, &json_lines(&ran.out)[0]["games"]), (2, &json!(saved + 2)));
    ran.failed_with("cannot write g: File too large");
}

#[test]
fn a_recording_keeps_the_earlier_ones() {
    let folder = tempfile::tempdir().unwrap();
    let start = || Daemon::start(&mut in_folder(folder.path(), "serve --record t"));
    let mark = |daemon: &mut Daemon, seed: u64| drop(daemon.call("setOptions", json!({"seed": seed})));
    let mut first = start();
    mark(&mut first, 101);
    first.close();
    let mut second = start();
    mark(&mut second, 102);
    let mut third = start();
    mark(&mut third, 103);
    mark(&mut second, 104);
    for (name, seeds) in [("t.1", &[101][..]), ("t.2", &[102, 104]), ("t", &[103])] {
        let text = text(folder.path(), name);
        assert!((101..105).all(|seed| text.contains(&format!(":{seed}}}")) == seeds.contains(&seed)), "{text}");
    }

    let folder = tempfile::tempdir().unwrap();
    let mut crowd = [(); 8].map(|()| Daemon::start(&mut in_folder(folder.path(), "serve --record t")));
    crowd.iter_mut().for_each(|daemon| mark(daemon, 1));
    let lengths: Vec<_> = names(folder.path()).iter().map(|name| text(folder.path(), name).lines().count()).collect();
    assert_eq!(lengths, [3; 8]);
}

#[cfg(unix)]
#[test]
fn the_store_is_never_taken_for_a_transcript() {
    let folder = tempfile::tempdir().unwrap();
    let refused = |name: &str| {
        run(&mut in_folder(folder.path(), &format!("serve --store s --record {name}")), "").failed_with("the store's");
    };
    std::os::unix::fs::symlink("s", folder.path().join("soft")).unwrap();
    refused("soft");
    fs::hard_link(folder.path().join("s"), folder.path().join("hard")).unwrap();
    ["s", "./s", "hard", "s-wal", "s-journal"].into_iter().for_each(refused);
    run(&mut in_folder(folder.path(), "serve --store s"), IS_READY).succeeded();
}

#[cfg(unix)]
#[test]
fn a_recording_that_a_full_disk_cuts_is_reported_and_replays() {
    let folder = tempfile::tempdir().unwrap();
    let input = format!("{IS_READY}\n").repeat(50);
    let ran = run(&mut on_small_disk(folder.path(), "serve --deterministic --record t"), input);
    assert_eq!(ran.out.lines().count(), 50);
    ran.failed_with("the recording is not whole");
    assert!(run(&mut in_folder(folder.path(), "replay t"), "").succeeded().out.contains("is cut short"));
}

#[cfg(unix)]
#[test]
fn an_update_that_fails_leaves_the_transcript_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let before = format!("# kibitzer transcript 1\n{}", format!("> {IS_READY}\n").repeat(50));
    fs::write(folder.path().join("t"), &before).unwrap();
    let ran = run(&mut on_small_disk(folder.path(), "replay --update t"), "");
    assert!(ran.code == Some(2) && ran.err.contains("not updated"), "{ran:?}");
    assert_eq!((text(folder.path(), "t"), names(folder.path())), (before, vec!["t".into()]));

    let mut recording = Daemon::start(&mut in_folder(folder.path(), "serve --record live"));
    recording.call("setOptions", json!({"threads": 2}));
    assert!(run(&mut in_folder(folder.path(), "replay --update live"), "").err.contains("still writing"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_stdout_is_an_error_even_while_the_input_stays_open() {
    use std::io::Write;
    use std::process::Stdio;
    let replay = format!("replay --ignore-search '{}'", sample("transcripts/lifecycle.txt").display());
    for (arguments, line) in [
        ("serve", IS_READY),
        ("serve --deterministic", IS_READY),
        ("ugi fill", "isready"),
        ("ugi strands", "go infinite"),
        ("gtp fill", "name"),
        (&format!("{MATCH} -n 2"), ""),
        (&format!("{MATCH} -n 2 -o -"), ""),
        (&replay, ""),
        ("schema", ""),
    ] {
        let (mut command, full) = (kibitzer(arguments), fs::File::create("/dev/full").unwrap());
        let mut child = command.stdin(Stdio::piped()).stdout(full).stderr(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let _ = writeln!(input, "{line}");
        finish(child).failed_with("No space left on device");
    }
}
