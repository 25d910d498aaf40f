//! The daemon as a child process.

use super::wait_until;
use std::io::Write;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::Duration;

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::var_os("KIBITZER_BIN").unwrap_or(env!("CARGO_BIN_EXE_kibitzer").into()));
    command.args(arguments).env_remove("KIBITZER_TOKEN").env_remove("KIBITZER_LOG").env("NO_COLOR", "1");
    command
}

/// The daemon under a `ulimit`, such as `-v 409600`.
pub fn limited(limit: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit {limit} && exec \"$0\"")]).arg(command(&[]).get_program());
    shell
}

/// Runs the binary to its end, on this input.
pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut child =
        command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    })
}

/// A child that is killed when the test ends.
pub struct Process(pub Child);

impl Process {
    /// With pipes for stdin and stdout.
    pub fn spawn(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    pub fn wait(&mut self) -> ExitStatus {
        wait_until("the process exits", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap()
    }

    #[cfg(unix)]
    pub fn terminate(&self) {
        assert!(Command::new("sh").args(["-c", &format!("kill -TERM {}", self.0.id())]).status().unwrap().success());
    }

    /// A figure of `/proc/PID/status`.
    pub fn status(&self, name: &str) -> u64 {
        let figure = |line: &str| line.strip_prefix(name)?.split_whitespace().nth(1)?.parse().ok();
        self.proc_file("status").lines().find_map(figure).unwrap()
    }

    pub fn memory_mb(&self) -> f64 {
        self.status("VmRSS") as f64 / 1024.0
    }

    pub fn peak_memory_mb(&self) -> f64 {
        self.status("VmHWM") as f64 / 1024.0
    }

    /// Waits for a stretch of time in which it uses no CPU.
    pub fn wait_until_idle(&self) {
        let ticks = || self.proc_file("stat").split(' ').skip(13).take(2).collect::<Vec<_>>().join(" ");
        wait_until("the CPU is idle", || {
            let before = ticks();
            std::thread::sleep(Duration::from_millis(200));
            ticks() == before
        });
    }

    /// Only Linux has these files, so a test that needs one must be ignored on other systems.
    fn proc_file(&self, name: &str) -> String {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.0.id())).expect("this test needs Linux's /proc")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
