//! WebSocket messages on a blocking stream. soketto codes the headers; its own receiver would lose its place in the
//! stream after a fragmented message that is too long.

use crate::protocol::limits;
use crate::transport::framing::Frame;
use soketto::Parsing;
use soketto::base::{Codec, Header, OpCode};
use std::io::{self, Read};

pub(super) enum Event {
    /// A text or a binary message.
    Message(Frame),
    Ping(Vec<u8>),
    Close,
}

pub(super) struct Reader<R> {
    input: R,
    codec: Codec,
    message: Progress,
    /// The bytes still to come of a frame that was refused.
    unwanted: u64,
}

enum Progress {
    None,
    Part(Vec<u8>),
    TooLong,
}

pub(super) fn encode(opcode: OpCode, payload: &[u8]) -> Vec<u8> {
    [Codec::new().encode_header(Header::new(opcode).set_payload_len(payload.len())), payload].concat()
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Self {
        let mut codec = Codec::new();
        codec.set_max_data_size(usize::MAX);
        Self { input, codec, message: Progress::None, unwanted: 0 }
    }

    /// An error of kind `InvalidData` is a breach of the WebSocket protocol.
    pub fn next(&mut self) -> io::Result<Event> {
        loop {
            io::copy(&mut self.input.by_ref().take(std::mem::take(&mut self.unwanted)), &mut io::sink())?;
            let header = self.header()?;
            match header.opcode() {
                OpCode::Ping => return self.payload(&header).map(Event::Ping),
                OpCode::Pong => _ = self.payload(&header)?,
                OpCode::Close => return self.payload(&header).map(|_| Event::Close),
                _ => {
                    if let Some(frame) = self.data(&header)? {
                        return Ok(Event::Message(frame));
                    }
                }
            }
        }
    }

    /// A message that is too long is refused as soon as a header shows it, and the rest of it is passed over.
    fn data(&mut self, header: &Header) -> io::Result<Option<Frame>> {
        let so_far = match (std::mem::replace(&mut self.message, Progress::None), header.opcode()) {
            (Progress::None, OpCode::Text | OpCode::Binary) => Some(vec![]),
            (Progress::Part(bytes), OpCode::Continue) => Some(bytes),
            (Progress::TooLong, OpCode::Continue) => None,
            _ => return Err(io::Error::new(io::ErrorKind::InvalidData, "a fragment is out of place")),
        };
        match so_far {
            Some(mut bytes) if header.payload_len() <= limits::MESSAGE_BYTES - bytes.len() => {
                bytes.extend(self.payload(header)?);
                if header.is_fin() {
                    return Ok(Some(Frame::Message { bytes, line: 1 }));
                }
                self.message = Progress::Part(bytes);
                Ok(None)
            }
            dropped => {
                self.unwanted = header.payload_len() as u64;
                self.message = if header.is_fin() { Progress::None } else { Progress::TooLong };
                Ok(dropped.map(|_| Frame::Refused(limits::message_too_long())))
            }
        }
    }

    fn header(&mut self) -> io::Result<Header> {
        let (mut bytes, mut length) = ([0; 14], 0);
        loop {
            match self.codec.decode_header(&bytes[..length]) {
                Ok(Parsing::Done { value, .. }) => return Ok(value),
                Ok(Parsing::NeedMore(more)) => {
                    self.input.read_exact(&mut bytes[length..length + more])?;
                    length += more;
                }
                Err(error) => return Err(io::Error::new(io::ErrorKind::InvalidData, error)),
            }
        }
    }

    fn payload(&mut self, header: &Header) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; header.payload_len()];
        self.input.read_exact(&mut bytes)?;
        Codec::apply_mask(header, &mut bytes);
        Ok(bytes)
    }
}
