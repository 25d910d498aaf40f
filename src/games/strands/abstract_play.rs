//! The record of a game as abstractplay.com exports it.

use crate::games::entry::ending;
use crate::input::{excerpt, parse};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Record {
    header: Header,
    /// Rounds, each with a move for every player who had a turn.
    moves: Vec<Vec<Option<Turn>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    game: Game,
    #[serde(default)]
    players: Vec<Seat>,
    starting_position: Option<String>,
}

#[derive(Deserialize)]
struct Game {
    /// Each is an id, such as `size-5-fixed`, or a title with the same words.
    #[serde(default)]
    variants: Vec<String>,
}

#[derive(Deserialize)]
struct Seat {
    #[serde(default)]
    name: String,
    /// The highest wins, and equal ones draw. Only the order counts.
    result: Option<f64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a move as text")]
enum Turn {
    Plain(String),
    Annotated { r#move: String },
}

/// The `position`, `moves` and `record` of a Setup.
pub(super) fn read(record: &Value) -> Result<Value, String> {
    let name = record["header"]["game"]["name"].as_str().unwrap_or_default();
    if !name.eq_ignore_ascii_case("strands") {
        return Err(format!("this is a record of \"{}\"; only those of Strands can be read", excerpt(name, 60)));
    }
    let Record { header, moves } = parse(record, "").map_err(|error| format!("in AbstractPlay's record, {error}"))?;
    let text = |(Turn::Plain(text) | Turn::Annotated { r#move: text }): Turn| text;
    let mut moves: Vec<String> = moves.into_iter().flatten().flatten().map(text).collect();
    let ending = moves.last().and_then(|last| ending(last));
    moves.truncate(moves.len() - usize::from(ending.is_some()));

    let players: Vec<&str> = header.players.iter().map(|seat| &*seat.name).collect();
    let results = || header.players.iter().map(|seat| seat.result);
    let best = results().flatten().reduce(f64::max);
    // A game that was given up may have equal results, and is no draw.
    let is_void = ending == Some("abandoned") && results().all(|result| result == best);
    let winners = (0u8..2).zip(results()).filter(|&(_, result)| best.is_some() && result == best && !is_void);
    let winners: Vec<u8> = winners.map(|(player, _)| player).collect();
    let ending = ending.or((!winners.is_empty()).then_some("finished"));
    let record = json!({"players": players, "winners": winners, "ending": ending});
    Ok(json!({"position": {"layout": layout(&header)?}, "moves": moves, "record": record}))
}

fn layout(header: &Header) -> Result<String, String> {
    if let Some(rows) = header.starting_position.clone().filter(|rows| !rows.is_empty()) {
        return Ok(rows);
    }
    let variant = header.game.variants.join(" ").to_lowercase();
    match variant.chars().find(char::is_ascii_digit).filter(|_| variant.contains("fixed")) {
        Some(side) => Ok(format!("side{side}{}", if variant.contains("low") { "low" } else { "" })),
        None => Err("the board was random, and the record has no `startingPosition` to show it".into()),
    }
}
