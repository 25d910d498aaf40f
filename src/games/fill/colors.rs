//! The ways to write a colour: by its digit, or for Filler's six, by a name, a letter or an emoji.

use crate::input::{InputError, Rows};

/// For each colour: its name, and the characters that stand for it.
const COLORS: [(&str, &str); 6] = [
    ("red", "Rr🟥🔴"),
    ("green", "Gg🟩🟢"),
    ("yellow", "Yy🟨🟡"),
    ("blue", "Bb🟦🔵"),
    ("purple", "Pp🟪🟣"),
    ("black", "Kk⬛⚫"),
];
/// Keyboards put it after the black emoji.
const VARIATION_SELECTOR: char = '\u{fe0f}';

pub(super) fn name(color: u8) -> Option<&'static str> {
    COLORS.get(usize::from(color)).map(|&(name, _)| name)
}

/// The colour that `text` starts with, and the rest of it.
fn first(text: &str) -> Option<(u8, &str)> {
    let mut rest = text.chars();
    let cell = rest.next()?;
    let spells = |name: &str| text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    let (color, rest) = match COLORS.iter().position(|(name, _)| spells(name)) {
        Some(color) => (color, &text[COLORS[color].0.len()..]),
        None if cell.is_ascii_digit() => (cell as usize - '0' as usize, rest.as_str()),
        None => (COLORS.iter().position(|(_, marks)| marks.contains(cell))?, rest.as_str()),
    };
    Some((color as u8, rest.trim_start_matches(VARIATION_SELECTOR)))
}

/// The colours in `text` as digits, and what is left of it from the first thing that is no colour.
pub(super) fn digits(mut text: &str) -> (String, &str) {
    let mut digits = String::new();
    while let Some((color, rest)) = first(text) {
        digits.push(char::from(b'0' + color));
        text = rest;
    }
    (digits, text)
}

/// The colour, if `text` is exactly one.
pub(super) fn parse(text: &str) -> Option<u8> {
    first(text.trim()).filter(|(_, rest)| rest.is_empty()).map(|(color, _)| color)
}

/// The board with a digit for each cell.
pub(super) fn in_digits(rows: &Rows, field: &str) -> Result<Rows, InputError> {
    let is_digit = |cell: char| cell.is_ascii_digit();
    let starts_with_digit = rows.0.first().is_some_and(|row| row.starts_with(is_digit));
    let convert = |(number, row): (usize, &String)| {
        let (digits, rest) = digits(row);
        let problem = match rest.chars().next() {
            Some(wrong) => format!(
                "cell {} is {wrong:?}; expected a digit, one of RGYBPK, a colour's name or its emoji",
                digits.len() + 1
            ),
            None if row.chars().all(|cell| is_digit(cell) == starts_with_digit) => return Ok(digits),
            None => "digits are mixed with letters or emoji; write every cell in one way".into(),
        };
        Err(InputError::position(field, format!("row {number}, {problem}")))
    };
    (1..).zip(&rows.0).map(convert).collect::<Result<_, _>>().map(Rows)
}
