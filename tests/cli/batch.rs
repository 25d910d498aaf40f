use crate::support::*;
use serde_json::{Value, json};

fn board(seed: u64) -> Value {
    json!({"game": "filler", "position": {"width": 5, "height": 4, "seed": seed}})
}

fn labelled(seed: u64, labels: Value) -> String {
    let mut setup = board(seed);
    setup.as_object_mut().unwrap().extend(labels.as_object().unwrap().clone());
    format!("{setup}\n")
}

fn records(text: &str) -> Vec<std::collections::HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn rows_come_in_order_and_are_what_each_position_gives_alone() {
    let side = |id: u64| if id.is_multiple_of(7) { 14 } else { 4 };
    let setup =
        |id| json!({"id": id, "game": "fill", "position": {"width": side(id), "height": side(id), "seed": id % 50}});
    let setups: Vec<Value> = (0..300).map(setup).collect();
    let rows = |options: &str, input: String| {
        let out = run(&mut kibitzer(&format!("analyse --batch - --nodes 2000 {options}")), input).succeeded().out;
        json_lines(&out).iter().map(|row| json!([row["id"], row["lines"], row["nodes"]])).collect::<Vec<_>>()
    };
    let all = rows("", setups.iter().map(|setup| format!("{setup}\n")).collect());
    assert!(all.iter().map(|row| row[0].as_u64().unwrap()).eq(0..300));
    assert_eq!(rows("--threads 1", json!(setups).to_string()), all);
    let alone =
        run(&mut kibitzer("analyse - --nodes 2000 --threads 1 --hash 32 --json"), setups[294].to_string()).json();
    assert_eq!(alone["lines"], all[294][1]);
}

#[test]
fn a_row_is_written_before_the_next_line_is_read() {
    let mut batch = Daemon::start(&mut kibitzer("analyse --batch - --nodes 100"));
    for id in ["a", "b"] {
        batch.send_line(labelled(0, json!({"id": id})).trim());
        assert_eq!(batch.receive()["id"], id);
    }
    assert_eq!(batch.close(), "");
}

#[test]
fn a_bad_line_is_reported_and_the_rest_are_analysed() {
    let good = labelled(1, json!({}));
    let input = format!("{good}{}\n{{\"game\":\"strands\",\"moves\":[\"z9\"]}}\n{good}nonsense\n{good}", &good[..30]);
    let ran = run(&mut kibitzer("analyse --batch - --nodes 100"), input);
    assert_eq!(json_lines(&ran.out).iter().map(|row| &row["line"]).collect::<Vec<_>>(), [1, 4, 6]);
    let causes = ["line 2: invalid JSON", "line 3: illegal move \"z9\"", "line 5: expected a game"];
    assert!(
        ran.err.lines().count() == 3 && ran.err.lines().zip(causes).all(|(line, cause)| line.contains(cause)),
        "{ran:?}"
    );
    assert_eq!(ran.code, Some(1));

    let ran = run(&mut kibitzer("analyse --batch - --nodes 100"), json!([board(1), 5, board(2)]).to_string());
    assert_eq!(json_lines(&ran.out).iter().map(|row| &row["item"]).collect::<Vec<_>>(), [1, 3]);
    ran.failed_with("line 1, item 2: expected a game");
    run(&mut kibitzer("analyse --batch - --nodes 100"), format!("[{},", board(1))).failed_with("cut off");
}

#[test]
fn labels_pass_through_and_stay_text() {
    let first = json!({"id": "=1+1", "@note": "a, \"b\"\nc", "bestMove": "-x", "rating": -5});
    let input = labelled(1, first) + &labelled(2, json!({"id": "é", "late": true}));
    let rows = records(&run(&mut kibitzer("analyse --batch - --csv --infinite"), &input).succeeded().out);
    let shown = ["id", "'@note", "label.bestMove", "rating", "exact"].map(|name| &rows[0][name]);
    assert_eq!(shown, ["'=1+1", "a, \"b\"\nc", "'-x", "-5", "true"]);
    assert_eq!(["id", "rating", "otherLabels"].map(|name| &rows[1][name]), ["é", "", "{\"late\":true}"]);

    let row = &json_lines(&run(&mut kibitzer("analyse --batch - --json --infinite"), input).succeeded().out)[0];
    assert_eq!((&row["id"], &row["label.bestMove"]), (&json!("=1+1"), &json!("-x")));
    assert_eq!(
        (row["bestMove"].as_str().unwrap(), row["score"]["margin"].to_string()),
        (&*rows[0]["bestMove"], rows[0]["margin"].clone())
    );
}

/// Runs the manual's recipes as they are written.
#[cfg(unix)]
#[test]
fn the_recipes_give_evaluations_and_puzzles() {
    use std::{path::Path, process::Command};
    let manual = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/reading.md")).unwrap();
    let blocks = manual.split("### Recipes").nth(1).unwrap().split("```sh").skip(1);
    let script: String = blocks.map(|block| block.split("```").next().unwrap()).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    run(Command::new("bash").args(["-eo", "pipefail", "-c", &script]).current_dir(&folder).env("PATH", path), "")
        .succeeded();
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();

    let games = json_lines(&read("games.jsonl"));
    let played: Vec<_> = games.iter().flat_map(|game| game["moves"].as_array().unwrap()).collect();
    let evaluations = records(&read("evaluations.csv"));
    assert!(evaluations.iter().map(|row| &row["played"]).eq(played.iter().map(|text| text.as_str().unwrap())));

    let puzzles = json_lines(&read("puzzles.jsonl"));
    assert!(!puzzles.is_empty());
    for puzzle in puzzles {
        let analysis = run(&mut kibitzer("analyse - --infinite --multi-pv 6 --json"), puzzle.to_string()).json();
        let wins = analysis["lines"].as_array().unwrap().iter().filter(|line| line["score"]["outcome"] == "win");
        assert_eq!(wins.map(|line| &line["move"]).collect::<Vec<_>>(), [&puzzle["solution"]]);
    }
}
