//! A client within the process, so that `match` and `bench` can treat our engine like any other. It goes through the
//! pump.

use super::Daemon;
use super::framing::Frame;
use super::pump::{Link, Pump};
use crate::engine::Shared;
use crate::protocol::RpcError;
use crate::{Config, Error, Registry};
use serde_json::{Value, json};
use std::sync::{Arc, mpsc};

/// A session on a daemon of its own.
pub(crate) struct Client {
    pump: Pump,
    messages: mpsc::Receiver<String>,
    calls: u64,
}

impl Client {
    pub fn new(registry: &Registry) -> Result<Self, Error> {
        let daemon = Daemon::new(Shared::new(registry.clone(), Config::default())?);
        let (sink, messages) = mpsc::channel::<String>();
        Ok(Self { pump: Pump::new(&daemon, Link::Stream, Arc::new(sink)), messages, calls: 0 })
    }

    /// Sends a request whose answer is of no interest.
    pub fn send(&mut self, method: &str, params: Value) {
        self.calls += 1;
        let request = json!({"jsonrpc": "2.0", "id": self.calls, "method": method, "params": params});
        self.pump.receive(Frame::Message { bytes: request.to_string().into_bytes(), line: 1 });
    }

    /// Waits for the answer, and passes over other messages.
    pub fn call(&mut self, method: &str, params: Value) -> Result<Value, RpcError> {
        self.send(method, params);
        let internal = |error: &dyn std::error::Error| RpcError::from(Error::Internal(error.to_string()));
        loop {
            let text = self.messages.recv().map_err(|error| internal(&error))?;
            let mut message: Value = serde_json::from_str(&text).map_err(|error| internal(&error))?;
            let is_earlier = message["id"].as_u64().is_some_and(|id| id < self.calls);
            match (is_earlier || message.get("method").is_some(), message["error"].take()) {
                (true, _) => {}
                (_, Value::Null) => return Ok(message["result"].take()),
                (_, error) => return Err(serde_json::from_value(error).map_err(|error| internal(&error))?),
            }
        }
    }
}
