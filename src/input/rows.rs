//! A board as text: one character a cell.

use super::{InputError, excerpt};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde_json::Value;
use std::borrow::Cow;

/// More than any game's board has. A board of one run may have a row for each.
const MAX_CELLS: usize = 65_536;

/// A board's rows, top first, without the separators and blank lines that people and editors add.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Rows(pub Vec<String>);

impl Rows {
    /// Reads rows divided by `/` or line ends.
    pub fn from_text(text: &str) -> Self {
        Self(rows_in(text).collect())
    }

    /// Draws rows of the given lengths, asking for each cell by row and column.
    pub fn draw(lengths: impl IntoIterator<Item = usize>, cell: impl Fn(usize, usize) -> char) -> Self {
        Self(
            lengths
                .into_iter()
                .enumerate()
                .map(|(row, length)| (0..length).map(|at| cell(row, at)).collect())
                .collect(),
        )
    }

    /// Cuts a board of this size into its rows, if it was written as one run of cells.
    pub fn folded(self, width: usize, height: usize) -> Self {
        let cells: Vec<char> = self.0.iter().flat_map(|row| row.chars()).collect();
        let is_flat = self.0.len() == 1 || self.0.len() == cells.len();
        if !is_flat || cells.is_empty() || width.checked_mul(height) != Some(cells.len()) {
            return self;
        }
        Self(cells.chunks(width).map(String::from_iter).collect())
    }

    /// Checks that the rows have the given lengths and hold only `allowed` characters, and returns them as bytes.
    pub fn checked(&self, field: &str, lengths: &[usize], allowed: &str) -> Result<Vec<&[u8]>, InputError> {
        let refuse = |message: String| Err(InputError::position(field, message));
        if self.0.len() != lengths.len() {
            return refuse(format!("there are {} rows; expected {}", self.0.len(), lengths.len()));
        }
        for (number, (row, &length)) in (1..).zip(self.0.iter().zip(lengths)) {
            if let Some((place, wrong)) = (1..).zip(row.chars()).find(|(_, cell)| !allowed.contains(*cell)) {
                return refuse(format!("row {number}, cell {place} is {wrong:?}; expected one of \"{allowed}\""));
            }
            if row.len() != length {
                return refuse(format!("row {number} has {} cells; expected {length}", row.len()));
            }
        }
        Ok(self.0.iter().map(String::as_bytes).collect())
    }
}

fn rows_in(text: &str) -> impl Iterator<Item = String> {
    text.split(['/', '\n', '\r']).map(cells_only).filter(|row| !row.is_empty())
}

fn cells_only(row: &str) -> String {
    let words = row.split(|c: char| c.is_whitespace() || c == ',' || c == '\u{feff}').filter(|word| !word.is_empty());
    let digits = words.clone().map(padded_digit).collect::<Option<String>>();
    digits.filter(|digits| digits.len() > 1).unwrap_or_else(|| words.collect())
}

/// The digit that a number stands for, as programs print it: `3`, `03`, `3.0` or `3.000e+00`.
/// A word alone in its row is a run of cells, and not such a number.
pub(crate) fn padded_digit(word: &str) -> Option<&str> {
    let (whole, fraction) = word.strip_suffix("e+00").unwrap_or(word).split_once('.').unwrap_or((word, "0"));
    let (padding, digit) = whole.split_at_checked(whole.len().checked_sub(1)?)?;
    let is_zeros = |text: &str| text.bytes().all(|byte| byte == b'0');
    (is_zeros(padding) && is_zeros(fraction) && digit.as_bytes()[0].is_ascii_digit()).then_some(digit)
}

/// A row is a string, or an array with one cell in each item. A board of one run may have a cell in place of a row.
fn row_text(row: &Value) -> Result<String, String> {
    let cell = |item: &Value| match item {
        Value::String(text) if text.len() == 1 || text.contains(|c: char| !c.is_ascii_digit() && c != '.') => {
            Ok(text.clone())
        }
        Value::Number(number) if number.as_u64().is_some_and(|number| number < 10) => Ok(number.to_string()),
        _ => Err(format!("has {} for a cell; a cell is one digit", excerpt(&item.to_string(), 20))),
    };
    match row {
        Value::String(text) => Ok(text.clone()),
        Value::Array(items) => items.iter().map(cell).collect(),
        _ => cell(row),
    }
}

/// A cell's name takes up to six bytes.
fn checked_size<E: de::Error>(rows: Vec<String>) -> Result<Rows, E> {
    if rows.len() > MAX_CELLS || rows.iter().map(String::len).sum::<usize>() > 8 * MAX_CELLS {
        return Err(E::custom(format!("the board has more than {MAX_CELLS} cells, which is more than any game's")));
    }
    Ok(Rows(rows))
}

impl<'de> Deserialize<'de> for Rows {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct RowsVisitor;
        impl<'de> Visitor<'de> for RowsVisitor {
            type Value = Rows;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("an array of rows, or one string with \"/\" between its rows")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Rows, E> {
                let rows: Vec<String> = rows_in(text).take(MAX_CELLS + 1).collect();
                checked_size(rows)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Rows, A::Error> {
                let mut rows = Vec::new();
                while let Some(row) = items.next_element::<Value>()? {
                    let text =
                        row_text(&row).map_err(|cause| de::Error::custom(format!("row {} {cause}", rows.len() + 1)))?;
                    rows.push(cells_only(&text));
                }
                checked_size(rows)
            }
        }
        deserializer.deserialize_any(RowsVisitor)
    }
}

impl JsonSchema for Rows {
    fn schema_name() -> Cow<'static, str> {
        "Rows".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A board, top row first, one character a cell. On input it may be one string with `/` or newlines between its rows, and a row may be an array of cells.",
            "anyOf": [{"type": "array", "items": {"type": "string"}}, {"type": "string"}, {"type": "array", "items": {"type": "array", "items": {"type": ["integer", "string"]}}}],
            "examples": [["012", "120"], "012/120"],
        })
    }
}
