//! The parts of a JSON value, each as its text. Equal text is an equal symbol.

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;

/// No grid or list that is read has this many parts, and a survey's lists of them would be huge.
const MAX_PARTS: usize = 2048;

/// A list's items, an object's values with their keys, or a string's characters. Anything else has no parts.
pub(super) fn for_each_part(json: &str, visit: &mut dyn FnMut(&str, &str)) {
    if json.starts_with(['[', '{', '"']) {
        let _ = serde_json::Deserializer::from_str(json).deserialize_any(Parts(visit));
    }
}

pub(super) fn parts(json: &str) -> Vec<(String, String)> {
    let mut parts = vec![];
    for_each_part(json, &mut |key, part| parts.extend((parts.len() < MAX_PARTS).then(|| (key.into(), part.into()))));
    parts
}

/// A number, with true and false as 1 and 0.
pub(super) fn number(json: &str) -> Option<f64> {
    match json.as_bytes() {
        [digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
        b"true" => Some(1.0),
        b"false" => Some(0.0),
        _ => json.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

pub(super) fn is_composite(json: &str) -> bool {
    json.starts_with(['[', '{'])
}

/// A character as a symbol: between quotes, and unescaped.
pub(super) fn quoted(letter: char, buffer: &mut [u8; 6]) -> &str {
    *buffer = [b'"'; 6];
    let length = letter.encode_utf8(&mut buffer[1..]).len();
    str::from_utf8(&buffer[..length + 2]).unwrap_or_default()
}

struct Parts<'a>(&'a mut dyn FnMut(&str, &str));

#[derive(serde::Deserialize)]
pub(super) struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl<'de> Visitor<'de> for Parts<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a list, an object or a string")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<&RawValue>()? {
            self.0("", item.get());
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some((key, value)) = fields.next_entry::<Text, &RawValue>()? {
            self.0(&key.0, value.get());
        }
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        for letter in text.chars() {
            self.0("", quoted(letter, &mut [0; 6]));
        }
        Ok(())
    }
}

/// The value of a symbol. A string's characters come unescaped, and a cell off the board has no text.
pub(super) fn parse(symbol: &str) -> serde_json::Value {
    serde_json::from_str(symbol).unwrap_or_else(|_| symbol.get(1..symbol.len().saturating_sub(1)).into())
}
