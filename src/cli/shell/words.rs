//! Moves and numbers as words of a line.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// A space would end the word, and `#` starts a comment in GTP.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%');

/// A move as one word, escaped as in a URL.
pub(in crate::cli) fn from_move(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

pub(in crate::cli) fn to_move(word: &str) -> String {
    percent_decode_str(word).decode_utf8_lossy().into_owned()
}

/// Any finite number, since a clock that has run over is negative and some have fractions.
pub(in crate::cli) fn to_number(word: &str) -> Option<f64> {
    word.parse::<f64>().ok().filter(|number| number.is_finite())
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
