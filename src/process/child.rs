//! A child process that is spoken to in lines. Whatever it does, talking to it never blocks past a deadline.

use super::Fault;
use super::family::Family;
use crate::terminal::interrupt::interrupted;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// Longer lines arrive in pieces.
const MAX_LINE_BYTES: u64 = 8 << 20;
/// How long a process gets to exit by itself once its input is closed.
const EXIT_TIMEOUT: Duration = Duration::from_millis(200);
/// How often a wait looks for Ctrl-C.
const INTERRUPT_POLL_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Process {
    child: Child,
    family: Option<Family>,
    input: Option<Sender<String>>,
    output: Receiver<String>,
}

impl Process {
    pub fn from_command_line(line: &str) -> Result<Self, Fault> {
        Self::spawn(&mut Self::command(line)?)
    }

    /// Splits a command line into words as a POSIX shell would, but runs no shell.
    pub fn command(line: &str) -> Result<Command, Fault> {
        let escaped = if cfg!(windows) { line.replace('\\', "\\\\") } else { line.to_owned() };
        let words = if Path::new(line).is_file() { Some(vec![line.to_owned()]) } else { shlex::split(&escaped) };
        let Some((program, arguments)) = words.as_deref().and_then(<[_]>::split_first) else {
            return Err(Fault::Unstartable(format!("{line:?}: the command is empty or has an unclosed quote")));
        };
        let mut command = Command::new(program);
        command.args(arguments);
        Ok(command)
    }

    pub fn spawn(command: &mut Command) -> Result<Self, Fault> {
        Self::connect(command).map_err(|error| Fault::Unstartable(format!("{:?}: {error}", command.get_program())))
    }

    fn connect(command: &mut Command) -> io::Result<Self> {
        let command = command.env_remove("KIBITZER_TOKEN").stdin(Stdio::piped()).stdout(Stdio::piped());
        let (mut child, family) = Family::start(command)?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let ((input, to_write), (read, output)) = (mpsc::channel(), mpsc::sync_channel(2));
        let process = Self { child, family: Some(family), input: Some(input), output };
        let (stdin, stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().name("peer-input".into()).spawn(move || write_lines(stdin, to_write))?;
        thread::Builder::new().name("peer-output".into()).spawn(move || {
            let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
            while matches!(stdout.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line), Ok(1..))
                && read.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
            {
                line.clear();
            }
        })?;
        Ok(process)
    }

    pub fn send(&self, line: String) {
        // If the process is gone, the next `receive` says so.
        let _ = self.input.as_ref().map(|input| input.send(line + "\n"));
    }

    /// The next line. Ctrl-C ends the wait as the deadline does.
    pub fn receive(&self, deadline: Instant) -> Result<String, Fault> {
        while let Some(left) = deadline.checked_duration_since(Instant::now()).filter(|_| !interrupted()) {
            if let Some(line) = self.poll(left.min(INTERRUPT_POLL_INTERVAL))? {
                return Ok(line);
            }
        }
        Err(Fault::Silent)
    }

    /// The next line, if it comes within `timeout`.
    pub fn poll(&self, timeout: Duration) -> Result<Option<String>, Fault> {
        match self.output.recv_timeout(timeout) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Disconnected) => Err(Fault::Crashed),
            Err(RecvTimeoutError::Timeout) => Ok(None),
        }
    }

    /// The folders in `/proc` of it and of all that it has started, where there are any.
    pub fn members(&self) -> Vec<PathBuf> {
        self.family.as_ref().map(Family::members).unwrap_or_default()
    }

    /// Its stderr, if the command had that piped.
    pub fn take_stderr(&mut self) -> Option<ChildStderr> {
        self.child.stderr.take()
    }
}

fn write_lines(mut stdin: ChildStdin, lines: Receiver<String>) -> io::Result<()> {
    lines.into_iter().try_for_each(|line| stdin.write_all(line.as_bytes()))
}

impl Drop for Process {
    fn drop(&mut self) {
        self.input = None;
        let deadline = Instant::now() + EXIT_TIMEOUT;
        while self.receive(deadline).is_ok() {}
        self.family = None;
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
