//! Running the binary.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_kibitzer");

/// The binary with these arguments, split as a shell would.
pub fn kibitzer(arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(shlex::split(arguments).unwrap()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

/// A file that the first release wrote.
pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/promises/0.1.0").join(name)
}

pub fn spawn(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut child = spawn(command);
    // A command that refuses its arguments may be gone before its input is written.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    finish(child)
}

pub fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

impl Ran {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }

    #[track_caller]
    pub fn failed_with(self, words: &str) {
        assert!(self.code == Some(1) && self.err.contains(words), "expected {words:?} in {self:?}");
    }

    #[track_caller]
    pub fn json(self) -> Value {
        assert!(!self.err.contains('\x1b'), "a pipe got a terminal's codes: {self:?}");
        serde_json::from_str(&self.succeeded().out).unwrap()
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The text as UTF-8 with a mark and CRLF, as UTF-16 from PowerShell, and with blank lines and trailing spaces.
pub fn as_people_save(text: &str) -> [Vec<u8>; 3] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [windows.into_bytes(), utf16, format!("\n{}", text.replace('\n', "  \n\n")).into_bytes()]
}

/// A daemon on stdio. Dropping it kills it without warning.
pub struct Daemon {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Daemon {
    pub fn start(command: &mut Command) -> Self {
        let mut child = spawn(command);
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn send(&mut self, method: &str, params: Value) {
        self.send_line(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string());
    }

    pub fn send_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn receive(&mut self) -> Value {
        serde_json::from_str(&self.receive_line()).unwrap()
    }

    pub fn receive_line(&mut self) -> String {
        self.output.by_ref().lines().next().expect("the daemon has ended").unwrap()
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        let mut answer = std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == 1).unwrap();
        assert!(answer.get("error").is_none(), "{answer}");
        answer["result"].take()
    }

    /// Ends the input, and returns what was written to stderr.
    pub fn close(mut self) -> String {
        drop(self.child.stdin.take());
        assert!(self.child.wait().unwrap().success());
        std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Waits for something that another process is about to do.
#[track_caller]
pub fn eventually(mut happened: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it did not happen within a minute");
}

#[cfg(unix)]
pub fn press_ctrl_c(child: &Child) {
    assert!(Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).status().unwrap().success());
}
