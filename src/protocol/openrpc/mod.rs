//! The OpenRPC document.

use crate::Registry;
use serde_json::Value;

pub(crate) fn document(_registry: &Registry) -> Value {
    Value::Null
}
