//! Text as editors and shells save it, turned into plain UTF-8.

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::io::{BufReader, Read};

pub(crate) type Decoded<R> = BufReader<DecodeReaderBytes<R, Vec<u8>>>;

/// A byte-order mark decides the encoding, which is otherwise UTF-8. Invalid UTF-8 is passed on, so that whoever reads
/// it can name its line and go on with the next.
pub(crate) fn decoded<R: Read>(source: R) -> Decoded<R> {
    BufReader::with_capacity(1 << 16, DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source))
}

/// As [`decoded`], for text that is all at hand.
pub(crate) fn as_utf8(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    decoded(bytes).read_to_end(&mut text).expect("a slice can be read");
    text
}
