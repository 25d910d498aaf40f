//! UGI's `fen`: a Setup's `position` as JSON on one line. A position that is a string needs no quotes.

use super::envelope::cause;
use super::words::first_word;
use crate::input::json_line;
use serde_json::{Deserializer, Value};

/// The position at the start of `text`, and the rest, which is empty or starts with the word `moves`.
pub(crate) fn read(text: &str) -> Result<(Value, &str), String> {
    let is_end = |rest: &str| matches!(first_word(rest).0, "" | "moves");
    let mut values = Deserializer::from_str(text).into_iter();
    let is_json = text.starts_with(['{', '[', '"']);
    match values.next() {
        Some(Ok(position)) if is_end(&text[values.byte_offset()..]) => Ok((position, &text[values.byte_offset()..])),
        Some(Ok(_)) if is_json => Err("expected \"moves\" or nothing after the fen".into()),
        Some(Err(error)) if is_json => Err(format!("the fen is invalid JSON: {}", cause(&error))),
        _ if is_end(text) => Err("the fen is missing".into()),
        _ => {
            let mut rest = text;
            while !is_end(rest) {
                rest = first_word(rest).1;
            }
            Ok((text[..text.trim_end().len() - rest.len()].trim_end().into(), rest))
        }
    }
}

pub(crate) fn write(position: &Value) -> String {
    let reads_back =
        |text: &&str| !text.contains(char::is_control) && read(text.trim()).is_ok_and(|(again, _)| again == *position);
    position.as_str().filter(reads_back).map_or_else(|| json_line(position).trim_end().into(), String::from)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn any_position_reads_back_with_or_without_moves() {
        for (position, fen) in [
            (json!({"note": "no moves yet"}), r#"{"note":"no moves yet"}"#),
            (json!(21), "21"),
            (json!("x5o/7/o5x x  0 1"), "x5o/7/o5x x  0 1"),
            (json!("7 x"), "7 x"),
            (json!("21"), r#""21""#),
            (json!("no moves yet"), r#""no moves yet""#),
            (json!(" x\ny"), r#"" x\ny""#),
            (json!("x\u{85}"), r#""x\u0085""#),
            (json!("[x"), r#""[x""#),
            (json!(""), r#""""#),
        ] {
            assert_eq!(write(&position), fen);
            for rest in ["", "moves a b"] {
                let line = format!("{fen} {rest}");
                assert_eq!(read(&line).map(|(read, rest)| (read, rest.trim())), Ok((position.clone(), rest)));
            }
        }
    }
}
