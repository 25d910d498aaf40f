//! A JSON array of cells, rows, boards or moves, as the lines that a person would type.

use crate::input::padded_digit;
use serde::de::{DeserializeSeed, Deserializer, SeqAccess, Visitor};
use std::fmt;

/// An array of cells becomes a line, and any other array a group of lines. None if the text is no such array.
pub(super) fn as_text(json: &str, is_cell: &dyn Fn(&str) -> bool) -> Option<String> {
    let (mut text, mut json) = (String::new(), serde_json::Deserializer::from_str(json));
    json.deserialize_seq(Item { text: &mut text, is_cell, depth: 0 }).and_then(|_| json.end()).ok()?;
    Some(text)
}

/// Writes a value as it is parsed, since a tree of values would take many times the memory. It yields whether the
/// value was one cell.
struct Item<'a> {
    text: &'a mut String,
    is_cell: &'a dyn Fn(&str) -> bool,
    /// How many arrays are around it.
    depth: usize,
}

impl Item<'_> {
    fn write<E>(self, word: impl ToString, is_cell: bool) -> Result<bool, E> {
        *self.text += &word.to_string();
        Ok(is_cell)
    }
}

impl<'de> DeserializeSeed<'de> for Item<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Item<'_> {
    type Value = bool;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array, a string or a number")
    }

    fn visit_u64<E>(self, number: u64) -> Result<bool, E> {
        self.write(number, true)
    }

    fn visit_f64<E>(self, number: f64) -> Result<bool, E> {
        self.write(format!("{number:?}").trim_end_matches(".0"), true)
    }

    fn visit_str<E>(self, word: &str) -> Result<bool, E> {
        let is_cell = (self.is_cell)(word) || (self.depth > 1 && word.len() == 2 && padded_digit(word).is_some());
        self.write(word, is_cell)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<bool, A::Error> {
        let (Self { text, is_cell, depth }, mut all_are_cells) = (self, true);
        let start = text.len();
        while let Some(was_cell) = items.next_element_seed(Item { text, is_cell, depth: depth + 1 })? {
            all_are_cells &= was_cell;
            text.push('\n');
        }
        if all_are_cells {
            let row = text.split_off(start);
            *text += &row.trim_end().replace('\n', " ");
        }
        Ok(false)
    }
}
