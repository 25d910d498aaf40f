//! An engine as `match` and `bench` see it: something that answers the protocol, in this process or in another.

use super::{Fault, Process};
use crate::Registry;
use crate::protocol::RpcError;
use crate::transport::local::Client;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

pub(crate) enum Peer {
    /// An engine of this process, with a table of its own.
    Local(Box<Client>),
    Child {
        process: Process,
        last_id: u64,
    },
}

impl Peer {
    /// Starts `command`, or without one, an engine in this process.
    pub fn start(command: Option<&str>, registry: &Registry) -> Result<Self, Fault> {
        match command {
            Some(command) => Process::from_command_line(command).map(Peer::from),
            None => match Client::new(registry) {
                Ok(client) => Ok(Peer::Local(Box::new(client))),
                Err(error) => Err(Fault::Unstartable(format!("an engine: {error}"))),
            },
        }
    }

    /// Sends a request whose answer is of no interest.
    pub fn send(&mut self, method: &str, params: Value) {
        match self {
            Peer::Local(client) => client.send(method, params),
            Peer::Child { process, last_id } => send(process, last_id, method, params),
        }
    }

    /// Makes a call. Another process gets `timeout` to answer it.
    pub fn call(&mut self, method: &str, params: Value, timeout: Duration) -> Result<Value, Fault> {
        let (process, last_id) = match self {
            Peer::Local(client) => return client.call(method, params).map_err(Fault::Refused),
            Peer::Child { process, last_id } => (process, last_id),
        };
        let deadline = Instant::now() + timeout;
        send(process, last_id, method, params);
        loop {
            // Notifications and stray output are not the answer, and buy no time.
            let Ok(mut message) = serde_json::from_str::<Value>(&process.receive(deadline)?) else { continue };
            if message["id"] != *last_id || message.get("method").is_some() {
                continue;
            }
            return match message["error"].take() {
                Value::Null => Ok(message["result"].take()),
                error => Err(Fault::Refused(serde_json::from_value(error.clone()).unwrap_or_else(|_| RpcError {
                    code: 0,
                    message: crate::input::excerpt(&error.to_string(), 200),
                    data: None,
                }))),
            };
        }
    }
}

fn send(process: &mut Process, last_id: &mut u64, method: &str, params: Value) {
    *last_id += 1;
    process.send(json!({"jsonrpc": "2.0", "id": last_id, "method": method, "params": params}).to_string());
}

impl From<Process> for Peer {
    fn from(process: Process) -> Self {
        Peer::Child { process, last_id: 0 }
    }
}
