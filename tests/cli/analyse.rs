use crate::support::*;
use serde_json::json;

const BOARD: &str = "01234\n21345\n30214\n12035\n";

/// The text without its last line, which tells the time taken.
fn drawing(arguments: &str, input: &str) -> String {
    let out = run(&mut kibitzer(arguments), input).succeeded().out;
    out.trim_end().rsplit_once('\n').unwrap().0.to_owned()
}

#[test]
fn a_board_is_drawn_and_proven() {
    insta::assert_snapshot!(
        drawing("analyse fill - --moves 1 --search-moves 3 --threads 1 --depth 40", BOARD)
            .split("\nmove")
            .next()
            .unwrap()
    );
    let analysis = run(&mut kibitzer("analyse fill --preset filler --size 6x5 --infinite --json"), "").json();
    assert_eq!((&analysis["reason"], &analysis["score"]["exact"]), (&json!("solved"), &json!(true)));
}

#[test]
fn strands_points_out_its_move() {
    let text = drawing("analyse strands --layout side4 --moves d3 --search-moves 'd4' --nodes 100", "");
    insta::assert_snapshot!(text.split("\nPlay").next().unwrap());
}

#[test]
fn every_game_has_a_heat_map() {
    for game in ["fill --size 30", "strands", "rectangle --size 8 --rule robots=1 --moves 1,1/6,6 E/W"] {
        let text = drawing(&format!("analyse {game} --nodes 200 --ownership"), "");
        assert!(text.contains("The heat map is the chance") && text.contains("Play "), "{text}");
    }
}

#[test]
fn colour_is_only_for_terminals_that_want_it() {
    let coloured = |variables: &[(&str, &str)]| {
        run(kibitzer("analyse fill --size 4").envs(variables.iter().copied()), "").succeeded().out.contains('\x1b')
    };
    assert!(!coloured(&[]) && coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn bad_input_is_named() {
    for (arguments, input, words) in [
        ("analyse fil", "", "did you mean \"fill\""),
        ("analyse fill -", "012\n\n1x0\n", "line 3: 'x' is not a cell"),
        ("analyse fill -", "# mine\n012\n\n10\n", "line 4: position.colors: row 2 has 2 cells"),
        ("analyse fill -", "\n012\n190\n", "line 3: position.colors: row 2, cell 2"),
        ("analyse fill -", "0,1,2\n#N/A,2,3\n1,2,0\n", "line 2: '#' is not a cell"),
        ("analyse fill -", "\n", "there is no board"),
        ("analyse fill -", "{\n\"colors\": [,]}", "line 2"),
        ("analyse fill -", "{\"game\": \"strands\"}", "not of fill"),
        ("analyse fill missing.txt", "", "cannot read missing.txt"),
        ("analyse strands --moves z9", "", "z9"),
        ("analyse fill --skill 21", "", "skill"),
    ] {
        run(&mut kibitzer(arguments), input).failed_with(words);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_so_far() {
    let folder = tempfile::tempdir().unwrap();
    let store = folder.path().join("store");
    let child = spawn(kibitzer("analyse fill --size 40 --infinite --threads 1 --json --store").arg(&store));
    eventually(|| crate::store::rows(&store) > 0);
    press_ctrl_c(&child);
    let analysis = finish(child).json();
    assert!(analysis["reason"] == "stopped" && analysis["bestMove"].is_string(), "{analysis}");
}

#[test]
fn a_search_that_barely_ran_says_so() {
    let summary = |arguments: &str| run(&mut kibitzer(&format!("analyse {arguments}")), "").succeeded().out;
    let short = summary("strands --algorithm mcts --nodes 2 --threads 1");
    assert!(short.contains("The search barely ran (") && short.ends_with("Give it more --nodes.\n"), "{short}");
    for arguments in ["fill --nodes 500", "fill --depth 1", "rectangle --nodes 2000"] {
        assert!(!summary(arguments).contains("barely"), "{arguments}");
    }
}

#[test]
fn the_store_is_not_read_as_a_file_of_positions() {
    let folder = tempfile::tempdir().unwrap();
    let analyse =
        |arguments| run(kibitzer(&format!("analyse {arguments} --depth 1 --store kept")).current_dir(&folder), "");
    analyse("fill").succeeded();
    for arguments in ["--batch kept", "fill ./kept", "kept", "--batch kept-wal"] {
        analyse(arguments).failed_with("it is the store's file");
    }
}
