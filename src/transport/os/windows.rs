//! Windows cannot wait for the state of a pipe, so it is looked at from time to time. Nor can it say whether a write
//! would block, so all output goes through the writer thread.

use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::ptr::null_mut;
use std::thread::sleep;
use std::time::{Duration, Instant};

const RETRY_INTERVAL: Duration = Duration::from_millis(1);
const HANGUP_POLL_INTERVAL: Duration = Duration::from_millis(200);

pub trait Stream {}

impl<T> Stream for T {}

/// `FILE_PIPE_LOCAL_INFORMATION`.
#[derive(Default)]
#[repr(C)]
struct PipeInformation {
    _kind_and_sizes: [u32; 8],
    state: u32,
    _end: u32,
}

#[link(name = "kernel32")]
unsafe extern "system" {
    fn OpenProcess(access: u32, inherit: i32, process: u32) -> HandleOrNull;
    fn WaitForSingleObject(handle: RawHandle, milliseconds: u32) -> u32;
    fn PeekNamedPipe(
        pipe: RawHandle,
        buffer: *mut c_void,
        size: u32,
        read: *mut u32,
        available: &mut u32,
        left_in_message: *mut u32,
    ) -> i32;
}

#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtQueryInformationFile(
        file: RawHandle,
        status: &mut [usize; 2],
        information: &mut PipeInformation,
        size: u32,
        class: u32,
    ) -> i32;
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
    sleep(RETRY_INTERVAL);
}

pub fn has_input(stream: &File, time: Duration) -> bool {
    let (started, mut available) = (Instant::now(), 0);
    // The call fails on a pipe that has ended, and on what is no pipe.
    // SAFETY: the handle is open, and the call accepts null for all that it could write but `available`.
    while unsafe { PeekNamedPipe(stream.as_raw_handle(), null_mut(), 0, null_mut(), &mut available, null_mut()) } != 0
        && available == 0
    {
        if started.elapsed() >= time {
            return false;
        }
        sleep(RETRY_INTERVAL);
    }
    true
}

#[cfg(feature = "network")]
pub fn allow_many_sockets() {}

pub fn wait_for_hangup(stream: &File) -> bool {
    const DISCONNECTED: u32 = 1;
    const CLOSING: u32 = 4;
    loop {
        match pipe_state(stream) {
            None => return false,
            Some(DISCONNECTED | CLOSING) => return true,
            Some(_) => sleep(HANGUP_POLL_INTERVAL),
        }
    }
}

/// None for what is no pipe, or was opened without the right to read its attributes.
fn pipe_state(stream: &File) -> Option<u32> {
    const CLASS: u32 = 24;
    let (mut status, mut pipe, size) = ([0; 2], PipeInformation::default(), size_of::<PipeInformation>() as u32);
    // SAFETY: the handle is open, and both buffers have the layouts that the call writes before it returns.
    let outcome = unsafe { NtQueryInformationFile(stream.as_raw_handle(), &mut status, &mut pipe, size, CLASS) };
    (outcome == 0).then_some(pipe.state)
}

#[cfg(feature = "network")]
pub fn peer_has_closed(socket: &std::net::TcpStream) -> bool {
    use std::os::windows::io::AsRawSocket;
    const ERROR: i16 = 0x1;
    const HANGUP: i16 = 0x2;
    const INPUT: i16 = 0x100;

    /// `WSAPOLLFD`.
    #[repr(C)]
    struct Entry {
        socket: usize,
        asked: i16,
        found: i16,
    }

    #[link(name = "ws2_32")]
    unsafe extern "system" {
        fn WSAPoll(entries: &mut Entry, count: u32, milliseconds: i32) -> i32;
    }

    let mut entry = Entry { socket: socket.as_raw_socket() as usize, asked: INPUT, found: 0 };
    // SAFETY: the call writes only to the one entry that it is given.
    unsafe { WSAPoll(&mut entry, 1, 0) };
    entry.found & (ERROR | HANGUP) != 0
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
