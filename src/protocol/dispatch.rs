//! Calling jsonrpsee's methods in order, without an async runtime.

use super::envelope::Id;
use super::error::UNKNOWN_METHOD;
use super::methods::METHODS;
use super::{Call, Caller, RpcError, register};
use crate::input::unknown_name;
use jsonrpsee::types::{self, Params};
use jsonrpsee::{ConnectionId, MethodCallback, MethodResponse, RpcModule};
use parking_lot::Mutex;
use serde_json::value::RawValue;
use std::pin::Pin;
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, Wake, Waker};

/// Each method bounds its own result.
const MAX_RESPONSE_BYTES: usize = usize::MAX;

/// The module that every transport calls.
static MODULE: LazyLock<RpcModule<()>> = LazyLock::new(|| {
    let mut module = RpcModule::new(());
    for method in METHODS {
        (method.register)(&mut module);
        for alias in method.aliases {
            module.register_alias(alias, method.name).expect("aliases are distinct");
        }
    }
    module
});

/// Makes the call take effect before it returns. The response goes to the call's caller, now or later.
pub(crate) fn dispatch(call: Call, method: &str, params: Option<&RawValue>) {
    let call = Arc::new(call);
    let id = call.id.as_ref().and_then(Id::to_jsonrpsee).unwrap_or(types::Id::Null);
    let (params, extensions) = (Params::new(params.map(RawValue::get)), register::extensions(&call));
    match MODULE.method(method) {
        Some(MethodCallback::Sync(method)) => call.caller.answer(method(id, params, MAX_RESPONSE_BYTES, extensions)),
        Some(MethodCallback::Async(method)) => {
            let future = method(id.into_owned(), params.into_owned(), ConnectionId(0), MAX_RESPONSE_BYTES, extensions);
            Arc::new(PendingCall { future: Mutex::new(Some(future)), caller: call.caller.clone() }).wake();
        }
        _ => {
            let known: Vec<_> = METHODS.iter().map(|method| method.name).collect();
            let error = RpcError::new(UNKNOWN_METHOD, unknown_name("method", method, &known));
            call.caller.answer(MethodResponse::error(id, error));
        }
    }
}

/// Whether the method's response may come after those of later requests.
pub(crate) fn is_async(method: &str) -> bool {
    matches!(MODULE.method(method), Some(MethodCallback::Async(_)))
}

/// The future of an async method, polled by the thread that wakes it: first the pump, then the one with the result.
///
/// A runtime would add a switch of threads to every answer, and would let the session's next search overtake it.
/// The future must not wake itself, since the lock is held while it is polled.
struct PendingCall {
    /// None once it has finished.
    future: Mutex<Option<Pin<Box<dyn Future<Output = MethodResponse> + Send>>>>,
    caller: Arc<dyn Caller>,
}

impl Wake for PendingCall {
    fn wake(self: Arc<Self>) {
        let (waker, mut slot) = (Waker::from(self.clone()), self.future.lock());
        let Some(mut future) = slot.take() else { return };
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(response) => self.caller.answer(response),
            Poll::Pending => *slot = Some(future),
        }
    }
}
