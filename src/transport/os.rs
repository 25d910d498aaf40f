//! What the standard library cannot ask of streams and processes.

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

#[cfg(unix)]
mod system {
    use super::*;
    use rustix::event::{PollFd, PollFlags, Timespec};
    use rustix::io::{Errno, retry_on_intr};
    use rustix::process::{self, Pid};
    pub use std::os::fd::AsFd as Stream;

    /// How often to look whether a process still exists, where the system cannot report its end.
    const PROCESS_POLL_INTERVAL: Duration = Duration::from_millis(200);

    /// The events that came within the time, of those asked for and those always reported.
    /// `Duration::MAX` waits for ever.
    fn poll(stream: &impl Stream, events: PollFlags, timeout: Duration) -> PollFlags {
        let (mut entry, timeout) = ([PollFd::new(stream, events)], Timespec::try_from(timeout).ok());
        let _ = retry_on_intr(|| rustix::event::poll(&mut entry, timeout.as_ref()));
        entry[0].revents()
    }

    /// Stdin and stdout, without the standard library's buffers.
    pub fn standard_streams() -> io::Result<(File, File)> {
        Ok((io::stdin().as_fd().try_clone_to_owned()?.into(), io::stdout().as_fd().try_clone_to_owned()?.into()))
    }

    pub fn standard_error() -> io::Result<File> {
        Ok(io::stderr().as_fd().try_clone_to_owned()?.into())
    }

    pub fn has_room(stream: &impl Stream) -> bool {
        poll(stream, PollFlags::OUT, Duration::ZERO).contains(PollFlags::OUT)
    }

    pub fn wait_for_room(stream: &impl Stream) {
        poll(stream, PollFlags::OUT, Duration::MAX);
    }

    /// False only if a read would still block after that time.
    pub fn has_input(stream: &impl Stream, time: Duration) -> bool {
        !poll(stream, PollFlags::IN, time).is_empty()
    }

    /// Raises the limit on open files, which is often 256 or 1,024, as far as the system lets a process.
    #[cfg(feature = "network")]
    pub fn allow_many_sockets() {
        let mut limit = process::getrlimit(process::Resource::Nofile);
        limit.current = limit.current.map(|current| current.max(limit.maximum.unwrap_or(u64::MAX).min(1 << 16)));
        let _ = process::setrlimit(process::Resource::Nofile, limit);
    }

    /// Returns true once the other end is closed, or false if that cannot be watched.
    pub fn wait_for_hangup(stream: &impl Stream) -> bool {
        // POSIX reports a hang-up unasked, but macOS watches nothing for an empty set of events.
        poll(stream, PollFlags::HUP, Duration::MAX);
        // macOS also reports one for a socket whose peer sends no more but still reads, unless asked about writing.
        poll(stream, PollFlags::OUT, Duration::ZERO).intersects(PollFlags::ERR | PollFlags::HUP)
    }

    /// Whether the peer will send no more, even if some of what it sent is still unread.
    #[cfg(feature = "network")]
    pub fn peer_has_closed(socket: &std::net::TcpStream) -> bool {
        #[cfg(target_os = "linux")]
        const CLOSED: PollFlags = PollFlags::RDHUP;
        #[cfg(not(target_os = "linux"))]
        const CLOSED: PollFlags = PollFlags::HUP;
        poll(socket, CLOSED, Duration::ZERO).intersects(CLOSED | PollFlags::ERR | PollFlags::HUP)
    }

    /// Whether the process exists in this one's namespace.
    pub fn is_visible(process: u32) -> bool {
        let pid = process.try_into().ok().and_then(Pid::from_raw);
        pid.is_some_and(|pid| process::test_kill_process(pid) != Err(Errno::SRCH))
    }

    /// Returns true once the process has ended, or false if it cannot be watched.
    pub fn wait_for_exit(process: u32) -> bool {
        let Some(pid) = process.try_into().ok().and_then(Pid::from_raw) else { return false };
        // A pidfd also reports the end of a process that its parent has not waited for yet.
        #[cfg(target_os = "linux")]
        if let Ok(pidfd) = process::pidfd_open(pid, process::PidfdFlags::empty())
            && poll(&pidfd, PollFlags::IN, Duration::MAX).contains(PollFlags::IN)
        {
            return true;
        }
        while is_visible(process) {
            std::thread::sleep(PROCESS_POLL_INTERVAL);
        }
        true
    }
}

/// Windows cannot poll a pipe, so all output goes through the writer thread, which finds a closed one when it writes.
#[cfg(windows)]
mod system {
    use super::*;
    use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};

    pub trait Stream {}

    impl<T> Stream for T {}

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn OpenProcess(access: u32, inherit: i32, process: u32) -> HandleOrNull;
        fn WaitForSingleObject(handle: RawHandle, milliseconds: u32) -> u32;
    }

    pub fn standard_streams() -> io::Result<(File, File)> {
        let (stdin, stdout) = (io::stdin(), io::stdout());
        Ok((stdin.as_handle().try_clone_to_owned()?.into(), stdout.as_handle().try_clone_to_owned()?.into()))
    }

    pub fn standard_error() -> io::Result<File> {
        Ok(io::stderr().as_handle().try_clone_to_owned()?.into())
    }

    pub fn has_room(_: &impl Stream) -> bool {
        false
    }

    pub fn wait_for_room(_: &impl Stream) {
        std::thread::sleep(Duration::from_millis(1));
    }

    pub fn has_input(_: &impl Stream, _: Duration) -> bool {
        true
    }

    #[cfg(feature = "network")]
    pub fn allow_many_sockets() {}

    pub fn wait_for_hangup(_: &impl Stream) -> bool {
        false
    }

    /// Only a connection that was reset shows.
    #[cfg(feature = "network")]
    pub fn peer_has_closed(socket: &std::net::TcpStream) -> bool {
        !matches!(socket.take_error(), Ok(None))
    }

    pub fn is_visible(process: u32) -> bool {
        const NO_SUCH_PROCESS: i32 = 87;
        !open_process(process).is_err_and(|error| error.raw_os_error() == Some(NO_SUCH_PROCESS))
    }

    pub fn wait_for_exit(process: u32) -> bool {
        let Ok(handle) = open_process(process) else { return !is_visible(process) };
        // SAFETY: the handle is open until this function returns.
        unsafe { WaitForSingleObject(handle.as_raw_handle(), u32::MAX) == 0 }
    }

    fn open_process(process: u32) -> io::Result<OwnedHandle> {
        const SYNCHRONIZE: u32 = 0x0010_0000;
        // SAFETY: the call takes three integers and touches no memory of ours.
        unsafe { OpenProcess(SYNCHRONIZE, 0, process) }.try_into().map_err(|_| io::Error::last_os_error())
    }
}
