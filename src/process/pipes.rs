//! A child's stdin and stdout, as lines. Neither sending nor receiving ever blocks past a timeout.

pub(super) use system::Pipes;

/// Longer lines arrive in pieces.
const MAX_LINE_BYTES: usize = 8 << 20;

/// The caller's thread does the work. Waking a relay thread each way would double the cost of a round trip.
#[cfg(unix)]
mod system {
    use super::MAX_LINE_BYTES;
    use crate::process::Fault;
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use std::collections::VecDeque;
    use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
    use std::process::{ChildStdin, ChildStdout};
    use std::time::{Duration, Instant};

    pub(in crate::process) struct Pipes {
        input: Option<ChildStdin>,
        unsent: VecDeque<u8>,
        output: BufReader<ChildStdout>,
        /// As much as has come of the next line.
        line: Vec<u8>,
    }

    impl Pipes {
        pub fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
            rustix::io::ioctl_fionbio(&input, true)?;
            rustix::io::ioctl_fionbio(&output, true)?;
            let output = BufReader::with_capacity(64 << 10, output);
            Ok(Self { input: Some(input), unsent: VecDeque::new(), output, line: vec![] })
        }

        /// What the pipe cannot take yet goes out during later calls to [`Pipes::receive`].
        pub fn send(&mut self, line: String) {
            self.unsent.extend(line.as_bytes());
            self.unsent.push_back(b'\n');
            self.flush();
        }

        pub fn close_input(&mut self) {
            self.input = None;
        }

        fn flush(&mut self) {
            while let Some(input) = self.input.as_mut().filter(|_| !self.unsent.is_empty()) {
                match input.write(self.unsent.make_contiguous()) {
                    Ok(count) => drop(self.unsent.drain(..count)),
                    Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => return,
                    Err(_) => self.input = None,
                }
            }
            self.unsent.clear();
        }

        /// The next line, if it comes within `timeout`.
        pub fn receive(&mut self, timeout: Duration) -> Result<Option<String>, Fault> {
            let started = Instant::now();
            loop {
                if self.output.buffer().is_empty() {
                    self.wait(timeout.saturating_sub(started.elapsed()));
                    self.flush();
                }
                let room = (MAX_LINE_BYTES - self.line.len()) as u64;
                match self.output.by_ref().take(room).read_until(b'\n', &mut self.line) {
                    Ok(_) if !self.line.is_empty() => {
                        return Ok(Some(String::from_utf8_lossy(&std::mem::take(&mut self.line)).into_owned()));
                    }
                    Err(error) if error.kind() == ErrorKind::WouldBlock && started.elapsed() < timeout => {}
                    Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(None),
                    _ => return Err(Fault::Crashed),
                }
            }
        }

        /// Waits until there is something to read, or room for what is unsent.
        fn wait(&self, timeout: Duration) {
            let input = self.input.as_ref().filter(|_| !self.unsent.is_empty());
            let mut pipes = vec![PollFd::new(self.output.get_ref(), PollFlags::IN)];
            pipes.extend(input.map(|input| PollFd::new(input, PollFlags::OUT)));
            let _ = poll(&mut pipes, Timespec::try_from(timeout).ok().as_ref());
        }
    }
}

/// Pipes cannot be polled here, so each has a thread.
#[cfg(not(unix))]
mod system {
    use super::MAX_LINE_BYTES;
    use crate::process::Fault;
    use std::io::{self, BufRead, BufReader, Read, Write};
    use std::process::{ChildStdin, ChildStdout};
    use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
    use std::thread;
    use std::time::Duration;

    pub(in crate::process) struct Pipes {
        input: Option<Sender<String>>,
        output: Receiver<String>,
    }

    impl Pipes {
        pub fn new(mut stdin: ChildStdin, stdout: ChildStdout) -> io::Result<Self> {
            let ((input, to_write), (read, output)) = (mpsc::channel::<String>(), mpsc::sync_channel(2));
            let write = move || to_write.into_iter().try_for_each(|line| stdin.write_all(line.as_bytes()));
            thread::Builder::new().name("peer-input".into()).spawn(write)?;
            thread::Builder::new().name("peer-output".into()).spawn(move || {
                let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
                while matches!(stdout.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line), Ok(1..))
                    && read.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
                {
                    line.clear();
                }
            })?;
            Ok(Self { input: Some(input), output })
        }

        pub fn send(&mut self, line: String) {
            let _ = self.input.as_ref().map(|input| input.send(line + "\n"));
        }

        pub fn close_input(&mut self) {
            self.input = None;
        }

        /// The next line, if it comes within `timeout`.
        pub fn receive(&mut self, timeout: Duration) -> Result<Option<String>, Fault> {
            match self.output.recv_timeout(timeout) {
                Ok(line) => Ok(Some(line)),
                Err(RecvTimeoutError::Disconnected) => Err(Fault::Crashed),
                Err(RecvTimeoutError::Timeout) => Ok(None),
            }
        }
    }
}
