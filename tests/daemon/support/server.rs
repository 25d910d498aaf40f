//! A listening daemon, and plain HTTP to speak to it.

use super::{Client, HANG, Process, command};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use tungstenite::WebSocket;
use tungstenite::protocol::Role;

pub const UPGRADE: [&str; 4] = [
    "Connection: Upgrade",
    "Upgrade: websocket",
    "Sec-WebSocket-Version: 13",
    "Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==",
];

pub struct Server {
    pub process: Process,
    pub address: String,
}

pub struct Reply {
    pub status: u16,
    head: String,
    pub body: String,
}

impl Server {
    pub fn start(options: &[&str]) -> Self {
        Self::spawn(command(&["serve", "--listen", "127.0.0.1:0"]).args(options))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let (mut process, mut line) = (Process::spawn(command.stderr(Stdio::piped())), String::new());
        BufReader::new(process.0.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim_end().strip_prefix("listening on http://").expect(&line).into();
        Self { process, address }
    }

    pub fn connect(&self) -> Client {
        Client::on_socket(websocket(&self.address, "/"))
    }

    pub fn post(&self, message: &Value) -> Reply {
        http(&self.address, "POST /", &[], message.to_string())
    }
}

/// Sends a request such as `GET /`, and leaves the reply unread.
pub fn send_http(address: &str, action: &str, headers: &[&str], body: &[u8]) -> TcpStream {
    let mut head = format!("{action} HTTP/1.1\r\nContent-Length: {}\r\n", body.len());
    if !headers.iter().any(|header| header.starts_with("Host:")) {
        head += &format!("Host: {address}\r\n");
    }
    head.extend(headers.iter().chain(&[""]).flat_map(|header| [header, "\r\n"]));
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_nodelay(true).unwrap();
    stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
    stream
}

pub fn http(address: &str, action: &str, headers: &[&str], body: impl AsRef<[u8]>) -> Reply {
    Reply::read(&send_http(address, action, headers, body.as_ref()))
}

/// A WebSocket that nothing reads for you.
pub fn websocket(address: &str, target: &str) -> WebSocket<TcpStream> {
    let stream = send_http(address, &format!("GET {target}"), &UPGRADE, b"");
    assert_eq!(Reply::read(&stream).status, 101);
    stream.set_read_timeout(None).unwrap();
    WebSocket::from_raw_socket(stream, Role::Client, None)
}

impl Reply {
    /// Takes nothing from the stream beyond the reply.
    pub fn read(stream: &TcpStream) -> Self {
        stream.set_read_timeout(Some(HANG)).unwrap();
        let (mut stream, mut head) = (BufReader::with_capacity(1, stream), String::new());
        while stream.read_line(&mut head).unwrap() > 2 {}
        let mut reply = Self { status: head[9..12].parse().unwrap(), head, body: String::new() };
        let length = reply.header("Content-Length").map_or(0, |length| length.parse().unwrap());
        stream.take(length).read_to_string(&mut reply.body).unwrap();
        reply
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(": "));
        headers.find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error}: {}", self.body))
    }
}
