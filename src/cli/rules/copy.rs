//! One running copy of a host.

use crate::cli::peer::{Fault, Process};
use crate::hosted::{Call, CallError, POLL_INTERVAL, Response};
use crate::input::excerpt;
use crate::protocol::limits::MESSAGE_BYTES;
use crate::transport::logging;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::io::{Read, Write};
use std::process::{ChildStderr, Stdio};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// How much of the end of its stderr goes into an error.
const STDERR_TAIL_BYTES: usize = 2000;
/// How long the last of that may take to arrive, once the process has ended.
const STDERR_TIMEOUT: Duration = Duration::from_millis(200);

pub(super) struct Copy {
    process: Process,
    sent: u64,
    answered: u64,
    /// Since when it has owed an answer and said nothing.
    silent_since: Instant,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnected at the end of stderr.
    stderr_ended: mpsc::Receiver<()>,
    /// Dropping it lets the parent thread end.
    _parent: mpsc::Sender<()>,
}

impl Copy {
    pub fn start(line: &str) -> Result<Self, CallError> {
        let broken = |cause: &dyn std::fmt::Display| CallError::Broken(cause.to_string());
        let mut command = Process::command(line).map_err(|fault| broken(&fault))?;
        command.stderr(Stdio::piped());
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
        unsafe {
            use rustix::process::{Signal, set_parent_process_death_signal};
            let die_with_parent = || Ok(set_parent_process_death_signal(Some(Signal::KILL))?);
            std::os::unix::process::CommandExt::pre_exec(&mut command, die_with_parent);
        }
        // That signal comes when the thread that started the process ends, so a thread is kept for the purpose.
        let (tail, (started, process)) = (Arc::<Mutex<_>>::default(), mpsc::channel());
        let (stderr, (ending, stderr_ended), (parent, dropped)) =
            (tail.clone(), mpsc::channel::<()>(), mpsc::channel());
        let be_parent = move || {
            let mut process = Process::spawn(&mut command);
            let stderr = process.as_mut().ok().and_then(Process::take_stderr);
            let _ = started.send(process);
            stderr.into_iter().for_each(|stderr| pass_on(stderr, &tail));
            drop(ending);
            let _ = dropped.recv();
        };
        std::thread::Builder::new().name("host".into()).spawn(be_parent).map_err(|error| broken(&error))?;
        let process = process.recv().map_err(|error| broken(&error))?.map_err(|fault| broken(&fault))?;
        Ok(Self { process, sent: 0, answered: 0, silent_since: Instant::now(), stderr, stderr_ended, _parent: parent })
    }

    /// Whether it has yet to be heard on a request.
    pub fn is_behind(&self) -> bool {
        self.answered < self.sent
    }

    pub fn is_on_an_earlier_request(&self) -> bool {
        self.answered + 1 < self.sent
    }

    pub fn call(&mut self, call: &mut Call, timeout: Duration) -> Result<(), CallError> {
        if !self.is_behind() {
            self.silent_since = Instant::now();
        }
        self.sent += 1;
        self.process.send(call.request(self.sent));
        let (method, broken) = (call.method, |cause: String| Err(CallError::Broken(cause)));
        loop {
            match self.process.poll(POLL_INTERVAL) {
                Err(Fault::Crashed) => return broken(format!("the host exited without answering {method}")),
                Ok(Some(line)) if !line.trim().is_empty() => match Response::read(&line) {
                    Some((number, response)) if (self.answered + 1..=self.sent).contains(&number) => {
                        (self.answered, self.silent_since) = (number, Instant::now());
                        if number == self.sent {
                            return call.take(&response);
                        }
                    }
                    _ if line.len() >= MESSAGE_BYTES => return broken(format!("its answer to {method} is over 8 MiB")),
                    _ => {
                        let line = excerpt(line.trim_end(), 200);
                        return broken(format!("the host wrote {line:?} on stdout, which is no answer to {method}"));
                    }
                },
                _ if !(call.keep_going)() => return Err(CallError::Halted),
                _ if self.silent_since.elapsed() > timeout => return Err(call.unanswered(timeout)),
                _ => {}
            }
        }
    }

    /// Ends the process, and gives the end of its stderr as words to follow a cause.
    pub fn end(self) -> String {
        drop(self.process);
        let _ = self.stderr_ended.recv_timeout(STDERR_TIMEOUT);
        match String::from_utf8_lossy(self.stderr.lock().make_contiguous()).trim() {
            "" => String::new(),
            tail => format!(". Its stderr ends with:\n{tail}"),
        }
    }
}

/// Copies a host's stderr to ours, so that its author sees what it prints, and keeps the end.
fn pass_on(mut stderr: ChildStderr, tail: &Mutex<VecDeque<u8>>) {
    let (mut ours, mut buffer) = (logging::stderr().ok(), [0; 4096]);
    while let Ok(count @ 1..) = stderr.read(&mut buffer) {
        let _ = ours.as_mut().map(|ours| ours.write_all(&buffer[..count]));
        let mut tail = tail.lock();
        tail.extend(&buffer[..count]);
        let excess = tail.len().saturating_sub(STDERR_TAIL_BYTES);
        tail.drain(..excess);
    }
}
