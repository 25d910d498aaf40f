//! What a host or a file says is shown, and never obeyed by a terminal.

use crate::support::*;
use serde_json::json;

const CODES: &str = "\x1b]0;title\x07\u{9b}2J\r";

/// All that a command prints with the game of `escapes.py`.
#[track_caller]
fn printed(arguments: &str, input: &str) -> String {
    let host = format!("python3 '{}/tests/cli/escapes.py'", env!("CARGO_MANIFEST_DIR"));
    let ran = run(kibitzer(arguments).args(["--rules", &host]), input);
    let text = ran.out + &ran.err;
    assert!(text.contains("log\u{fffd}]0;title"), "{arguments}: {text:?}");
    assert!(!text.contains(|letter: char| letter.is_control() && letter != '\n'), "{arguments}: {text:?}");
    text
}

#[test]
fn moves_boards_and_labels_stay_text() {
    let record = json!({"players": [CODES]});
    let game =
        json!({"game": "codes", "moves": [format!("go{CODES}on")], "record": record, CODES: [CODES]}).to_string();
    for command in ["analyse -", "analyse - --json", "analyse --batch -", "analyse --batch - --csv", "review -"] {
        let text = printed(&format!("{command} --depth 2"), &game);
        assert!(text.contains("]0;title") && !text.contains("error"), "{command}: {text}");
    }
    assert_eq!(
        json_lines(printed("review - --depth 2 --json", &game).lines().next().unwrap())[0]["labels"][CODES],
        json!([CODES])
    );
}

#[test]
fn an_error_stays_text_and_keeps_its_lines() {
    let game = r#"{"game":"codes","rules":{"fail":true}}"#;
    for command in ["analyse -", "analyse --batch -", "review -"] {
        let text = printed(command, game);
        assert!(text.contains("line\nsecond line"), "{command}: {text}");
    }
}
