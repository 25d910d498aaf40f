//! Moves, numbers and names as words in a line of UGI or GTP, for both the engine's end and the controller's.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// A space would end the word, and `#` starts a comment in GTP.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%');

/// A move as one word, escaped as in a URL.
pub(crate) fn from_move(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

pub(crate) fn to_move(word: &str) -> String {
    percent_decode_str(word).decode_utf8_lossy().into_owned()
}

/// Any finite number, since a clock that has run over is negative and some have fractions.
pub(crate) fn to_number(word: &str) -> Option<f64> {
    word.parse::<f64>().ok().filter(|number| number.is_finite())
}

/// The first word of a text, and the rest.
pub(crate) fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Options' names are compared without case and spaces, so `Move Overhead` is `moveoverhead`.
pub(crate) fn is_same_name(first: &str, second: &str) -> bool {
    first.replace(' ', "").eq_ignore_ascii_case(&second.replace(' ', ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_move_is_one_word_that_reads_back() {
        for (text, word) in [("e6,e7", "e6,e7"), ("take 2\t#1", "take%202%09%231"), ("%20é", "%2520%C3%A9")] {
            assert_eq!((from_move(text), to_move(word)), (word.into(), text.into()));
        }
    }
}
