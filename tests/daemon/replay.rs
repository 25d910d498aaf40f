//! `serve --record` and `replay`.

use crate::support::*;
use serde_json::{Value, json};
use std::fs;
use tempfile::{NamedTempFile, TempPath};

pub struct Recording(TempPath);

pub fn lines(messages: &[Value]) -> String {
    messages.iter().map(|message| format!("{message}\n")).collect()
}

impl Recording {
    pub fn new(text: impl AsRef<[u8]>) -> Self {
        let path = NamedTempFile::new().unwrap().into_temp_path();
        fs::write(&path, text).unwrap();
        Self(path)
    }

    /// A deterministic session of these messages.
    pub fn of(messages: &[Value]) -> Self {
        let recording = Self::new("");
        run(&["serve", "--deterministic", "--record", recording.path()], lines(messages));
        recording
    }

    /// A session that another release has recorded, with each call's method, params and answer.
    fn written(calls: &[(&str, Value, Value)]) -> Self {
        let exchange = |(id, (method, params, answer)): (u64, &(&str, Value, Value))| {
            let answer = with(&json!({"jsonrpc": "2.0", "id": id}), answer.clone());
            format!("> {}\n< {answer}\n", request(id, method, params.clone()))
        };
        Self::new(format!("# kibitzer transcript 1\n{}", (1..).zip(calls).map(exchange).collect::<String>()))
    }

    #[track_caller]
    fn with(&self, old: &str, new: &str) -> Self {
        assert!(self.text().contains(old), "{old}");
        Self::new(self.text().replace(old, new))
    }

    /// A deterministic session with a position and a search.
    fn sample() -> Self {
        let recording = Self::new("");
        let script = format!("{}\nuci\n{:#}\n", request(1, "setPosition", tiny()), request(2, "analyse", json!({})));
        run(&["serve", "--deterministic", "--hash-mb", "1", "--record", recording.path()], script);
        recording
    }

    pub fn path(&self) -> &str {
        self.0.to_str().unwrap()
    }

    pub fn text(&self) -> String {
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
    recording.assert_replay(&["--ignore-search"], 0);
    assert!(recording.assert_replay(&["--update"], 0).contains("before the client has stopped it"));
    recording.assert_replay(&[], 0);
}

#[test]
fn a_transcript_is_read_however_it_was_saved_or_the_line_is_named() {
    let text = Recording::sample().text();
    let spaced = format!("\u{feff}{}", text.replace('\n', " \n\n"));
    let titled = format!("My GUI\r\r{}", text.replace("# kibitzer t", "#Kibitzer  T").replace('\n', "\r"));
    for saved in [utf16(&text.replace('\n', "\r\n")), spaced.into(), titled.into()] {
        Recording::new(saved).assert_replay(&[], 0);
    }
    let faults = [
        (text.replacen("< {", "< {{", 1).into_bytes(), "line 4: invalid JSON"),
        (text.replacen("> ", "", 1).into(), "line 3: expected"),
        ([text.as_bytes().split_at(24).0, b"# caf\xe9"].concat(), "line 2: invalid UTF-8"),
        (text.replace("transcript 1", "transcript 2").into(), "format 2"),
        (text.replace("transcript 1", "transcript 1,,").into(), "line 1: the title must end"),
        (text.repeat(2).into(), "a second transcript starts here"),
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

#[test]
fn ignoring_the_search_passes_every_transcript_of_the_first_release() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/promises/0.1.0/transcripts");
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        Recording::new(fs::read(path).unwrap()).assert_replay(&["--ignore-search"], 0);
    }
}

#[test]
fn ignoring_the_search_tells_an_addition_from_a_change() {
    let recording = Recording::of(&[
        request(1, "initialize", json!({})),
        request(2, "setPosition", tiny()),
        request(3, "play", json!({"move": "9"})),
        request(4, "play", json!({"move": "1"})),
        request(5, "analyse", json!({})),
        request(6, "review", json!({})),
        request(7, "analyse", json!({"depth": 0})),
        request(8, "rpc.discover", json!({})),
    ]);
    // What this release writes, what an earlier one wrote, and whether that still passes.
    let cases = [
        (r#"{"name":"fill","algorithms":["auto","minimax","mcts"]},"#, "", true),
        (r#""auto","minimax","#, r#""auto","#, true),
        (r#""skill":20,"#, "", true),
        (r#""over":false,"#, "", true),
        (r#""captureTrapped":true,"#, "", true),
        (r#""message":""#, r#""message":"sorry, "#, true),
        (r#","data":{"field":"depth"}"#, "", true),
        (r#""summary":""#, r#""summary":"It "#, true),
        (r#""algorithm":"minimax""#, r#""algorithm":"older""#, true),
        (r#""games":["#, r#""games":[{"name":"go","algorithms":[]},"#, false),
        (r#""auto","minimax","#, r#""auto","older","minimax","#, false),
        (r#""skill":20,"#, r#""skill":19,"#, false),
        (r#""over":false,"#, r#""over":false,"gone":null,"#, false),
        (r#""toMove":[1]"#, r#""toMove":[0]"#, false),
        (r#""moves":["1"]"#, r#""moves":[]"#, false),
        (r#""permille":"#, r#""gone":0,"permille":"#, false),
        (r#""verdict":"#, r#""gone":0,"verdict":"#, false),
        (r#""code":1002"#, r#""code":1003"#, false),
        (r#""code":1002"#, r#""code":-32601"#, false),
        (r#""code":-32602"#, r#""code":1003"#, false),
        (r#""field":"depth""#, r#""field":"nodes""#, false),
        (r#""name":"perft""#, r#""name":"count""#, false),
    ];
    for (now, before, passes) in cases {
        let status = run(&["replay", "--ignore-search", recording.with(now, before).path()], "").status;
        assert_eq!(status.code(), Some(i32::from(!passes)), "{before:?} for {now:?}");
    }
}

#[test]
fn a_refusal_may_be_lifted_and_then_changes_no_later_answer() {
    let error = |code: i32, data: Value| json!({"error": {"code": code, "message": "no", "data": data}});
    let refused = |field: &str| error(-32602, json!({"field": field}));
    let no_position = json!({"error": {"code": 1001, "message": "no"}});
    let unknown_seed =
        json!({"error": {"code": -32602, "message": "unknown field", "data": {"field": "position.seed"}}});
    let lifted = Recording::written(&[
        ("analyse", json!({"timeMs": 16.5}), refused("timeMs")),
        ("setOptions", json!({"moveOverheadMs": 2.5}), refused("moveOverheadMs")),
        ("setOptions", json!({}), json!({"result": {"moveOverheadMs": 10}})),
        ("setPosition", tiny(), refused("game")),
        ("getPosition", json!({}), no_position.clone()),
        ("registerGame", json!({}), json!({"error": {"code": -32601, "message": "no"}})),
        ("setPosition", json!({"game": "strands", "position": {"seed": "x"}}), unknown_seed),
        (
            "setPosition",
            json!({"game": "strands", "position": {"stones": [[0]]}}),
            error(1003, json!({"field": "position.stones[0]"})),
        ),
        ("undo", json!({}), json!({"error": {"code": -32600, "message": "the id is in use"}})),
    ]);
    assert!(lifted.assert_replay(&["--ignore-search"], 0).contains("line 2 and 6 more no longer apply"));
    assert!(lifted.assert_replay(&["--update"], 0).contains("this now succeeds, but the client had error 1001"));

    let illegal = error(1002, json!({"index": 0, "move": "1"}));
    for (method, params, answer) in [("play", json!({"move": "1"}), illegal), ("getPosition", json!({}), no_position)] {
        let calls = [("setPosition", tiny(), json!({"result": {}})), (method, params, answer)];
        assert!(Recording::written(&calls).assert_replay(&["--ignore-search"], 1).contains("1 of 2 messages"));
    }
}

#[test]
fn an_update_says_where_a_client_played_a_move_that_the_engine_no_longer_chooses() {
    let rectangle = json!({"game": "rectangle", "rules": {"size": 8, "robots": 1}, "moves": ["1,1/6,6"]});
    // The engine may choose only `new`, and the recording has it choose `old`.
    let cases = [
        (tiny(), json!({"searchMoves": ["1"]}), ["2", "1"], ("play", json!({"move": 2})), true),
        (tiny(), json!({"searchMoves": ["1"]}), ["2", "1"], ("play", json!({"move": 3})), false),
        (
            tiny(),
            json!({"searchMoves": ["1"]}),
            ["2", "1"],
            ("setPosition", after(&tiny(), &[json!(2), json!(4)])),
            true,
        ),
        (
            tiny(),
            json!({"searchMoves": ["1"]}),
            ["2", "1"],
            ("perft", json!({"setup": after(&tiny(), &[json!(2)]), "depth": 1})),
            true,
        ),
        (
            rectangle,
            json!({"player": 1, "nodes": 10, "searchMoves": ["N"]}),
            ["W", "N"],
            ("play", json!({"move": "E/W"})),
            true,
        ),
    ];
    for (setup, search, [old, new], (method, params), is_impossible) in cases {
        let now = Recording::of(&[
            request(1, "setPosition", setup),
            request(2, "analyse", search),
            request(3, method, params),
        ]);
        let recording = now.with(&format!(r#""bestMove":"{new}""#), &format!(r#""bestMove":"{old}""#));
        let report = recording.assert_replay(&["--update"], 0);
        let warning = format!("this plays \"{old}\", which was the engine's move; it now chooses \"{new}\"");
        assert!(report.contains(if is_impossible { &warning } else { "A best move has changed" }), "{report}");
        let last = r#"> {"jsonrpc":"2.0","id":3"#;
        let expected = if is_impossible { now.with(last, &format!("# warning: {warning}\n{last}")) } else { now };
        assert_eq!(recording.text(), expected.text());
        recording.assert_replay(&[], 0);
    }
}

#[test]
fn an_update_keeps_a_host_in_step_or_is_refused() {
    let original = Recording::new("");
    let mut client = Client::stdio(&["--deterministic", "--record", original.path()]);
    // Each move takes one or two from the state, and whoever cannot move has lost.
    let node = |left: u64| match left {
        0 => json!({"state": 0, "result": [0]}),
        _ => json!({"state": left, "player": 0, "moves": (["1", "2"][..left.min(2) as usize])}),
    };
    client.host = Some(Box::new(move |method, params| {
        let apply = |job: &Value| node(job["state"].as_u64().unwrap() - if job["move"] == "1" { 1 } else { 2 });
        Some(if method == "rules/start" { node(40) } else { items(&params["jobs"]).iter().map(apply).collect() })
    }));
    client.call("registerGame", json!({"name": "own", "players": 1}));
    client.call("setPosition", json!({"game": "own", "moves": ["1"]}));
    client.call("perft", json!({"depth": 2}));
    drop(client);
    let changed = original.with(r#""over":false"#, r#""over":true"#).with("\"rules-2\"", "\"rules-200\"");
    changed.assert_replay(&["--update"], 0);
    assert_eq!(changed.text(), original.text());

    for (old, new) in [(r#""depth":2"#, r#""depth":4"#), (r#""moves":["1"]"#, r#""moves":["2"]"#)] {
        let unanswerable = original.with(old, new);
        let text = unanswerable.text();
        assert!(unanswerable.assert_replay(&["--update"], 1).contains("record the client again"));
        assert_eq!(unanswerable.text(), text);
    }
}

#[test]
fn each_registration_is_answered_by_its_own_rules() {
    let recording = Recording::new("");
    let mut client = Client::stdio(&["--record", recording.path()]);
    for winner in [0, 1, 0] {
        client.host = Some(Box::new(move |_, _| Some(json!({"state": 0, "result": [1 - winner, winner]}))));
        client.call("registerGame", json!({"name": "own", "players": 2}));
        assert_eq!(client.call("setPosition", json!({"game": "own"}))["winners"], json!([winner]));
    }
    recording.assert_replay(&[], 0);
}

#[test]
fn all_but_a_torn_last_line_replays() {
    let call = request("é", "analyse", json!({"setup": tiny(), "timeMs": 1.5, "ownership": true}));
    let whole = Recording::of(&[request(1, "isReady", json!({})), call]).text();
    let (start, end) = (whole.rfind("\n> ").unwrap(), whole.len() - 1);
    let marks = ["é", "1.5", "true"].map(|mark| start + whole[start..].find(mark).unwrap());
    for cut in [start + 2, marks[0] + 1, marks[1] + 2, marks[2] + 2, whole.find("\"info\"").unwrap(), end - 1] {
        for options in [&[][..], &["--ignore-search"]] {
            let report = Recording::new(&whole.as_bytes()[..cut]).assert_replay(options, 0);
            assert!(report.contains("is cut short"), "{report}");
        }
    }
    let changed = Recording::new(whole[..end - 1].replace("\"result\":true", "\"result\":false"));
    changed.assert_replay(&[], 1);
    changed.assert_replay(&["--update"], 0);
    assert!(changed.text().lines().last().unwrap().starts_with("# cut short: < {"));
    changed.assert_replay(&[], 0);
    assert_eq!(Recording::new(&whole[..end]).assert_replay(&[], 0).split_once(": ").unwrap().1, "ok\n");
}
