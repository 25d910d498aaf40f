use crate::support::*;
use serde_json::json;

/// The response to each command.
pub fn gtp(arguments: &str, input: &str) -> Vec<String> {
    let output = run(&mut kibitzer(&format!("gtp {arguments}")), input).succeeded().out;
    output.strip_suffix("\n\n").unwrap().split("\n\n").map(|response| response.trim_end().into()).collect()
}

/// Checks that each command gets its response.
#[track_caller]
pub fn assert_dialogue(arguments: &str, dialogue: &[(&str, &str)]) {
    let commands: Vec<_> = dialogue.iter().map(|&(command, _)| command).collect();
    let responses = gtp(arguments, &commands.join("\n"));
    assert_eq!(commands.into_iter().zip(responses.iter().map(String::as_str)).collect::<Vec<_>>(), dialogue);
}

#[test]
fn lines_are_preprocessed_and_ids_are_echoed() {
    let input = "\n# hello\n  \t\n1 protocol_version\r\n22\tna\x07me # who?\n3 nothing\n4\nknown_command undo\n\
                 known_command redo\n5 quit\nname\n";
    let expected = ["=1 2", "=22 kibitzer", "?3 unknown command", "?4 unknown command", "= true", "= false", "=5"];
    assert_eq!(gtp("fill", input), expected);
    assert_eq!(gtp("fill", &("x".repeat(9 << 20) + "\nname")), ["? a line may be at most 8 MiB", "= kibitzer"]);
}

#[test]
fn every_listed_command_is_known_and_survives_any_arguments() {
    let listed = gtp("fill", "list_commands").remove(0);
    let commands: Vec<_> = listed[2..].lines().filter(|&command| command != "quit").collect();
    assert!(commands.contains(&"genmove") && commands.contains(&"gogui-rules_final_result"), "{listed}");
    let arguments = ["", "b", "é", "0", "w 1e999 -1", "4294967295 4294967295", "1e300 1e300 4294967295", "b 1e300 1"];
    let input: Vec<_> = commands.iter().flat_map(|command| arguments.map(|rest| format!("{command} {rest}"))).collect();
    let responses = gtp("fill --size 4 --depth 1", &input.join("\n"));
    assert_eq!(responses.len(), input.len());
    assert!(
        !responses.iter().any(|text| text.contains("unknown command") || text.contains("internal")),
        "{responses:?}"
    );
}

#[test]
fn failures_have_the_standard_messages() {
    assert_dialogue(
        "strands",
        &[
            ("undo", "? cannot undo"),
            ("play red e6", "? syntax error"),
            ("play black", "? syntax error"),
            ("play black z9", "? illegal move"),
            ("play black pass", "? illegal move"),
            ("play white e6", "? illegal move"),
            ("boardsize 19", "? unacceptable size"),
            ("komi much", "? syntax error"),
            ("komi -6.5", "="),
            ("time_settings 1 2", "? syntax error"),
            ("final_score", "? cannot score"),
            ("gogui-rules_side_to_move", "= black"),
        ],
    );
    let refused = run(&mut kibitzer("gtp strands"), "play b e6\nplay w e6").succeeded();
    assert!(refused.err.contains("e6 is already covered"), "{refused:?}");
    run(&mut kibitzer("gtp strands --vertices go"), "").failed_with("not drawn as a grid");
}

#[test]
fn undo_takes_back_moves_and_passes_alike() {
    let input = "showboard\nplay B E6\nshowboard\nplay b pass\ngenmove b\nreg_genmove w\nshowboard\n\
                 play w f5, f7\nshowboard\nundo\nundo\nundo\nshowboard\nundo\nshowboard\nundo";
    let responses = gtp("strands --nodes 50", input);
    let boards: Vec<_> = responses.iter().filter(|response| response.starts_with("= \n")).collect();
    let stones: Vec<_> = boards.iter().map(|board| board.matches(['X', 'O']).count()).collect();
    assert_eq!(stones, [0, 1, 1, 3, 1, 0]);
    assert_eq!([&responses[3], &responses[4], &responses[15]], ["=", "= pass", "? cannot undo"]);
}

#[test]
fn a_game_is_played_to_its_score() {
    let input = format!("boardsize 5 4\nclear_board\n{}", "genmove b\ngenmove w\n".repeat(30));
    let ending = "final_score\ngogui-rules_final_result\ngogui-rules_legal_moves\ngogui-rules_game_id";
    let responses = gtp("fill --seed 3 --depth 60", &(input + ending));
    let moves: Vec<_> = responses[2..62].iter().map(|text| &text[2..]).take_while(|&text| text != "pass").collect();
    let setup = json!({"game": "fill", "position": {"width": 5, "height": 4, "seed": 3}, "moves": moves});
    let end = Daemon::start(&mut kibitzer("serve")).call("setPosition", setup);
    assert_eq!(end["over"], true);
    let [score, result] = match end["scores"][0].as_i64().unwrap() - end["scores"][1].as_i64().unwrap() {
        0 => ["= 0".into(), "= Draw.".into()],
        lead @ 1.. => [format!("= B+{lead}"), format!("= Black wins by {lead}.")],
        lead => [format!("= W+{}", -lead), format!("= White wins by {}.", -lead)],
    };
    assert_eq!(responses[62..], [&score, &result, "=", "= Fill"]);
}

#[test]
fn a_game_that_goes_round_ends_as_in_a_match() {
    // The players start with 8 and 9. No open cell has these colours, so playing them takes nothing.
    let round = "play b 6\nplay w 7\nplay b 8\nplay w 9\n";
    let ending = "genmove b\nplay w pass\ngogui-rules_legal_moves\nfinal_score\nundo\nundo\nundo\nfinal_score";
    let responses = gtp("fill --size 2 --rule colorCount=10 --seed 0", &(round.repeat(2) + ending));
    assert_eq!(responses[8..], ["= pass", "=", "=", "= 0", "=", "=", "=", "? cannot score"]);
}

#[test]
fn a_clock_or_an_interrupt_ends_a_search() {
    for before in ["time_settings 0 0.05 1", "time_settings 100000000 10 5\ntime_left b 0 5\ntime_left w 100000000 0"] {
        let responses = gtp("strands --time 100000000", &format!("{before}\ngenmove b\nshowboard"));
        assert_eq!(responses.last().unwrap().matches('X').count(), 1);
    }
    let responses = gtp("strands --time 100000000", "genmove b\n# interrupt\nshowboard");
    assert_eq!(responses[1].matches('X').count(), 1);
}
