//! One running copy of a host.

use super::sources::Sources;
use crate::hosted::{Call, CallError, HostDescription, POLL_INTERVAL, Response};
use crate::input::{excerpt, printable_lines};
use crate::process::{Fault, Process};
use crate::protocol::limits::MESSAGE_BYTES;
use crate::transport::logging;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStderr, Stdio};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// How much of the end of its stderr goes into an error.
const STDERR_TAIL_BYTES: usize = 2000;
/// A longer line of its stderr is passed on in pieces.
const STDERR_LINE_BYTES: u64 = 64 << 10;
/// How long the end of its stderr may take to arrive, once the process has ended.
const STDERR_TIMEOUT: Duration = Duration::from_millis(200);

pub(super) struct HostProcess {
    process: Process,
    sent: u64,
    answered: u64,
    /// When the last request was sent.
    asked: Instant,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnected at the end of stderr.
    stderr_ended: mpsc::Receiver<()>,
    /// Whether it is known to have the rules of the first copy.
    pub is_verified: bool,
}

impl HostProcess {
    pub fn start(line: &str) -> Result<Self, CallError> {
        let broken = |cause: &dyn std::fmt::Display| CallError::Broken(cause.to_string());
        let mut command = Process::command(line).map_err(|fault| broken(&fault))?;
        // Python would order a set of strings differently in each copy, and with it perhaps the moves.
        command.stderr(Stdio::piped()).env("PYTHONHASHSEED", std::env::var_os("PYTHONHASHSEED").unwrap_or("0".into()));
        let mut process = Process::spawn(&mut command).map_err(|fault| broken(&fault))?;
        let (pipe, tail, (ending, stderr_ended)) = (process.take_stderr(), Arc::<Mutex<_>>::default(), mpsc::channel());
        let stderr = tail.clone();
        let relay = move || {
            pipe.into_iter().for_each(|pipe| pass_on(pipe, &tail));
            drop(ending);
        };
        std::thread::Builder::new().name("host".into()).spawn(relay).map_err(|error| broken(&error))?;
        Ok(Self { process, sent: 0, answered: 0, asked: Instant::now(), stderr, stderr_ended, is_verified: false })
    }

    /// Whether it has yet to answer a request that its caller gave up.
    pub fn is_behind(&self) -> bool {
        self.answered < self.sent
    }

    /// Waits for that answer, and drops it. Further requests would only pile up behind it.
    pub fn catch_up(&mut self, call: &mut Call, timeout: Duration) -> Result<(), CallError> {
        if self.is_behind() { self.receive(call, timeout, |_, _| Ok(())) } else { Ok(()) }
    }

    pub fn call(&mut self, call: &mut Call, timeout: Duration) -> Result<(), CallError> {
        debug_assert!(!self.is_behind());
        (self.sent, self.asked) = (self.sent + 1, Instant::now());
        self.process.send(call.request(self.sent));
        self.receive(call, timeout, |call, response| call.take(response))
    }

    /// Asks what its game is, and looks at what its rules are made of.
    pub fn identify(
        &mut self,
        line: &str,
        timeout: Duration,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(HostDescription, Sources), CallError> {
        let description = HostDescription::ask(|mut call| self.call(&mut call, timeout), keep_going)?;
        let sources = Sources::find(line, &self.process.members(), description.fingerprint.is_none());
        Ok((description, sources))
    }

    fn receive(
        &mut self,
        call: &mut Call,
        timeout: Duration,
        take: impl FnOnce(&mut Call, &Response) -> Result<(), CallError>,
    ) -> Result<(), CallError> {
        let (method, broken) = (call.method, |cause: String| Err(CallError::Broken(cause)));
        loop {
            match self.process.poll(POLL_INTERVAL) {
                Err(Fault::Crashed) => return broken(format!("the host exited without answering {method}")),
                Ok(Some(line)) if !line.trim().is_empty() => match Response::read(&line) {
                    Some((number, response)) if number == self.sent => {
                        self.answered = number;
                        return take(call, &response);
                    }
                    _ if line.len() >= MESSAGE_BYTES => return broken(format!("its answer to {method} is over 8 MiB")),
                    _ => {
                        let line = excerpt(line.trim_end(), 200);
                        return broken(format!("the host wrote {line:?} on stdout, which is no answer to {method}"));
                    }
                },
                _ if !(call.keep_going)() => return Err(CallError::Halted),
                _ if self.asked.elapsed() > timeout => return Err(call.unanswered(timeout)),
                _ => {}
            }
        }
    }

    /// Ends the process after a fault, and adds the end of its stderr to the cause.
    pub fn fail(self, error: CallError) -> CallError {
        match error {
            CallError::Broken(cause) => CallError::Broken(cause + &self.end()),
            error => error,
        }
    }

    /// Ends the process, and gives the end of its stderr as words to follow a cause.
    fn end(self) -> String {
        drop(self.process);
        let _ = self.stderr_ended.recv_timeout(STDERR_TIMEOUT);
        match String::from_utf8_lossy(self.stderr.lock().make_contiguous()).trim() {
            "" => String::new(),
            tail => format!(". Its stderr ends with:\n{tail}"),
        }
    }
}

/// Copies a host's stderr to ours without control characters, so that its author sees what it prints. Keeps the end.
fn pass_on(stderr: ChildStderr, tail: &Mutex<VecDeque<u8>>) {
    let (mut ours, mut theirs, mut line) = (logging::stderr().ok(), BufReader::new(stderr), vec![]);
    while let Ok(1..) = theirs.by_ref().take(STDERR_LINE_BYTES).read_until(b'\n', &mut line) {
        let _ = ours.as_mut().map(|ours| ours.write_all(printable_lines(&String::from_utf8_lossy(&line)).as_bytes()));
        let mut tail = tail.lock();
        tail.extend(line.drain(..));
        let excess = tail.len().saturating_sub(STDERR_TAIL_BYTES);
        tail.drain(..excess);
    }
}
