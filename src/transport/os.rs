//! What the standard library cannot ask of streams and processes.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;
use system::Stream;
pub(super) use system::{allow_many_sockets, has_input, standard_streams, wait_for_exit, wait_for_hangup};

/// A file, pipe or socket to write to.
pub(super) trait Outlet: Send + Sync + 'static {
    /// Whether a small write is sure not to block.
    fn has_room(&self) -> bool;

    /// Writes at least one byte, waiting if need be.
    fn write_some(&self, bytes: &[u8]) -> io::Result<usize>;
}

impl<T: Stream + Send + Sync + 'static> Outlet for T
where
    for<'a> &'a T: Write,
{
    fn has_room(&self) -> bool {
        system::has_room(self)
    }

    fn write_some(&self, bytes: &[u8]) -> io::Result<usize> {
        let mut stream = self;
        match patiently(|| stream.write(bytes), || system::wait_for_room(self))? {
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
        patiently(|| file.read(buffer), || _ = has_input(self.0, Duration::MAX))
    }
}

fn patiently(mut attempt: impl FnMut() -> io::Result<usize>, wait: impl Fn()) -> io::Result<usize> {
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
    pub use std::os::fd::AsFd as Stream;
    use std::os::fd::{AsRawFd, RawFd};

    /// The events that came within the time, of those asked for and those always reported.
    fn poll(fd: RawFd, events: libc::c_short, time: Duration) -> libc::c_short {
        let mut entry = libc::pollfd { fd, events, revents: 0 };
        // SAFETY: the pointer is to one valid entry, as the count says.
        while unsafe { libc::poll(&mut entry, 1, time.as_millis().try_into().unwrap_or(-1)) } < 0
            && io::Error::last_os_error().kind() == ErrorKind::Interrupted
        {}
        entry.revents
    }

    /// Stdin and stdout, without the standard library's buffers.
    pub fn standard_streams() -> io::Result<(File, File)> {
        Ok((io::stdin().as_fd().try_clone_to_owned()?.into(), io::stdout().as_fd().try_clone_to_owned()?.into()))
    }

    pub fn has_room(stream: &impl Stream) -> bool {
        poll(stream.as_fd().as_raw_fd(), libc::POLLOUT, Duration::ZERO) & libc::POLLOUT != 0
    }

    pub fn wait_for_room(stream: &impl Stream) {
        poll(stream.as_fd().as_raw_fd(), libc::POLLOUT, Duration::MAX);
    }

    /// False only if a read would still block after that time.
    pub fn has_input(stream: &impl Stream, time: Duration) -> bool {
        poll(stream.as_fd().as_raw_fd(), libc::POLLIN, time) != 0
    }

    /// Raises the limit on open files, which is often 256 or 1,024, as far as the system lets a process.
    pub fn allow_many_sockets() {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: both calls get a pointer to a valid `rlimit`.
        unsafe {
            if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 {
                limit.rlim_cur = limit.rlim_cur.max(limit.rlim_max.min(1 << 16));
                libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
            }
        }
    }

    /// Returns true once the other end is closed, or false if that cannot be watched.
    pub fn wait_for_hangup(stream: &impl Stream) -> bool {
        poll(stream.as_fd().as_raw_fd(), 0, Duration::MAX) & (libc::POLLERR | libc::POLLHUP) != 0
    }

    /// Returns true once the process has ended, or false if it cannot be watched.
    pub fn wait_for_exit(process: u32) -> bool {
        let Ok(process) = libc::pid_t::try_from(process) else { return false };
        // This way also sees the end of a process that its parent has not waited for yet.
        #[cfg(target_os = "linux")]
        {
            // SAFETY: the call takes two integers and touches no memory of ours.
            let fd = unsafe { libc::syscall(libc::SYS_pidfd_open, process, 0) };
            if fd >= 0 && poll(fd as RawFd, libc::POLLIN, Duration::MAX) & libc::POLLIN != 0 {
                return true;
            }
        }
        // SAFETY: signal 0 only asks whether the process exists.
        while unsafe { libc::kill(process, 0) } == 0 || io::Error::last_os_error().raw_os_error() != Some(libc::ESRCH) {
            std::thread::sleep(Duration::from_millis(200));
        }
        true
    }
}

/// Windows cannot poll a pipe, so all output goes through the writer thread, which finds a closed one when it writes.
#[cfg(windows)]
mod system {
    use super::*;
    use std::os::windows::io::{AsHandle, RawHandle};

    pub trait Stream {}

    impl<T> Stream for T {}

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn OpenProcess(access: u32, inherit: i32, process: u32) -> RawHandle;
        fn WaitForSingleObject(handle: RawHandle, milliseconds: u32) -> u32;
    }

    pub fn standard_streams() -> io::Result<(File, File)> {
        let (stdin, stdout) = (io::stdin(), io::stdout());
        Ok((stdin.as_handle().try_clone_to_owned()?.into(), stdout.as_handle().try_clone_to_owned()?.into()))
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

    pub fn allow_many_sockets() {}

    pub fn wait_for_hangup(_: &impl Stream) -> bool {
        false
    }

    pub fn wait_for_exit(process: u32) -> bool {
        const SYNCHRONIZE: u32 = 0x0010_0000;
        const NO_SUCH_PROCESS: i32 = 87;
        // SAFETY: the call takes three integers and touches no memory of ours.
        let handle = unsafe { OpenProcess(SYNCHRONIZE, 0, process) };
        if handle.is_null() {
            return io::Error::last_os_error().raw_os_error() == Some(NO_SUCH_PROCESS);
        }
        // SAFETY: the handle is open, and is never closed.
        unsafe { WaitForSingleObject(handle, u32::MAX) == 0 }
    }
}
