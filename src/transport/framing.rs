//! Cutting a byte stream into messages: one a line, or each behind a `Content-Length` header.
//!
//! No more than the longest allowed message is ever held. A fault gets one error, and reading goes on at the next
//! line or header.

use super::text::{Decoded, decoded};
use crate::input::Nesting;
use crate::protocol::error::PARSE_ERROR;
use crate::protocol::{RpcError, limits};
use std::io::{self, BufRead, Read};

const LENGTH_HEADER: &[u8] = b"content-length:";
/// Nobody writes JSON this deep over several lines, so it is not worth waiting for the rest.
const MAX_MULTILINE_DEPTH: usize = 32;

/// What was read.
#[derive(Debug)]
pub(crate) enum Frame {
    /// `line` is where the bytes start in the input, from 1.
    Message {
        bytes: Vec<u8>,
        line: usize,
    },
    Refused(RpcError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    Lines,
    Headers,
}

impl Framing {
    pub fn wrap(self, mut message: String) -> Vec<u8> {
        match self {
            Framing::Lines => {
                // `push` alone would double the capacity of a large answer.
                message.reserve_exact(1);
                message.push('\n');
            }
            Framing::Headers => message.insert_str(0, &format!("Content-Length: {}\r\n\r\n", message.len())),
        }
        message.into_bytes()
    }
}

enum Line {
    Text(Vec<u8>),
    TooLong,
}

pub(crate) struct Reader<R, F> {
    input: Decoded<R>,
    more_is_coming: F,
    framing: Option<Framing>,
    /// A line of lookahead.
    peeked: Option<Line>,
    lines_read: usize,
    after_carriage_return: bool,
    /// Whether the input up to the next line or header belongs to a message that was refused.
    needs_resync: bool,
}

impl<R: Read, F: Fn() -> bool> Reader<R, F> {
    /// `more_is_coming` is asked before waiting for the rest of a message, since the client may have cut it short and be
    /// waiting for the error.
    pub fn live(source: R, more_is_coming: F) -> Self {
        Self {
            input: decoded(source),
            more_is_coming,
            framing: None,
            peeked: None,
            lines_read: 0,
            after_carriage_return: false,
            needs_resync: false,
        }
    }

    /// The framing of the first message, or lines until there is one.
    pub fn framing(&self) -> Framing {
        self.framing.unwrap_or(Framing::Lines)
    }

    /// None at the end of the input.
    pub fn next(&mut self) -> io::Result<Option<Frame>> {
        if std::mem::take(&mut self.needs_resync) {
            self.resync()?;
        }
        let first = loop {
            match self.line()? {
                None => return Ok(None),
                Some(Line::TooLong) => return Ok(Some(self.refuse(limits::message_too_long()))),
                Some(Line::Text(text)) if text.trim_ascii().is_empty() => {}
                Some(Line::Text(text)) => break text,
            }
        };
        // A stray word, such as `uci`, does not choose the framing.
        self.framing = self.framing.or(match first.trim_ascii_start() {
            [b'{' | b'[', ..] => Some(Framing::Lines),
            text => starts_with(text, b"content-").then_some(Framing::Headers),
        });
        match self.framing() {
            Framing::Lines => self.message_from(first).map(Some),
            Framing::Headers => self.headers_from(first).map(Some),
        }
    }

    /// Reads on while the lines look like the rest of a pretty-printed message.
    fn message_from(&mut self, mut bytes: Vec<u8>) -> io::Result<Frame> {
        let (line, mut nesting) = (self.lines_read, Nesting::default());
        let is_multiline_batch = bytes.trim_ascii() == b"[";
        nesting.follow(&bytes);
        while (1..MAX_MULTILINE_DEPTH).contains(&nesting.depth) && !nesting.in_string && self.has_more() {
            let Some(next) = self.line()? else { break };
            match next {
                Line::Text(text) if continues(&bytes, &text, is_multiline_batch) => {
                    nesting.follow(&text);
                    nesting.end_line();
                    if bytes.len() <= limits::MESSAGE_BYTES {
                        bytes.push(b'\n');
                        bytes.extend(text);
                    }
                }
                other => {
                    self.peeked = Some(other);
                    break;
                }
            }
        }
        let fits = bytes.len() <= limits::MESSAGE_BYTES;
        Ok(if fits { Frame::Message { bytes, line } } else { Frame::Refused(limits::message_too_long()) })
    }

    fn headers_from(&mut self, mut header: Vec<u8>) -> io::Result<Frame> {
        let mut length = None;
        while !header.trim_ascii().is_empty() {
            let text = header.trim_ascii();
            if starts_with(text, LENGTH_HEADER) {
                let digits = text[LENGTH_HEADER.len()..].trim_ascii();
                if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
                    return Ok(self.refuse(unreadable("Content-Length must be a whole number of bytes")));
                }
                length = Some(String::from_utf8_lossy(digits).parse().unwrap_or(usize::MAX));
            } else if !text[0].is_ascii_alphabetic() || !text.contains(&b':') {
                return Ok(
                    self.refuse(unreadable("expected a Content-Length header, a blank line and then the message"))
                );
            }
            header = match self.line()? {
                Some(Line::Text(text)) => text,
                Some(Line::TooLong) => return Ok(self.refuse(limits::message_too_long())),
                None => return Ok(Frame::Refused(unreadable("the input ends within a message's headers"))),
            };
        }
        match length {
            None => Ok(self.refuse(unreadable("the headers have no Content-Length"))),
            Some(length) if length > limits::MESSAGE_BYTES => Ok(self.refuse(limits::message_too_long())),
            Some(length) => self.body(length),
        }
    }

    /// Stops at the end of the JSON, so that a length that is too great neither hangs nor eats the next message.
    fn body(&mut self, length: usize) -> io::Result<Frame> {
        let (mut bytes, mut nesting) = (vec![], Nesting::default());
        while bytes.len() < length && (!nesting.has_ended || self.has_more()) {
            let available = self.fill()?;
            let count = nesting.follow(&available[..available.len().min(length - bytes.len())]);
            if count == 0 {
                break;
            }
            bytes.extend_from_slice(&available[..count]);
            self.input.consume(count);
        }
        if bytes.len() < length {
            let cause = format!("Content-Length is {length}, but the message ends after {} bytes", bytes.len());
            return Ok(self.refuse(unreadable(cause)));
        }
        if nesting.depth > 0 {
            let cause = format!("the JSON is unfinished after Content-Length's {length} bytes; count bytes of UTF-8");
            return Ok(self.refuse(unreadable(cause)));
        }
        self.needs_resync = !nesting.has_ended;
        Ok(Frame::Message { bytes, line: 1 })
    }

    fn refuse(&mut self, error: RpcError) -> Frame {
        self.needs_resync = true;
        Frame::Refused(error)
    }

    /// Drops the input up to the next line end, or up to the next `Content-Length`.
    fn resync(&mut self) -> io::Result<()> {
        let (framing, mut matched) = (self.framing(), 0);
        loop {
            let available = self.fill()?;
            let found = available.iter().position(|&byte| {
                if framing == Framing::Lines {
                    return is_line_end(byte);
                }
                let byte = byte.to_ascii_lowercase();
                matched = if byte == LENGTH_HEADER[matched] { matched + 1 } else { usize::from(byte == b'c') };
                matched == LENGTH_HEADER.len()
            });
            let count = available.len();
            match (found, framing) {
                (None, _) if count == 0 => return Ok(()),
                (None, _) => self.input.consume(count),
                (Some(end), Framing::Lines) => {
                    self.input.consume(end);
                    return Ok(());
                }
                (Some(colon), Framing::Headers) => {
                    self.input.consume(colon + 1);
                    self.peeked = self.line_from(LENGTH_HEADER.into())?;
                    return Ok(());
                }
            }
        }
    }

    fn line(&mut self) -> io::Result<Option<Line>> {
        self.peeked.take().map_or_else(|| self.line_from(vec![]), |line| Ok(Some(line)))
    }

    /// Adds the rest of the line to `text`. Of one that is too long, the end is left unread.
    fn line_from(&mut self, mut text: Vec<u8>) -> io::Result<Option<Line>> {
        loop {
            let available = self.fill()?;
            let count = available.iter().position(|&byte| is_line_end(byte)).unwrap_or(available.len());
            if text.len() + count > limits::MESSAGE_BYTES {
                return Ok(Some(Line::TooLong));
            }
            text.extend_from_slice(&available[..count]);
            let end = available.get(count).copied();
            self.input.consume(count + usize::from(end.is_some()));
            if end.is_some() || count == 0 {
                self.after_carriage_return = end == Some(b'\r');
                self.lines_read += 1;
                return Ok((end.is_some() || !text.is_empty()).then_some(Line::Text(text)));
            }
        }
    }

    /// The bytes at hand, without the second half of a CRLF. Empty only at the end of the input.
    fn fill(&mut self) -> io::Result<&[u8]> {
        if std::mem::take(&mut self.after_carriage_return) && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        self.input.fill_buf()
    }

    fn has_more(&self) -> bool {
        let pending = if self.after_carriage_return { &b"\n"[..] } else { &[] };
        !(self.input.buffer().is_empty() || self.input.buffer() == pending) || (self.more_is_coming)()
    }
}

/// Whether `line` is more of the message `so_far`. A line that could start a message is not, so that a truncated message
/// does not swallow the next.
fn continues(so_far: &[u8], line: &[u8], is_multiline_batch: bool) -> bool {
    match line.first() {
        None | Some(b' ' | b'\t' | b'"' | b',' | b'}' | b']') => true,
        Some(b'{') => is_multiline_batch && (so_far.ends_with(b",") || !line.trim_ascii_end().ends_with(b"}")),
        _ => false,
    }
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn starts_with(text: &[u8], lower_case: &[u8]) -> bool {
    text.get(..lower_case.len()).is_some_and(|start| start.eq_ignore_ascii_case(lower_case))
}

fn unreadable(cause: impl Into<String>) -> RpcError {
    RpcError::new(PARSE_ERROR, cause)
}
