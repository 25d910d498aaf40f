//! The table of commands: how each reads its arguments and words its answer.

use super::Failure;
use super::grid::Vertices;
use super::session::Session;
use crate::games::{Description, Player};
use crate::input::{excerpt, printable, unknown_name};
use crate::protocol::limits::MILLISECONDS;
use crate::protocol::words;
use crate::search::rounded;
use crate::text_protocols::shell;
use std::time::Duration;

/// A command's answer. The text must hold no empty line, which would end the response.
type Answer = Result<String, Failure>;
type Handler = fn(&mut Session, &[&str]) -> Answer;

pub(super) const COLORS: [&str; 2] = ["black", "white"];
/// The commands that GoGui and HexGui offer in their Analyze windows.
const ANALYZE_COMMANDS: &str = "string/Show Board/showboard\nstring/Final Score/final_score";

const COMMANDS: &[(&str, Handler)] = &[
    ("protocol_version", |_, _| Ok("2".into())),
    ("name", |_, _| Ok("kibitzer".into())),
    ("version", |_, _| Ok(env!("CARGO_PKG_VERSION").into())),
    ("known_command", known_command),
    ("list_commands", list_commands),
    ("quit", |_, _| done()),
    ("boardsize", boardsize),
    ("clear_board", clear_board),
    ("komi", komi),
    ("play", play),
    ("genmove", |session, arguments| session.generate(only_color(arguments)?, &mut |_, _| ())),
    ("reg_genmove", |session, arguments| session.suggest(only_color(arguments)?)),
    ("undo", |session, _| session.undo().and_then(|()| done())),
    ("time_settings", time_settings),
    ("time_left", time_left),
    ("final_score", final_score),
    ("showboard", showboard),
    ("gogui-interrupt", |_, _| done()),
    ("gogui-analyze_commands", |_, _| Ok(ANALYZE_COMMANDS.into())),
    ("hexgui-analyze_commands", |_, _| Ok(ANALYZE_COMMANDS.into())),
    ("gogui-rules_game_id", |session, _| Ok(capitalised(&printable(&session.shell.entry.name)))),
    ("gogui-rules_board_size", |session, _| Ok(session.grid()?.describe())),
    ("gogui-rules_board", |session, _| session.grid()?.draw(&session.shell, session.game.current())),
    ("gogui-rules_legal_moves", |session, _| Ok(session.legal_moves()?.join(" "))),
    ("gogui-rules_side_to_move", |session, _| Ok(COLORS[session.side_to_move().index()].into())),
    ("gogui-rules_final_result", final_result),
];

pub(super) fn obey(session: &mut Session, words: &[&str]) -> Answer {
    let (&name, arguments) = words.split_first().unwrap_or((&"", &[]));
    let Some((_, handler)) = COMMANDS.iter().find(|(known, _)| *known == name) else {
        return Err(Failure::standard("unknown command", unknown_name("command", name, &names())));
    };
    // GoGui and HexGui each send a command with their own prefix before any move, which shows how they name cells.
    if name.starts_with("gogui-rules_") {
        session.vertices.get_or_insert(Vertices::Go);
    } else if name.starts_with("hexgui-") {
        session.vertices.get_or_insert(Vertices::Hex);
    }
    handler(session, arguments)
}

fn names() -> Vec<&'static str> {
    COMMANDS.iter().map(|&(name, _)| name).chain(super::live::COMMANDS).collect()
}

fn done() -> Answer {
    Ok(String::new())
}

fn expected(what: &str) -> Failure {
    Failure::standard("syntax error", format!("expected {what}"))
}

pub(super) fn color(word: &str) -> Result<Player, Failure> {
    match word.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(Player(0)),
        "w" | "white" => Ok(Player(1)),
        _ => Err(expected(&format!("black or white, not {:?}", excerpt(word, 40)))),
    }
}

fn only_color(arguments: &[&str]) -> Result<Player, Failure> {
    let [word] = arguments else { return Err(expected("a colour")) };
    color(word)
}

pub(super) fn count(word: &str) -> Result<u32, Failure> {
    word.parse().map_err(|_| expected(&format!("a whole number, not {:?}", excerpt(word, 40))))
}

fn seconds(word: &str) -> Result<Duration, Failure> {
    let seconds = words::to_number(word).ok_or_else(|| expected(&format!("seconds, not {:?}", excerpt(word, 40))))?;
    Ok(Duration::from_millis(((seconds * 1e3) as u64).min(MILLISECONDS)))
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters.flat_map(char::to_lowercase)).collect()
}

fn known_command(_: &mut Session, arguments: &[&str]) -> Answer {
    Ok(arguments.first().is_some_and(|name| names().contains(name)).to_string())
}

fn list_commands(_: &mut Session, _: &[&str]) -> Answer {
    Ok(names().join("\n"))
}

/// HexGui gives a width and a height.
fn boardsize(session: &mut Session, arguments: &[&str]) -> Answer {
    let ([width @ height] | [width, height]) = arguments else { return Err(expected("a size")) };
    session.resize((count(width)?, count(height)?)).map_err(|cause| Failure::standard("unacceptable size", cause))?;
    done()
}

fn clear_board(session: &mut Session, _: &[&str]) -> Answer {
    session.clear();
    done()
}

/// Any komi must be accepted, but only the game's rules decide its result.
fn komi(_: &mut Session, arguments: &[&str]) -> Answer {
    arguments.first().and_then(|word| words::to_number(word)).map_or_else(|| Err(expected("a number")), |_| done())
}

fn play(session: &mut Session, arguments: &[&str]) -> Answer {
    let [player, _, ..] = arguments else { return Err(expected("a colour and a move")) };
    session.play(color(player)?, &arguments[1..].join(" "))?;
    done()
}

fn time_settings(session: &mut Session, arguments: &[&str]) -> Answer {
    let [main, period, stones] = arguments else { return Err(expected("main time, byo-yomi time and stones")) };
    let (main, period, stones) = (seconds(main)?, seconds(period)?, count(stones)?);
    session.clocks.iter_mut().for_each(|clock| clock.set(main, period, stones));
    done()
}

fn time_left(session: &mut Session, arguments: &[&str]) -> Answer {
    let [player, time, stones] = arguments else { return Err(expected("a colour, seconds and stones")) };
    session.clocks[color(player)?.index()].correct(seconds(time)?, count(stones)?);
    done()
}

/// The winner of a finished game, with their lead if the scores show one. None for a draw.
fn victory(end: &Description) -> Option<(Player, Option<f64>)> {
    let winner = shell::winner(end)?;
    Some((winner, Some(rounded(end.lead(winner), 4)).filter(|&lead| lead > 0.0)))
}

fn final_score(session: &mut Session, _: &[&str]) -> Answer {
    let end = session.end().ok_or_else(|| Failure::standard("cannot score", "the game is not over"))?;
    let Some((winner, lead)) = victory(&end) else { return Ok("0".into()) };
    Ok(format!("{}+{}", ["B", "W"][winner.index()], lead.map_or(String::new(), |lead| lead.to_string())))
}

fn final_result(session: &mut Session, _: &[&str]) -> Answer {
    let Some(end) = session.end() else { return Ok("The game is not over.".into()) };
    let Some((winner, lead)) = victory(&end) else { return Ok("Draw.".into()) };
    let by = lead.map_or(String::new(), |lead| format!(" by {lead}"));
    Ok(format!("{} wins{by}.", capitalised(COLORS[winner.index()])))
}

fn showboard(session: &mut Session, _: &[&str]) -> Answer {
    let lines = session.shell.draw(session.game.current());
    Ok(lines.iter().map(|line| line.trim_end()).filter(|line| !line.is_empty()).flat_map(|line| ["\n", line]).collect())
}
