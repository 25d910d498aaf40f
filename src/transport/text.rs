//! Text as editors and shells save it, turned into plain UTF-8.

use std::io::{self, BufRead, BufReader, Read};

/// Reads UTF-8 or UTF-16 as UTF-8 without a byte-order mark, in constant memory. Invalid UTF-8 is passed on as it is.
pub(crate) fn decoded<R: Read>(source: R) -> BufReader<Decoder<R>> {
    decoded_live(source, || true)
}

/// As [`decoded`], for a client that may be waiting for the answer to a line too short to show its encoding.
pub(super) fn decoded_live<R: Read, F: Fn() -> bool>(source: R, more_is_coming: F) -> BufReader<Decoder<R, F>> {
    BufReader::with_capacity(1 << 16, Decoder::new(source, more_is_coming, vec![]))
}

/// As [`decoded`], for text that is all at hand.
pub(crate) fn as_utf8(bytes: &[u8]) -> Vec<u8> {
    Decoder::new(io::empty(), || false, bytes.to_vec()).decode(true)
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

pub(crate) struct Decoder<R, F = fn() -> bool> {
    source: R,
    /// Whether the source has more, or will in a moment.
    pub(super) more_is_coming: F,
    encoding: Option<Encoding>,
    /// Read, but not yet decoded.
    raw: Vec<u8>,
    ready: io::Cursor<Vec<u8>>,
}

/// The encoding and the length of its mark, once the first bytes tell. UTF-16 must start with ASCII, marked or not,
/// so that a few stray bytes cannot make the rest of a session unreadable.
fn sniff(start: &[u8], at_end: bool) -> Option<(Encoding, usize)> {
    const MARK: u16 = 0xfeff;
    if start.starts_with("\u{feff}".as_bytes()) {
        return Some((Encoding::Utf8, 3));
    }
    let Some(head) = start.get(..4).or((at_end && start.len() == 2).then_some(start)) else {
        return at_end.then_some((Encoding::Utf8, 0));
    };
    let is_ascii = |unit| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    for unit in [u16::from_le_bytes, u16::from_be_bytes] {
        let mut units = head.as_chunks().0.iter().copied().map(unit).peekable();
        let mark = if units.next_if_eq(&MARK).is_some() { 2 } else { 0 };
        if units.all(is_ascii) {
            return Some((Encoding::Utf16(unit), mark));
        }
    }
    Some((Encoding::Utf8, 0))
}

impl<R: Read, F: Fn() -> bool> Decoder<R, F> {
    fn new(source: R, more_is_coming: F, raw: Vec<u8>) -> Self {
        Self { source, more_is_coming, encoding: None, raw, ready: io::Cursor::default() }
    }

    fn decode(&mut self, at_end: bool) -> Vec<u8> {
        if self.encoding.is_none() {
            let is_whole_line = || self.raw.ends_with(b"\n") && !(self.more_is_coming)();
            let found = sniff(&self.raw, at_end).or_else(|| is_whole_line().then_some((Encoding::Utf8, 0)));
            let Some((encoding, mark)) = found else { return vec![] };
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

impl<R: Read, F: Fn() -> bool> Read for Decoder<R, F> {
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
