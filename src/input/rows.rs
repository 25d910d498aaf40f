//! A board as text: one character a cell.

use super::InputError;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use std::borrow::Cow;

/// A board's rows, top first, without the separators and blank lines that people and editors add.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Rows(pub Vec<String>);

impl Rows {
    /// Reads rows divided by `/` or line ends.
    pub fn from_text(text: &str) -> Self {
        Self(text.split(['/', '\n', '\r']).map(cells_only).filter(|row| !row.is_empty()).collect())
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

fn cells_only(row: &str) -> String {
    row.chars().filter(|&cell| !cell.is_whitespace() && cell != ',' && cell != '\u{feff}').collect()
}

impl<'de> Deserialize<'de> for Rows {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct RowsVisitor;
        impl<'de> Visitor<'de> for RowsVisitor {
            type Value = Rows;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("an array of row strings, or one string with \"/\" between its rows")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Rows, E> {
                Ok(Rows::from_text(text))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Rows, A::Error> {
                let mut rows = Vec::new();
                while let Some(row) = items.next_element::<String>()? {
                    rows.push(cells_only(&row));
                }
                Ok(Rows(rows))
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
            "description": "A board, top row first, one character a cell. On input it may be one string with `/` or newlines between its rows.",
            "anyOf": [{"type": "array", "items": {"type": "string"}}, {"type": "string"}],
            "examples": [["012", "120"], "012/120"],
        })
    }
}
