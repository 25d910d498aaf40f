//! Streams and processes on Linux, macOS and their like.

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{self, Pid};
use std::fs::File;
use std::io;
pub use std::os::fd::AsFd as Stream;
use std::time::Duration;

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
    pid.is_some_and(exists)
}

fn exists(pid: Pid) -> bool {
    process::test_kill_process(pid) != Err(Errno::SRCH)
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
    while exists(pid) {
        std::thread::sleep(PROCESS_POLL_INTERVAL);
    }
    true
}
