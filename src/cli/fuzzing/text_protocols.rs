//! Checks of what UGI and GTP controllers send.

use crate::Registry;
use crate::arena::game_spec::{BoardSpec, GameSpec};
use crate::engine::{Config, Engine, Shared};
use crate::text_protocols::shell::{Input, Shell};
use parking_lot::Mutex;
use std::io::Cursor;
use std::sync::{Arc, LazyLock};

/// A small game whose searches stop at once, and the input.
fn start(input: &[u8]) -> (Shell, Input) {
    static SHARED: LazyLock<Arc<Shared>> = LazyLock::new(|| {
        Shared::new(Registry::default(), Config { hash_mb: 1, max_hash_mb: 2, cores: 1, ..Config::default() }).unwrap()
    });
    let engine = Engine::for_client(SHARED.clone(), || ());
    engine.close();
    let game = GameSpec { game: "fill".into(), board: BoardSpec { size: Some((4, 4)), ..BoardSpec::default() } };
    (Shell::new(engine.into(), game, 0).unwrap(), Input::new(Cursor::new(input.to_vec())).unwrap())
}

fn written(output: Vec<u8>) -> String {
    let text = String::from_utf8(output).unwrap();
    assert!(!text.contains("error: internal error") && !text.contains("? internal error"), "{text}");
    text
}

fn first_word(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').split_whitespace().next().unwrap_or_default()
}

/// Each command that a controller waits on gets one answer, and nothing else is written but UGI's own lines.
pub fn ugi(input: &[u8]) {
    let ((shell, lines), output) = (start(input), Arc::new(Mutex::new(vec![])));
    crate::text_protocols::ugi::serve(shell, lines, output.clone());
    let (input, output) = (String::from_utf8_lossy(input), written(output.lock().clone()));
    let commands: Vec<_> = input.lines().map(first_word).take_while(|&word| word != "quit").collect();
    let answers: Vec<_> =
        output.lines().map(first_word).filter(|word| !["id", "option", "info"].contains(word)).collect();
    let count = |words: &[&str], word| words.iter().filter(|&&found| found == word).count();
    let pairs = [("ugi", "ugiok"), ("isready", "readyok"), ("query", "response"), ("go", "bestmove")];
    assert_eq!(pairs.map(|(command, _)| count(&commands, command)), pairs.map(|(_, answer)| count(&answers, answer)));
    assert!(answers.iter().all(|&word| pairs.iter().any(|&(_, answer)| answer == word)), "{output}");
}

/// A line gets at most one response, and a clean command after any others gets its own.
pub fn gtp(input: &[u8]) {
    let ((shell, lines), mut output) = (start(&[input, b"\n7 protocol_version"].concat()), vec![]);
    crate::text_protocols::gtp::serve(shell, lines, None, &mut output, |_| ()).unwrap();
    let output = written(output);
    let responses: Vec<_> = output.strip_suffix("\n\n").unwrap().split("\n\n").collect();
    assert!(responses.iter().all(|response| response.starts_with(['=', '?'])), "{output}");
    assert!(responses.len() <= input.split(|&byte| byte == b'\n').count() + 1, "{output}");
    let may_quit = String::from_utf8_lossy(input).replace(char::is_control, "").contains("quit");
    assert!(may_quit || responses.last() == Some(&"=7 2"), "{output}");
}
