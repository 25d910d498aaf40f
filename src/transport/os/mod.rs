//! What the standard library cannot ask of streams and processes.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;
use system::Stream;
#[cfg(feature = "network")]
pub(super) use system::{allow_many_sockets, peer_has_closed};
pub(super) use system::{has_input, is_visible, standard_error, standard_streams, wait_for_exit, wait_for_hangup};

/// A file, pipe or socket to write to.
pub(super) trait Writable: Send + Sync + 'static {
    /// Whether a small write is sure not to block.
    fn has_room(&self) -> bool;

    /// Writes at least one byte, waiting if need be.
    fn write_some(&self, bytes: &[u8]) -> io::Result<usize>;
}

impl<T: Stream + Send + Sync + 'static> Writable for T
where
    for<'a> &'a T: Write,
{
    fn has_room(&self) -> bool {
        system::has_room(self)
    }

    fn write_some(&self, bytes: &[u8]) -> io::Result<usize> {
        let mut stream = self;
        match retry_when_ready(|| stream.write(bytes), || system::wait_for_room(self))? {
            0 => Err(ErrorKind::WriteZero.into()),
            written => Ok(written),
        }
    }
}

/// Reads a stream as a blocking one, even if the parent process left it non-blocking.
pub(super) struct Blocking<'a>(pub &'a File);

impl Read for Blocking<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.0;
        retry_when_ready(|| file.read(buffer), || _ = has_input(self.0, Duration::MAX))
    }
}

fn retry_when_ready(mut attempt: impl FnMut() -> io::Result<usize>, wait: impl Fn()) -> io::Result<usize> {
    loop {
        match attempt() {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => wait(),
            result => return result,
        }
    }
}
