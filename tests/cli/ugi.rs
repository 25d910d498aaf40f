use crate::support::*;
use serde_json::{Value, json};

const SMALL_BOARD: &str = r#"{"colors":"0123/1234/2345"}"#;

fn ugi(arguments: &str, input: impl AsRef<[u8]>) -> String {
    run(&mut kibitzer(&format!("ugi {arguments}")), input).succeeded().out
}

/// The rest of each line that starts with these words.
fn after<'a>(start: &str, output: &'a str) -> Vec<&'a str> {
    output.lines().filter_map(|line| line.strip_prefix(start)).map(str::trim).collect()
}

/// The word that follows `name` in a line.
fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split(' ').skip_while(|&word| word != name).nth(1)
}

/// Sends a command, and reads up to the first line that is no search's `info`.
fn ask(engine: &mut Daemon, command: &str) -> String {
    engine.send_line(command);
    std::iter::repeat_with(|| engine.receive_line()).find(|line| !line.starts_with("info depth")).unwrap()
}

#[test]
fn the_greeting_declares_options_that_can_be_set() {
    let greeting = ugi("strands --hash 16 --skill 7 -a mcts", "\u{feff}ugi\r\n");
    assert!(greeting.starts_with("id name kibitzer ") && greeting.ends_with("\nugiok\n"), "{greeting}");
    let options = after("option", &greeting);
    assert_eq!(options.len(), 7);
    assert!(options.contains(&"name skill type spin default 7 min 0 max 20"), "{greeting}");
    assert!(options.contains(&"name algorithm type combo default mcts var auto var minimax var mcts var network"));
    let set = |option: &&str| {
        let (name, value) = (field(option, "name").unwrap().to_uppercase(), field(option, "default").unwrap());
        format!("setoption name {name} value {value}\n")
    };
    assert_eq!(ugi("strands", options.iter().map(set).collect::<String>() + "ugi"), greeting);
}

#[test]
fn a_proof_is_that_of_analyse() {
    let proof = run(&mut kibitzer("analyse fill - --moves 1 --depth 60 --json"), SMALL_BOARD).json();
    let output = ugi("fill", format!("position fen {SMALL_BOARD} moves 1\ngo depth 60"));
    let last = *after("info", &output).last().unwrap();
    assert_eq!(field(last, "cp").unwrap().parse::<f64>().unwrap(), proof["score"]["margin"].as_f64().unwrap() * 100.0);
    assert_eq!((field(last, "outcome"), field(last, "exact")), (proof["score"]["outcome"].as_str(), Some("true")));
    assert_eq!(after("bestmove", &output), [field(last, "pv").unwrap()]);
}

#[test]
fn a_controller_that_knows_no_rules_can_play_a_game() {
    let mut engine = Daemon::start(&mut kibitzer("ugi strands --layout side4"));
    let mut moves: Vec<String> = vec![];
    while ask(&mut engine, &format!("position startpos moves {}\nquery gameover", moves.join(" "))) == "response false"
    {
        assert_eq!(ask(&mut engine, "query p1turn"), format!("response {}", moves.len().is_multiple_of(2)));
        assert_eq!(ask(&mut engine, "query result"), "response none");
        moves.push(ask(&mut engine, "go nodes 200").strip_prefix("bestmove ").unwrap().into());
    }
    let setup = json!({"game": "strands", "position": {"layout": "side4"}, "moves": moves});
    let end = Daemon::start(&mut kibitzer("serve")).call("setPosition", setup);
    let result = if end["winners"] == json!([0]) { "p1win" } else { "p2win" };
    assert_eq!(end["winners"].as_array().unwrap().len(), 1);
    assert_eq!(ask(&mut engine, "query result"), format!("response {result}"));
    let fen = ask(&mut engine, "query fen");
    assert_eq!(serde_json::from_str::<Value>(&fen["response ".len()..]).unwrap(), end["position"]);
    assert_eq!(ask(&mut engine, "go"), "bestmove none");
    assert_eq!(ask(&mut engine, "uginewgame\nquery gameover"), "response false");
}

#[test]
fn a_level_game_is_a_draw() {
    let full = r#"{"colors":"00/11","owners":"00/11"}"#;
    assert_eq!(ugi("fill", format!("position fen {full}\nquery result")), "response draw\n");
}

#[test]
fn a_stand_off_ends_as_in_a_match() {
    let fen = r#"{"colors":"00/30/12/41/23/12/41/02/22","owners":"11/.1/../../../../../.0/00"}"#;
    let (mut engine, mut moves) = (Daemon::start(&mut kibitzer("ugi filler --threads 1")), String::new());
    while ask(&mut engine, &format!("position fen {fen} moves{moves}\nquery gameover")) == "response false" {
        moves += ask(&mut engine, "go depth 12").strip_prefix("bestmove").unwrap();
        assert!(moves.len() < 1000, "{moves}");
    }
    assert_eq!(ask(&mut engine, "query result"), "response draw");
    assert_ne!(ask(&mut engine, "go depth 1"), "bestmove none", "a controller may play on");
    let shorter = &moves[..moves.len() - 2];
    assert_eq!(ask(&mut engine, &format!("position fen {fen} moves{shorter}\nquery gameover")), "response false");
}

#[test]
fn a_game_that_cannot_be_followed_is_over() {
    for (position, result) in [(r#"fen {"widht":5}"#, "none"), ("startpos moves 77", "p2win")] {
        let queries = "query gameover\nquery result\nquery p1turn\n";
        let output = ugi("filler", format!("position {position}\n{queries}go\nposition startpos\n{queries}"));
        assert_eq!(after("response", &output), ["true", result, "false", "false", "none", "true"]);
        assert_eq!(after("bestmove", &output), ["none"]);
    }
}

#[test]
fn a_search_leaves_the_engine_listening() {
    let mut engine = Daemon::start(&mut kibitzer("ugi strands --threads 1"));
    for go in ["go infinite", "go movetime 100000000", "go movetime 100000000\nuginewgame"] {
        assert_eq!(ask(&mut engine, &format!("{go}\nisready")), "readyok");
        assert_eq!(ask(&mut engine, "query p1turn"), "response true");
        assert!(ask(&mut engine, "stop").starts_with("bestmove "));
    }
    assert_eq!(ask(&mut engine, "stop\nisready"), "readyok");
    assert!(ask(&mut engine, "go movetime 100000000\nquit").starts_with("bestmove "));
    engine.close();
}

#[test]
fn the_end_of_input_lets_bounded_searches_finish() {
    let output = ugi("strands -a mcts --threads 1", "go nodes 20000\nposition startpos moves e6\ngo infinite");
    let first = output.lines().take_while(|line| !line.starts_with("bestmove")).last().unwrap();
    assert!(field(first, "nodes").unwrap().parse::<u64>().unwrap() >= 20_000, "{output}");
    assert_eq!(after("bestmove", &output).len(), 2);
}

#[test]
fn the_mover_thinks_on_their_own_clock() {
    let input = "go p1time 1 p2time 1e11\nposition startpos moves e6\ngo p1time 1e11 p2time -5 p1inc 1e11";
    let output = ugi("strands --time 100000000", input);
    assert!(after("bestmove", &output).len() == 2 && !output.contains("none"), "{output}");
}

#[test]
fn lines_are_ranked_among_the_moves_given() {
    let input = format!("setoption name MultiPV value 2\nposition fen {SMALL_BOARD}\ngo searchmoves 3 %34 depth 60");
    let output = ugi("fill", input);
    let last: Vec<_> = after("info", &output).into_iter().rev().take(2).collect();
    assert_eq!([field(last[0], "multipv"), field(last[1], "multipv")], [Some("2"), Some("1")]);
    assert!(last.iter().all(|line| matches!(field(line, "pv"), Some("3" | "4"))), "{output}");
}

#[test]
fn a_wrong_command_is_explained_and_leaves_the_board_as_it_was() {
    let too_long = "x".repeat(9 << 20);
    for (command, words) in [
        ("uci", "did you mean \"ugi\""),
        ("position", "startpos"),
        ("position startpos e6", "\"moves\""),
        ("position startpos moves e6 f5,f7 e6", "index 2"),
        ("position fen", "missing"),
        ("position fen {\"turn\":", "invalid JSON"),
        ("position fen {\"turn\":5}", "position.turn"),
        ("position fen rnbqkbnr/8 w", "object"),
        ("setoption name ownbook value false", "unknown option"),
        ("setoption name threads value many", "threads"),
        ("setoption name skill value 21", "0 to 20"),
        ("setoption name algorithm value scatter", "unknown algorithm"),
        (&too_long, "8 MiB"),
    ] {
        let output = ugi("strands", format!("position startpos moves e6\nquery fen\n{command}\nquery fen"));
        let [before, error, after] = output.lines().collect::<Vec<_>>()[..] else { panic!("{output}") };
        assert!(error.starts_with("info string error: ") && error.contains(words), "{error}");
        assert_eq!(before, after);
    }
}

#[test]
fn a_wrong_go_or_query_is_still_answered() {
    for (command, words, answer) in [
        ("go wtime 5 depth 0", "wtime", "bestmove 1"),
        ("go depth deep", "number after depth", "bestmove 1"),
        ("go searchmoves 77", "illegal move", "bestmove none"),
        ("query weather", "unknown query", "response unknown"),
    ] {
        let output = ugi("fill --depth 9", format!("position fen {{\"colors\":\"011/112\"}}\n{command}"));
        assert!(output.lines().next().unwrap().contains(words) && output.trim_end().ends_with(answer), "{output}");
    }
}

#[test]
fn a_wrong_start_is_refused_by_both_protocols() {
    for (arguments, words) in [
        ("rectangle", "its players move at once"),
        ("strand", "did you mean"),
        ("fill --size 99", "width"),
        ("fill --depth 0", "depth"),
        ("fill -a network", "unknown algorithm"),
    ] {
        for protocol in ["ugi", "gtp"] {
            run(&mut kibitzer(&format!("{protocol} {arguments}")), "").failed_with(words);
        }
    }
}

#[test]
fn a_search_ends_when_nobody_reads() {
    let mut child = spawn(&mut kibitzer("ugi strands --threads 1"));
    drop(child.stdout.take());
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), b"go movetime 100000000\n").unwrap();
    finish(child).succeeded();
}

#[test]
fn the_daemon_names_the_command_for_a_text_protocol() {
    for (line, command) in [
        ("ugi", "kibitzer ugi GAME"),
        ("uci", "kibitzer ugi GAME"),
        ("protocol_version", "kibitzer gtp GAME"),
        ("1 name", "kibitzer gtp GAME"),
        ("gogui-rules_game_id", "kibitzer gtp GAME"),
    ] {
        let answer = run(&mut kibitzer(""), format!("{line}\n")).json();
        assert!(answer["error"]["message"].as_str().unwrap().contains(command), "{answer}");
    }
}
