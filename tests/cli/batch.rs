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

#[test]
fn no_delimiter_lets_a_label_become_a_formula() {
    let labels = ["a;=1+1", "a\t+1", "a; @x", "a;\"=1", "a\n-1", "a\r\n=1", " =1", "\t=1", "＝1"];
    let row = |label: &&str| labelled(1, json!({"id": 1, "a;=b": label, "list": [label], *label: 0}));
    let input: String = labels.iter().map(row).collect();
    let out = run(&mut kibitzer("analyse --batch - --csv --nodes 9"), input).succeeded().out;
    assert_eq!(records(&out)[0]["a;'=b"], "a;'=1+1");
    for delimiter in *b",;\t" {
        let mut sheet = csv::ReaderBuilder::new();
        for cells in sheet.has_headers(false).flexible(true).delimiter(delimiter).from_reader(out.as_bytes()).records()
        {
            let is_formula =
                |cell: &&str| cell.trim().starts_with(['=', '+', '-', '@', '＝']) && cell.parse::<f64>().is_err();
            assert_eq!(cells.unwrap().iter().find(is_formula), None, "{out}");
        }
    }
}

#[test]
fn a_table_is_read_as_spreadsheets_save_it() {
    let rows = |input: &[u8]| -> Vec<Value> {
        let out = run(&mut kibitzer("analyse --batch - --nodes 50"), input).succeeded().out;
        json_lines(&out).iter().map(|row| json!([row["id"], row["player"], row["lines"]])).collect()
    };
    let setups = json!([
        {"id": "007", "game": "strands", "moves": ["e6", "f5,f7"]},
        {"id": 2, "game": "filler", "position": {"seed": 3}, "moves": []},
        {"id": "é", "game": "fill", "rules": {"colorCount": 9}, "position": {"colors": "012/120"}, "moves": [7, 8, 6]},
    ]);
    let table = "id,game,moves,seed,rules.colorCount,position\n007,strands,\"e6 f5,f7\",,,\n2,filler,,3,,\né,fill,7 8 6,,9,012/120\n";
    let split_by =
        |delimiter: &str| table.replace(',', delimiter).replace(&format!("\"e6 f5{delimiter}f7\""), "e6 f5,f7");
    let forms = [
        table.into(),
        split_by("\t"),
        format!("sep=;\n{}", split_by(";")),
        format!(
            "My games,,,,,\n,,,,,\n{}",
            table.replace("game,moves", "Game, Move list ").replace("strands", "Strands")
        ),
        table.replace("e6 f5,f7", "['e6', 'f5,f7']").replace(",3,", ",3.0,"),
        table.replace("e6 f5,f7", "1. e6 f5,f7").replace("012/120", r#""{""colors"": ""012/120""}""#),
    ];
    let expected = rows(setups.to_string().as_bytes());
    for form in forms.map(String::into_bytes).into_iter().chain(as_people_save(table)) {
        assert_eq!(rows(&form), expected, "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn a_damaged_row_of_a_table_costs_only_itself() {
    let table = "id,game,moves\n\n1,strands,e6 f5,f7\n2,strands\n\n3,strands,e6\n4,,e6\n5,strands,\"e6 f5,f7";
    let ran = run(&mut kibitzer("analyse --batch - --nodes 9"), table);
    assert_eq!(json_lines(&ran.out).iter().map(|row| &row["line"]).collect::<Vec<_>>(), [6]);
    let causes =
        ["line 3: the row has 4 cells", "line 4: the row has 2 of", "line 7: the row names no", "line 8: a quote"];
    assert!(causes.iter().all(|cause| ran.err.contains(cause)), "{ran:?}");
    for (header, cause) in [("Move", "write `moves`"), ("history", "no column is named"), ("Game", "two columns")] {
        run(&mut kibitzer("analyse --batch -"), format!("id,game,{header}\n1,strands,e6")).failed_with(cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_is_reported_and_a_closed_pipe_is_not() {
    use std::process::Stdio;
    for command in ["analyse --batch", "analyse --csv --batch", "review", "review --json"] {
        let with_output = |output: Stdio| {
            let mut command = kibitzer(command);
            command.arg(sample("games-v1.jsonl")).args(["--nodes", "8"]);
            finish(command.stdout(output).stderr(Stdio::piped()).spawn().unwrap())
        };
        with_output(std::fs::File::create("/dev/full").unwrap().into()).failed_with("standard output: No space left");
        assert_eq!(with_output(std::io::pipe().unwrap().1.into()).succeeded().err, "");
    }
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

#[test]
fn a_csv_can_give_the_board_the_line_and_a_link() {
    let mut command = kibitzer("analyse --batch - --depth 30 --csv --columns board,pv,link --board-url http://box/");
    let row = &records(&run(&mut command, labelled(3, json!({"board": "mine"}))).succeeded().out)[0];
    assert_eq!((row["board"].lines().count(), row["label.board"].as_str()), (4, "mine"));
    assert!(row["pv"].starts_with(&format!("{} ", row["bestMove"])) && row["link"].starts_with("http://box/#v=1&"));
    assert!(row["settledNodes"].parse::<u64>().unwrap() <= row["nodes"].parse().unwrap());
    let weak = run(&mut kibitzer("analyse --batch - --skill 3 --csv"), labelled(3, json!({}))).succeeded().out;
    assert_eq!(records(&weak)[0]["winProbability"], "");
}
