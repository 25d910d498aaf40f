//! Text as editors and shells save it, turned into plain UTF-8.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::io::{self, BufReader, Chain, Cursor, Read, Take};

const UTF8_MARK: &[u8] = "\u{feff}".as_bytes();
/// The bytes that tell the encoding.
const HEAD_BYTES: usize = 4;

/// Reads UTF-8 or UTF-16 as UTF-8 without a byte-order mark, in constant memory. Invalid UTF-8 is passed on as it is.
pub(crate) fn decoded<R: Read>(source: R) -> BufReader<Decoder<R>> {
    decoded_live(source, || true)
}

/// As [`decoded`], for a client that may be waiting for the answer to a line too short to show its encoding.
pub(super) fn decoded_live<R: Read, F: Fn() -> bool>(source: R, more_is_coming: F) -> BufReader<Decoder<R, F>> {
    BufReader::with_capacity(1 << 16, Decoder::new(source, more_is_coming))
}

/// As [`decoded`], for text that is all at hand.
pub(crate) fn as_utf8(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    Decoder::new(bytes, || true).read_to_end(&mut text).expect("a slice can be read");
    text
}

pub(crate) struct Decoder<R, F = fn() -> bool> {
    /// Whether the source has more, or will in a moment.
    pub(super) more_is_coming: F,
    /// The source and its first bytes, until they have told the encoding. Then `text` has them.
    start: Option<(R, Vec<u8>)>,
    text: Option<Text<R>>,
}

/// A source, after the bytes that were already read from it.
type WithHead<R> = Chain<Cursor<Vec<u8>>, R>;

enum Text<R> {
    /// `encoding_rs_io` is bypassed, since it waits for three bytes and a client's first line may be shorter.
    Utf8(WithHead<Take<R>>),
    Utf16(DecodeReaderBytes<WithHead<WholeUnits<Take<R>>>, Vec<u8>>),
}

/// Our own detection, since `encoding_rs_io` knows UTF-16 only by its mark. The text must start with ASCII, marked or
/// not, so that a few stray bytes cannot make the rest of a session unreadable.
fn detect_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let is_plain = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let fits = |encoding: &&'static Encoding| encoding.decode_with_bom_removal(head).0.bytes().all(is_plain);
    [UTF_16LE, UTF_16BE].into_iter().find(fits)
}

impl<R: Read, F: Fn() -> bool> Decoder<R, F> {
    fn new(source: R, more_is_coming: F) -> Self {
        Self { more_is_coming, start: Some((source, vec![])), text: None }
    }

    fn detect_encoding(&mut self) -> io::Result<()> {
        let Some((source, head)) = &mut self.start else { return Ok(()) };
        let mut at_end = false;
        while !at_end && head.len() < HEAD_BYTES && (!head.ends_with(b"\n") || (self.more_is_coming)()) {
            let mut bytes = [0; HEAD_BYTES];
            match source.read(&mut bytes[..HEAD_BYTES - head.len()])? {
                0 => at_end = true,
                count => head.extend(&bytes[..count]),
            }
        }
        let utf16 = detect_utf16(head).filter(|_| at_end || head.len() == HEAD_BYTES);
        // A terminal reports its end only once, so a source that has ended is not read again.
        let start = self.start.take().map(|(source, head)| (source.take(if at_end { 0 } else { u64::MAX }), head));
        self.text = start.map(|(source, head)| match utf16 {
            None => Text::Utf8(Cursor::new(head.strip_prefix(UTF8_MARK).unwrap_or(&head).into()).chain(source)),
            Some(_) => {
                let bytes = Cursor::new(head).chain(WholeUnits(source));
                Text::Utf16(DecodeReaderBytesBuilder::new().encoding(utf16).build(bytes))
            }
        });
        Ok(())
    }
}

impl<R: Read, F: Fn() -> bool> Read for Decoder<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.detect_encoding()?;
        match self.text.as_mut().expect("the encoding is known") {
            Text::Utf8(text) => text.read(buffer),
            Text::Utf16(text) => text.read(buffer),
        }
    }
}

/// UTF-16 without an odd last byte, such as the newline that a shell appends. It would be decoded as U+FFFD.
struct WholeUnits<R>(R);

impl<R: Read> Read for WholeUnits<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let even = buffer.len() & !1;
        let mut count = self.0.read(&mut buffer[..even])?;
        if count % 2 == 1 {
            count += self.0.read(&mut buffer[count..=count])?;
        }
        Ok(count & !1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    #[test]
    fn an_odd_last_byte_of_utf16_is_dropped_and_invalid_utf8_is_kept() {
        assert_eq!(as_utf8(b"\xff\xfe{\0}\0\n"), b"{}");
        assert_eq!(as_utf8(b"\xef\xbb\xbf{\xc3}"), b"{\xc3}");
        assert_eq!(as_utf8(b"\xff\xfe{}"), b"\xff\xfe{}");
    }

    #[test]
    fn a_short_first_line_is_given_without_waiting_for_more() {
        for line in [&b"\n"[..], b"\0\n", b"{}\n"] {
            let mut reader = decoded_live(Trickle(line).chain(io::repeat(b'x')), || false);
            assert_eq!(io::BufRead::fill_buf(&mut reader).unwrap(), line);
        }
    }

    #[test]
    fn every_encoding_gives_the_same_text_however_it_is_cut() {
        for text in ["", "1", "\n{}", "{\"name\": \"é🎲\"}\r\n"] {
            for saved in [text.to_owned(), format!("\u{feff}{text}")] {
                let little = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [saved.into_bytes(), little, big] {
                    assert_eq!(io::read_to_string(decoded(&bytes[..])).unwrap(), text);
                    assert_eq!(io::read_to_string(decoded(Trickle(&bytes))).unwrap(), text);
                }
            }
        }
    }
}
