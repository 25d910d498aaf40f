//! WebSocket messages on a blocking stream.
//!
//! tungstenite parses and writes the frame headers, but we join the frames. Its `WebSocket` fails the connection on a
//! message that is too long or is not UTF-8, where the protocol promises an error and a session that goes on.

use crate::protocol::limits;
use crate::transport::framing::Frame;
use std::io::{self, Cursor, Read};
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};

/// RFC 6455, section 5.5.
const MAX_CONTROL_BYTES: u64 = 125;

pub(super) enum Event {
    /// A text or a binary message.
    Message(Frame),
    Ping(Vec<u8>),
    Close,
}

pub(super) struct Reader<R> {
    input: R,
    message: Fragments,
    /// The bytes still to come of a frame that was refused.
    to_skip: u64,
}

/// What has come of a fragmented message.
enum Fragments {
    None,
    Part(Vec<u8>),
    TooLong,
}

pub(super) fn encode(opcode: OpCode, payload: &[u8]) -> Vec<u8> {
    let (header, length) = (FrameHeader { opcode, ..FrameHeader::default() }, payload.len() as u64);
    let mut bytes = Vec::with_capacity(header.len(length) + payload.len());
    header.format(length, &mut bytes).expect("a Vec takes every write");
    bytes.extend_from_slice(payload);
    bytes
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Self {
        Self { input, message: Fragments::None, to_skip: 0 }
    }

    /// An error of kind `InvalidData` is a breach of the WebSocket protocol.
    pub fn next(&mut self) -> io::Result<Event> {
        loop {
            io::copy(&mut self.input.by_ref().take(std::mem::take(&mut self.to_skip)), &mut io::sink())?;
            let (header, length) = self.header()?;
            let Some(mask) = header.mask else { return Err(breach("a client's frame is not masked")) };
            if header.rsv1 || header.rsv2 || header.rsv3 {
                return Err(breach("a reserved bit is set"));
            }
            match header.opcode {
                OpCode::Control(_) if !header.is_final || length > MAX_CONTROL_BYTES => {
                    return Err(breach("a control frame is fragmented or too long"));
                }
                OpCode::Control(Control::Ping) => return self.payload(length, mask).map(Event::Ping),
                OpCode::Control(Control::Close) => return self.payload(length, mask).map(|_| Event::Close),
                OpCode::Control(_) => self.to_skip = length,
                OpCode::Data(kind) => {
                    if let Some(frame) = self.data(kind, header.is_final, length, mask)? {
                        return Ok(Event::Message(frame));
                    }
                }
            }
        }
    }

    /// A message that is too long is refused as soon as a header shows it, and the rest of it is skipped.
    fn data(&mut self, kind: Data, is_final: bool, length: u64, mask: [u8; 4]) -> io::Result<Option<Frame>> {
        let so_far = match (std::mem::replace(&mut self.message, Fragments::None), kind) {
            (Fragments::None, Data::Text | Data::Binary) => Some(vec![]),
            (Fragments::Part(bytes), Data::Continue) => Some(bytes),
            (Fragments::TooLong, Data::Continue) => None,
            _ => return Err(breach("a fragment is out of place")),
        };
        match so_far {
            Some(mut bytes) if length <= (limits::MESSAGE_BYTES - bytes.len()) as u64 => {
                bytes.extend(self.payload(length, mask)?);
                if is_final {
                    return Ok(Some(Frame::Message { bytes, line: 1 }));
                }
                self.message = Fragments::Part(bytes);
                Ok(None)
            }
            dropped => {
                self.to_skip = length;
                self.message = if is_final { Fragments::None } else { Fragments::TooLong };
                Ok(dropped.map(|_| Frame::Refused(limits::message_too_long())))
            }
        }
    }

    /// The header, and the length of its payload. Every header has an even length, so it is read in pairs of bytes.
    fn header(&mut self) -> io::Result<(FrameHeader, u64)> {
        let (mut bytes, mut length) = ([0; 14], 0);
        loop {
            self.input.read_exact(&mut bytes[length..length + 2])?;
            length += 2;
            if let Some(header) = FrameHeader::parse(&mut Cursor::new(&bytes[..length])).map_err(breach)? {
                return Ok(header);
            }
        }
    }

    fn payload(&mut self, length: u64, mask: [u8; 4]) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        self.input.read_exact(&mut bytes)?;
        bytes.iter_mut().enumerate().for_each(|(index, byte)| *byte ^= mask[index % 4]);
        Ok(bytes)
    }
}

fn breach(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}
