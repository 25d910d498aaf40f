//! Text as editors and shells save it, turned into plain UTF-8.

use std::io::{self, BufRead, BufReader, Read};

/// Reads UTF-8 or UTF-16 as UTF-8 without a byte-order mark, in constant memory. Invalid UTF-8 is passed on as it is.
/// It never waits for more input than it needs, so it suits a live stream.
pub(crate) fn decoded<R: Read>(source: R) -> BufReader<Decoder<R>> {
    BufReader::with_capacity(1 << 16, Decoder { source, encoding: None, raw: vec![], ready: io::Cursor::default() })
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

pub(crate) struct Decoder<R> {
    source: R,
    encoding: Option<Encoding>,
    /// Read, but not yet decoded.
    raw: Vec<u8>,
    ready: io::Cursor<Vec<u8>>,
}

/// The encoding and the length of its mark, once the first bytes tell. Unmarked UTF-16 is known by an ASCII start.
fn sniff(start: &[u8]) -> Option<(Encoding, usize)> {
    let (little, big) = (Encoding::Utf16(u16::from_le_bytes), Encoding::Utf16(u16::from_be_bytes));
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    match start {
        [] | [_] | [0xef, 0xbb] => None,
        [0xef, 0xbb, 0xbf, ..] => Some((Encoding::Utf8, 3)),
        [0xff, 0xfe, ..] => Some((little, 2)),
        [0xfe, 0xff, ..] => Some((big, 2)),
        [first, 0, ..] if is_text(first) => Some((little, 0)),
        [0, first, ..] if is_text(first) => Some((big, 0)),
        _ => Some((Encoding::Utf8, 0)),
    }
}

impl<R: Read> Decoder<R> {
    fn decode(&mut self, at_end: bool) -> Vec<u8> {
        if self.encoding.is_none() {
            let Some((encoding, mark)) = sniff(&self.raw).or(at_end.then_some((Encoding::Utf8, 0))) else {
                return vec![];
            };
            self.raw.drain(..mark);
            self.encoding = Some(encoding);
        }
        let Some(Encoding::Utf16(unit)) = self.encoding else { return std::mem::take(&mut self.raw) };
        let mut units: Vec<u16> = self.raw.as_chunks().0.iter().copied().map(unit).collect();
        // The first half of a surrogate pair waits for the second.
        units.pop_if(|last| !at_end && (0xd800..0xdc00).contains(last));
        self.raw.drain(..2 * units.len());
        String::from_utf16_lossy(&units).into_bytes()
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.fill_buf()?.is_empty() {
            let count = self.source.read(buffer)?;
            if count == 0 && self.raw.is_empty() || matches!(self.encoding, Some(Encoding::Utf8)) {
                return Ok(count);
            }
            self.raw.extend_from_slice(&buffer[..count]);
            self.ready = io::Cursor::new(self.decode(count == 0));
            if count == 0 {
                break;
            }
        }
        self.ready.read(buffer)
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
    fn every_encoding_gives_the_same_text_however_it_is_cut() {
        for text in ["", "1", "{\"name\": \"é🎲\"}\r\n"] {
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
