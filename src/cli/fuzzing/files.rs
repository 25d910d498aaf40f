//! Checks of boards, moves, transcripts and game records.

use crate::Registry;
use crate::engine::any_position::AnyPosition;
use crate::games::MoveQuery;
use crate::import::{Found, Hints, Items, Problem};
use crate::transport::fuzzing::converse;
use crate::transport::replay::Transcript;
use crate::transport::text::decoded;
use serde_json::{Value, json};
use std::sync::LazyLock;

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::default);

fn load(game: &str, rules: &Value, position: &Value) -> Option<Box<dyn AnyPosition>> {
    (REGISTRY.game(game).ok()?.load)(rules, position).ok()
}

fn assert_loads_back(game: &str, position: &dyn AnyPosition) {
    let shown = position.describe();
    assert_eq!(load(game, &shown.rules, &shown.position).map(|again| again.describe()), Some(shown));
}

/// A board file, tried as every game and as none. What is accepted loads back as itself, and can be played on.
pub fn boards(input: &[u8]) {
    let named =
        REGISTRY.by_name().map(|(name, _)| Hints { game: Some(name.into()), takes_defaults: true, ..Hints::default() });
    for found in named.chain([Hints::default()]).flat_map(|hints| items(input, &hints)).flatten() {
        let (game, mut position) = (found.position.game(), (**found.position.current()).clone());
        assert_loads_back(game, &*position);
        let Ok(legal) = position.legal_moves(&MoveQuery { limit: 1, ..MoveQuery::default() }) else { continue };
        assert_eq!(legal.choices.is_empty(), position.to_move().is_empty());
        if let Some(first) = legal.moves.iter().flatten().next() {
            assert_eq!(position.play(first).as_ref(), Ok(first));
            assert_loads_back(game, &*position);
        }
    }
}

/// One move a line, tried in several games. A refused move changes nothing, and an accepted one means the same as
/// its spelling in output.
pub fn moves(input: &[u8]) {
    static STARTS: LazyLock<Vec<(&str, Box<dyn AnyPosition>)>> = LazyLock::new(|| {
        let starts = [
            ("fill", json!({}), json!({"width": 5, "height": 5})),
            ("fill", json!({"preset": "filler", "colorCount": 10}), json!({"width": 3, "height": 3})),
            ("strands", json!({}), json!({})),
            ("strands", json!({"cover": "upTo"}), json!({"layout": "side4"})),
            ("rectangle", json!({"size": 5, "robots": 2, "rounds": 30}), json!({})),
        ];
        starts.iter().filter_map(|(game, rules, position)| Some((*game, load(game, rules, position)?))).collect()
    });
    let lines = String::from_utf8_lossy(input);
    for (game, start) in STARTS.iter() {
        let mut position = start.clone();
        for text in lines.lines() {
            let mut before = position.clone();
            let query = MoveQuery { partial: text.into(), ..MoveQuery::default() };
            let complete = position.legal_moves(&query).is_ok_and(|legal| legal.complete);
            let played = position.play(text);
            assert!(position.is_simultaneous() || complete == played.is_ok(), "{game}: {text:?}");
            if let Ok(spelling) = &played {
                assert_eq!(before.play(spelling), played);
            }
            assert_eq!(before.describe(), position.describe());
        }
        assert_loads_back(game, &*position);
    }
}

/// A transcript that is accepted can be written and read again, and does not differ from itself.
pub fn transcripts(input: &[u8]) {
    let Ok(text) = std::io::read_to_string(decoded(input)) else { return };
    let Ok(transcript) = Transcript::parse(&text) else { return };
    let written = transcript.to_text();
    let again = Transcript::parse(&written).unwrap();
    assert_eq!(again.to_text(), written);
    for ignore_search in [false, true] {
        assert!(transcript.differences(&again, ignore_search).is_empty());
    }
}

/// A file of games. The daemon takes each that is read, and nothing before a clean game can hide it or misplace its line.
pub fn records(input: &[u8]) {
    let request =
        |found: Found| json!({"jsonrpc": "2.0", "id": 1, "method": "setPosition", "params": found.setup()}).to_string();
    let requests: Vec<_> = items(input, &Hints::default()).into_iter().flatten().map(request).collect();
    assert!(converse(requests.iter().map(String::as_bytes)).iter().all(|(_, answers)| answers.len() == 1));

    // Two clean games follow, since input that breaks off within JSON may take the first for a value.
    let file = [b"\n\n", input, b"\n{\"game\":\"a\"}\n{\"game\":\"strands\",\"last\":true}"].concat();
    let line = String::from_utf8_lossy(&file).replace("\r\n", "\n").split(['\n', '\r']).count() as u64;
    let last = items(&file, &Hints::default()).into_iter().flatten().last().unwrap();
    assert_eq!((last.place.line, &last.labels["last"]), (Some(line), &json!(true)));
}

fn items(input: &[u8], hints: &Hints) -> Vec<Result<Found, Problem>> {
    Items::new(decoded(input), &REGISTRY, hints).map_or_else(|problem| vec![Err(problem)], Iterator::collect)
}
