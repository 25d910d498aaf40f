//! UGI and GTP on hosted games, which have what the built-in ones lack: grids, passes, extra turns and dice.

use crate::gtp::{assert_dialogue, gtp};
use crate::matches::play;
use crate::support::*;

/// The arguments that choose a game of `text_games.py`.
fn hosted(game: &str) -> String {
    format!("{game} --rules \"python3 '{}/tests/cli/text_games.py' {game}\"", env!("CARGO_MANIFEST_DIR"))
}

/// UGI's answers, without the searches' reports.
fn ugi(arguments: &str, input: &str) -> Vec<String> {
    let output = run(&mut kibitzer(&format!("ugi {arguments}")), input).succeeded().out;
    output.lines().filter(|line| !line.starts_with("info depth")).map(String::from).collect()
}

#[test]
fn ugi_follows_a_player_who_moves_twice() {
    let input = "position startpos moves take%202\nquery p1turn\nquery fen\n\
                 position fen 2 1 moves take%202\nquery result\n\
                 position fen 2 1\nquery p1turn\ngo depth 9";
    let expected = ["response true", "response 5 0", "response p2win", "response false", "bestmove take%202"];
    assert_eq!(ugi(&hosted("nim"), input), expected);
}

#[test]
fn a_ugi_engine_plays_a_hosted_game_in_a_match() {
    let (game, mut command) = (hosted("nim"), kibitzer("match -n 2 --opening-moves 0 --each depth=9 -e name=own -e"));
    let (_, games) = play(command.arg(format!("ugi='{BINARY}' ugi {game}")).args(shlex::split(&game).unwrap()));
    assert_eq!([&games[0]["record"]["ending"], &games[1]["record"]["ending"]], ["finished"; 2]);
    assert_eq!(games[0]["record"]["winners"], games[1]["record"]["winners"]);
}

#[test]
fn negative_and_fractional_scores_decide_a_game_that_is_cut_short() {
    let (report, games) = play(&mut kibitzer(&format!("match -n 2 --max-moves 6 --each depth=1 {}", hosted("debts"))));
    let record = &games[0]["record"];
    assert_eq!([record["scores"].to_string(), record["winners"].to_string()], ["[-1,-9.5]", "[0]"]);
    assert_eq!([&report["engines"][0]["wins"], &report["engines"][0]["losses"]], [1, 1]);
}

#[test]
fn a_line_that_is_not_utf8_is_refused_and_answered() {
    let answers = |command: &str, input: &[u8]| run(&mut kibitzer(&format!("{command} {}", hosted("nim"))), input).out;
    let ugi = answers("ugi", b"position fen 7\xa00\nquery gameover\nisready \xff");
    assert!(ugi.starts_with("info string error: the line is not valid UTF-8\n"), "{ugi}");
    assert!(ugi.contains("response true\n") && ugi.ends_with("readyok\n"), "{ugi}");
    let gtp = answers("gtp", b"# caf\xe9\n1 play b caf\xe9\n2 name # caf\xe9");
    assert_eq!(gtp, "?1 the line is not valid UTF-8\n\n=2 kibitzer\n\n");
}

#[test]
fn dice_and_more_players_are_refused() {
    for command in ["ugi", "gtp", "match -e ugi=true"] {
        run(&mut kibitzer(&format!("{command} {}", hosted("dice"))), "").failed_with("it has dice");
        run(&mut kibitzer(&format!("{command} {}", hosted("trio"))), "").failed_with("it has 3 players");
    }
    let late = hosted("dice") + " --rule steps=100";
    let answers = ugi(&late, "position fen 2 moves step\nposition fen 2 moves step step\nquery fen");
    assert!(answers[0].contains("it has dice") && answers[1] == "response 1", "{answers:?}");
    assert_eq!(ugi(&late, "position fen -1\nquery gameover\nquery result"), ["response true", "response draw"]);
}

#[test]
fn gtp_lets_a_controller_alternate_through_an_extra_turn() {
    assert_dialogue(
        &(hosted("nim") + " --depth 9"),
        &[
            ("gogui-rules_legal_moves", "= take%201 take%202"),
            ("play b take%202", "="),
            ("play w take 1", "? illegal move"),
            ("genmove w", "= pass"),
            ("play b take 2", "="),
            ("play b take%201", "="),
            ("genmove w", "= take%202"),
            ("final_score", "= W+"),
            ("gogui-rules_final_result", "= White wins."),
        ],
    );
}

#[test]
fn gogui_sees_othello_with_its_own_names() {
    assert_dialogue(
        &hosted("othello"),
        &[
            ("gogui-rules_game_id", "= Othello"),
            ("boardsize 8", "? unacceptable size"),
            ("boardsize 4", "="),
            ("gogui-rules_board_size", "= 4"),
            ("gogui-rules_legal_moves", "= B1 A2 D3 C4"),
            ("play B A1", "? illegal move"),
            ("play B B1", "="),
            ("gogui-rules_board", "= . . . .\n. X O .\n. X X .\n. X . ."),
            ("showboard", "= \nOthello\n  a b c d\n1 - x - -\n2 - x x -\n3 - x o -\n4 - - - -"),
            ("play W c1", "="),
            ("play B D1", "="),
            ("play W A1", "="),
            ("play B A3", "="),
            ("gogui-rules_legal_moves", "= pass"),
            // The forced pass is left out here, and given below.
            ("play B D4", "="),
            ("final_score", "= B+7.5"),
            ("undo", "="),
            ("gogui-rules_side_to_move", "= white"),
            ("play W PASS", "="),
            ("genmove B", "= D4"),
            ("gogui-rules_legal_moves", "="),
            ("gogui-rules_final_result", "= Black wins by 7.5."),
        ],
    );
}

#[test]
fn each_gui_names_the_cells_of_a_slanted_board_its_own_way() {
    for (options, greeting, name) in [
        ("", "name", "put%208"),
        ("", "gogui-rules_game_id", "J9"),
        ("", "hexgui-analyze_commands", "i1"),
        ("--vertices go", "name", "J9"),
        ("--vertices hex", "gogui-rules_game_id", "i1"),
    ] {
        let input =
            format!("{greeting}\nboardsize 9 9\nplay b {name}\nplay w {name}\nshowboard\ngogui-rules_board_size");
        let responses = gtp(&format!("{} {options}", hosted("rhombus")), &input);
        assert_eq!([&responses[2], &responses[3], &responses[5]], ["=", "? illegal move", "= 9 hex"]);
        assert!(responses[4].starts_with("= \n. . . . . . . . X\n . ."), "{name}: {responses:?}");
    }
}

#[test]
fn the_legal_moves_follow_the_size_and_the_game() {
    assert_dialogue(
        &(hosted("rhombus") + " --size 2"),
        &[
            ("gogui-rules_legal_moves", "= A2 B2 A1 B1"),
            ("gogui-rules_legal_moves", "= A2 B2 A1 B1"),
            ("boardsize 3", "="),
            ("gogui-rules_legal_moves", "= A3 B3 C3 A2 B2 C2 A1 B1 C1"),
            ("play b B2", "="),
            ("gogui-rules_legal_moves", "= A3 B3 C3 A2 C2 A1 B1 C1"),
        ],
    );
}

#[test]
fn no_turn_plays_the_whole_game_again() {
    let line = |moves: usize| format!("position startpos moves{}\n", " on".repeat(moves));
    for (command, input) in [
        ("match --each nodes=1 -n 2 -j 1", String::new()),
        ("ugi", (0..60).chain((50..60).rev()).map(line).collect()),
        ("gtp --nodes 1", "genmove b\nplay w on\n".repeat(30)),
    ] {
        let ran = run(&mut kibitzer(&format!("{command} {}", hosted("long"))), input).succeeded();
        let (games, plays) = (if command.starts_with("match") { 2 } else { 1 }, ran.err.matches("played").count());
        // Playing every position from the start would take 30 for each move. A second game may reuse the first's.
        assert!((60..8 * 60 * games).contains(&plays), "{command}: {plays}");
    }
}

#[test]
fn a_moves_name_cannot_break_a_line() {
    let word = "%1B[2J%0A%0A%C2%85";
    let answers =
        ugi(&hosted("long"), &format!("position startpos moves no\nuginewgame\ngo nodes 1 searchmoves {word}"));
    assert!(answers.len() == 2 && !answers[0].contains(char::is_control), "{answers:?}");
    assert_eq!(answers[1], format!("bestmove {word}"));
    let games = run(
        &mut kibitzer(&format!("match --each nodes=1 --opening-moves 20 -n 2 --seed 1 -o - {}", hosted("long"))),
        "",
    );
    assert!(games.out.contains("\\u0085") && !games.out.contains(|letter: char| letter.is_control() && letter != '\n'));
    assert_dialogue(
        &hosted("long"),
        &[
            ("gogui-rules_legal_moves", &format!("= on {word}")),
            ("play b no", "? illegal move"),
            (&format!("play b {word}"), "="),
        ],
    );
}
