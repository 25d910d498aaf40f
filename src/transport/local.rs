//! A client within the process, for the command line. It goes through the pump like any other.

use super::Daemon;
use super::framing::Frame;
use super::pump::{Link, Pump};
use crate::Registry;
use crate::engine::{Config, Engine, Failure};
use crate::protocol::RpcError;
use serde_json::{Value, json};
use std::error::Error;
use std::sync::{Arc, Weak, mpsc};

/// A session on an engine of its own.
pub(crate) struct Client {
    engine: Arc<Engine>,
    pump: Arc<Pump>,
    messages: mpsc::Receiver<String>,
    calls: u64,
}

/// Sends `stop` to a client's session from any thread.
#[derive(Clone)]
pub(crate) struct Stopper(Weak<Pump>);

impl Client {
    pub fn new(registry: &Registry, config: Config) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let daemon = Daemon { engine: Engine::new(registry.clone(), config)?, recorder: None };
        let (sink, messages) = mpsc::channel::<String>();
        let pump = Arc::new(Pump::new(&daemon, Link::Stream, Arc::new(sink)));
        Ok(Self { engine: daemon.engine, pump, messages, calls: 0 })
    }

    pub fn call(&mut self, method: &str, params: Value) -> Result<Value, RpcError> {
        self.call_with(method, params, |_, _| ())
    }

    /// Waits for the answer, passing on the method and params of each notification that comes first.
    pub fn call_with(
        &mut self,
        method: &str,
        params: Value,
        mut on_notification: impl FnMut(&str, Value),
    ) -> Result<Value, RpcError> {
        self.calls += 1;
        send(&self.pump, &json!({"jsonrpc": "2.0", "id": self.calls, "method": method, "params": params}));
        let internal = |error: &dyn Error| RpcError::from(Failure::Internal(error.to_string()));
        loop {
            let text = self.messages.recv().map_err(|error| internal(&error))?;
            let mut message: Value = serde_json::from_str(&text).map_err(|error| internal(&error))?;
            match (message["method"].take(), message["error"].take()) {
                (Value::String(method), _) => on_notification(&method, message["params"].take()),
                (_, Value::Null) => return Ok(message["result"].take()),
                (_, error) => return Err(serde_json::from_value(error).map_err(|error| internal(&error))?),
            }
        }
    }

    pub fn stopper(&self) -> Stopper {
        Stopper(Arc::downgrade(&self.pump))
    }
}

impl Drop for Client {
    /// The search thread may still hold the engine when the process ends, so its own drop could come too late.
    fn drop(&mut self) {
        self.engine.store.close();
    }
}

impl Stopper {
    pub fn stop(&self) {
        self.0.upgrade().inspect(|pump| send(pump, &json!({"jsonrpc": "2.0", "method": "stop"})));
    }
}

fn send(pump: &Pump, message: &Value) {
    pump.receive(Frame::Message { bytes: message.to_string().into_bytes(), line: 1 });
}
