//! One session, on stdio or on a WebSocket.

use super::{HANG, Process, command, items};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, TcpStream};
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use tungstenite::protocol::Role;
use tungstenite::{Message, WebSocket};

pub fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params})
}

enum Wire {
    Stdio(Process),
    Socket(Box<WebSocket<TcpStream>>),
}

/// Gives the result for the method and params of a request from the daemon, or None to stay silent.
type Host = Box<dyn FnMut(&str, &Value) -> Option<Value> + Send>;

pub struct Client {
    /// It is asked while any other message is awaited.
    pub host: Option<Host>,
    wire: Wire,
    incoming: mpsc::Receiver<String>,
    /// Messages that came while another was awaited.
    passed_over: VecDeque<Value>,
    last_id: u64,
}

impl Client {
    pub fn stdio(options: &[&str]) -> Self {
        Self::spawn(command(&["serve"]).args(options))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut process = Process::spawn(command);
        let lines = BufReader::new(process.0.stdout.take().unwrap()).lines();
        Self::new(Wire::Stdio(process), lines.map_while(Result::ok))
    }

    pub fn on_socket(mut socket: WebSocket<TcpStream>) -> Self {
        let writer = WebSocket::from_raw_socket(socket.get_ref().try_clone().unwrap(), Role::Client, None);
        let messages = std::iter::from_fn(move || socket.read().ok()).filter_map(|message| match message {
            Message::Text(text) => Some(text.to_string()),
            Message::Close(frame) => Some(json!({"closed": frame.map(|frame| u16::from(frame.code))}).to_string()),
            _ => None,
        });
        Self::new(Wire::Socket(Box::new(writer)), messages)
    }

    fn new(wire: Wire, mut messages: impl Iterator<Item = String> + Send + 'static) -> Self {
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || messages.try_for_each(|text| sender.send(text)));
        Self { host: None, wire, incoming, passed_over: VecDeque::new(), last_id: 0 }
    }

    pub fn process(&mut self) -> &mut Process {
        let Wire::Stdio(process) = &mut self.wire else { panic!("this client is not on stdio") };
        process
    }

    /// Sends a line, or a binary message.
    pub fn send_bytes(&mut self, bytes: &[u8]) {
        match &mut self.wire {
            Wire::Stdio(process) => process.0.stdin.as_mut().unwrap().write_all(&[bytes, b"\n"].concat()).unwrap(),
            Wire::Socket(socket) => socket.send(Message::binary(bytes.to_vec())).unwrap(),
        }
    }

    pub fn send_json(&mut self, message: &Value) {
        match &mut self.wire {
            Wire::Stdio(_) => self.send_bytes(message.to_string().as_bytes()),
            Wire::Socket(socket) => socket.send(Message::text(message.to_string())).unwrap(),
        }
    }

    /// Returns the request's id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send_json(&request(self.last_id, method, params));
        self.last_id
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_json(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// What `initialize` lists for the Setup's game.
    pub fn algorithms(&mut self, setup: &Value) -> Vec<Value> {
        let games = self.call("initialize", json!({}))["games"].take();
        items(&items(&games).iter().find(|game| game["name"] == setup["game"]).unwrap()["algorithms"]).to_vec()
    }

    /// Sends an `analyse`, and waits until it is running.
    pub fn start(&mut self, params: Value) -> u64 {
        let id = self.send("analyse", params);
        self.info(id);
        id
    }

    /// The next message, or None once the daemon has ended the session. A WebSocket's end is `{"closed": CODE}`.
    pub fn next(&mut self) -> Option<Value> {
        self.passed_over.pop_front().or_else(|| self.receive())
    }

    pub fn find(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(place) = self.passed_over.iter().position(&is_wanted) {
            return self.passed_over.remove(place).unwrap();
        }
        loop {
            match self.receive().expect("the session ended early") {
                message if is_wanted(&message) => return message,
                message => self.passed_over.push_back(message),
            }
        }
    }

    pub fn info(&mut self, id: u64) -> Value {
        self.find(|message| message["method"] == "info" && message["params"]["id"] == id)["params"].take()
    }

    #[track_caller]
    pub fn result(&mut self, id: u64) -> Value {
        let answer = self.find(|message| message["id"] == id);
        answer.get("result").unwrap_or_else(|| panic!("expected a result: {answer}")).clone()
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.result(id)
    }

    /// The error of a call that must fail.
    #[track_caller]
    pub fn refused(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let answer = self.find(|message| message["id"] == id);
        answer.get("error").unwrap_or_else(|| panic!("expected an error: {answer}")).clone()
    }

    /// Whether the request has been answered by the time that a later `isReady` is.
    pub fn is_answered(&mut self, id: u64) -> bool {
        self.call("isReady", json!({}));
        self.passed_over.iter().any(|message| message["id"] == id)
    }

    /// Drops the messages that nothing has waited for, so that a long run does not pile them up.
    pub fn forget_passed_over(&mut self) {
        self.passed_over.clear();
    }

    fn receive(&mut self) -> Option<Value> {
        loop {
            let message = self.receive_any()?;
            let (Some(method), Some(id), Some(host)) = (message["method"].as_str(), message.get("id"), &mut self.host)
            else {
                return Some(message);
            };
            if let Some(result) = host(method, &message["params"]) {
                self.send_json(&json!({"jsonrpc": "2.0", "id": id, "result": result}));
            }
        }
    }

    fn receive_any(&mut self) -> Option<Value> {
        match self.incoming.recv_timeout(HANG) {
            Ok(text) => Some(serde_json::from_str(&text).unwrap_or_else(|error| panic!("{error}: {text}"))),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("the daemon hangs"),
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if let Wire::Socket(socket) = &self.wire {
            let _ = socket.get_ref().shutdown(Shutdown::Both);
        }
    }
}
