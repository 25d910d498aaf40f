//! A child process that is spoken to in lines. Whatever it does, talking to it never blocks past a deadline.

use super::Fault;
use super::family::Family;
use super::pipes::Pipes;
use crate::terminal::interrupt::interrupted;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::{Duration, Instant};

/// How long a process gets to exit by itself once its input is closed.
const EXIT_TIMEOUT: Duration = Duration::from_millis(200);
/// How often a wait looks for Ctrl-C.
const INTERRUPT_POLL_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Process {
    child: Child,
    family: Option<Family>,
    pipes: Pipes,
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
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { pipes: Pipes::new(stdin, stdout)?, child, family: Some(family) })
    }

    /// If the process is gone, the next `receive` says so.
    pub fn send(&mut self, line: String) {
        self.pipes.send(line);
    }

    /// The next line. Ctrl-C ends the wait as the deadline does.
    pub fn receive(&mut self, deadline: Instant) -> Result<String, Fault> {
        while let Some(left) = deadline.checked_duration_since(Instant::now()).filter(|_| !interrupted()) {
            if let Some(line) = self.poll(left.min(INTERRUPT_POLL_INTERVAL))? {
                return Ok(line);
            }
        }
        Err(Fault::Silent)
    }

    /// The next line, if it comes within `timeout`.
    pub fn poll(&mut self, timeout: Duration) -> Result<Option<String>, Fault> {
        self.pipes.receive(timeout)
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

impl Drop for Process {
    fn drop(&mut self) {
        self.pipes.close_input();
        let deadline = Instant::now() + EXIT_TIMEOUT;
        while self.receive(deadline).is_ok() {}
        self.family = None;
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
