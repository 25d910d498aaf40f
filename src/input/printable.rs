//! Making users' text safe to show on a terminal.

use serde_json::Value;

/// Text from a file or another program as one line, with nothing in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// As [`printable`], but line ends and tabs are kept, as a quoted traceback needs.
pub(crate) fn printable_lines(text: &str) -> String {
    let is_obeyed = |letter: char| letter.is_control() && letter != '\n' && letter != '\t';
    text.replace("\r\n", "\n").replace(is_obeyed, "\u{fffd}")
}

/// A line of JSON. serde_json leaves DEL and the C1 controls unescaped, and terminals obey some of them.
pub(crate) fn json_line(value: &Value) -> String {
    let mut line = String::new();
    for letter in value.to_string().chars() {
        if letter.is_control() { line += &format!("\\u{:04x}", u32::from(letter)) } else { line.push(letter) }
    }
    line + "\n"
}
