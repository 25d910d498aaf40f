//! Typed handlers as jsonrpsee methods.

use super::{Call, RpcError, envelope, limits, params};
use crate::engine::{Deliver, Error};
use crate::input::InputError;
use futures_channel::oneshot;
use jsonrpsee::types::Params;
use jsonrpsee::{Extensions, RpcModule};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::sync::{Arc, Weak};

/// Registers a handler that has its result at once.
pub(super) fn sync_method<P, R>(
    module: &mut RpcModule<()>,
    name: &'static str,
    handler: fn(&Call, P) -> Result<R, RpcError>,
) where
    P: DeserializeOwned + JsonSchema + 'static,
    R: Serialize + Clone + 'static,
{
    let method = move |params: Params, _: &(), extensions: &Extensions| run(&params, extensions, handler);
    module.register_method(name, method).expect("method names are distinct");
}

/// Registers a handler that either fails at once, or hands the delivery of its result to the engine.
/// The handler runs in the future's first poll.
pub(super) fn async_method<P, R>(
    module: &mut RpcModule<()>,
    name: &'static str,
    handler: fn(&Call, P, Deliver<R>) -> Result<(), RpcError>,
) where
    P: DeserializeOwned + JsonSchema + 'static,
    R: Serialize + Clone + Send + 'static,
{
    let method = move |params: Params<'static>, _, extensions: Extensions| async move {
        let (sender, result) = oneshot::channel();
        let deliver = Box::new(move |result| _ = sender.send(result));
        run(&params, &extensions, |call, params| handler(call, params, deliver))?;
        drop(params);
        match result.await {
            Ok(result) => result.map_err(RpcError::from),
            // The engine drops a delivery only when nobody is there to be answered.
            Err(oneshot::Canceled) => std::future::pending().await,
        }
    };
    module.register_async_method(name, method).expect("method names are distinct");
}

/// How a method finds its call. The reference is weak, so that a pending answer does not keep its session alive.
pub(super) fn extensions(call: &Arc<Call>) -> Extensions {
    let mut extensions = Extensions::new();
    extensions.insert(Arc::downgrade(call));
    extensions
}

fn run<P: DeserializeOwned + JsonSchema, R>(
    params: &Params,
    extensions: &Extensions,
    handler: impl FnOnce(&Call, P) -> Result<R, RpcError>,
) -> Result<R, RpcError> {
    let call = extensions.get::<Weak<Call>>().and_then(Weak::upgrade).expect("dispatch holds the call");
    Error::catch_panic(|| handler(&call, read_params(params.as_str())?))
}

/// In place of `Params::parse`, whose errors neither name the field nor say what would be accepted.
pub(super) fn read_params<P: DeserializeOwned + JsonSchema>(params: Option<&str>) -> Result<P, Error> {
    // Typed params are made from a copy of the JSON.
    limits::check_size(params.unwrap_or_default(), 2)?;
    let value = params.map_or(Ok(Value::Null), serde_json::from_str);
    match value.map_err(|error| InputError::param("params", envelope::cause(&error)))? {
        // Some libraries send an empty array for no params.
        Value::Array(items) if items.is_empty() => Ok(params::read(&Value::Null)?),
        value => Ok(params::read(&value)?),
    }
}
